// Reads and sets the controls' widgets.
//
// A widget tells the kernel of each change, which costs the page as much as a picture does. So during
// an input the picture goes ahead, and the widgets follow at a rest or at the release.

const CATCH_UP = 150; // ms

class Widgets {
  ahead = new Map(); // by model: the values that it has yet to be given
  held = null; // "slider", "panel" or "key"

  get({ model, trait }) {
    return this.ahead.get(model)?.[trait] ?? model.get(trait);
  }

  /** Hear of the changes that come from the widget itself, or from Python. */
  listen({ model, trait }, changed) {
    model.on(`change:${trait}`, () => {
      if (this.quiet) return;
      delete this.ahead.get(model)?.[trait];
      changed();
    });
  }

  set(model, values) {
    if (Object.entries(values).every(([trait, value]) => this.get({ model, trait }) === value)) return;
    this.ahead.set(model, { ...this.ahead.get(model), ...values });
    if (!this.held) return this.catchUp();
    // A handle under the pointer moves by itself. Those that follow a panel have to be moved.
    if (this.held === "slider") this.timer = clearTimeout(this.timer);
    this.timer ??= setTimeout(() => this.catchUp(), CATCH_UP);
  }

  release() {
    this.held = null;
    this.catchUp();
  }

  catchUp() {
    this.timer = clearTimeout(this.timer);
    this.quiet = true;
    for (const [model, values] of this.ahead) {
      model.set(values);
      tell(() => model.save_changes());
    }
    this.ahead.clear();
    this.quiet = false;
  }
}
