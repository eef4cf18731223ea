// Decides what to show, and what to ask Python for. Python joins the other scripts to this.

const LAST = 1e9;

class Viewer {
  archive = new Archive();
  touches = [];
  edition = 0;
  shown = 0;
  movedAt = 0;

  constructor(model, el, controls, slider) {
    const { first, step, presets } = model.get("wiring");
    Object.assign(this, { model, controls, slider });
    const steps = first.scene.steps ?? 0;
    const untouched = this.steps === steps && slider.get("value") === Math.min(step, steps);
    this.wanted = untouched ? step : this.sliderStep();
    el.classList.add("linedu-viewer");
    this.stage = new Stage(el, model.get("_css"), (panel, event) => this.touch(panel, event));
    this.toolbar = new Toolbar(el, this, presets);
    this.archive.file(first, this.settings);
    this.stage.show(first.scene, Object.values(first.frames ?? {})[0]);

    this.listeners = [
      [model, "msg:custom", (answer) => this.receive(answer)],
      [model, "change:edition", () => this.fetch()],
      [slider, "change:value", () => this.quiet || this.go(this.sliderStep())],
      ...controls.map(([control, trait], i) => [control, `change:${trait}`, () => this.moved(i)]),
    ];
    for (const [source, event, listener] of this.listeners) source.on(event, listener);
    this.watcher = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      this.toolbar.adopt(el.closest(".linedu"));
      if (this.visible) this.update();
    });
    this.watcher.observe(this.stage.host);
  }

  close() {
    for (const [source, event, listener] of this.listeners) source.off(event, listener);
    for (const timer of [this.idle, this.slow, this.toolbar.playing]) clearTimeout(timer);
    for (const watcher of [this.watcher, this.stage.watcher]) watcher.disconnect();
    // JupyterLab keeps every key event, and all that can be reached from it. Leave it little.
    this.toolbar.listening.abort();
    this.stage.clear();
    this.archive.clear();
  }

  get steps() {
    return this.slider.get("max");
  }

  get settings() {
    return this.controls.map(([control, trait]) => control.get(trait));
  }

  /** A slider at its end stays at the end, however long the next run is. */
  sliderStep() {
    const step = this.slider.get("value");
    return step > 0 && step === this.steps ? LAST : step;
  }

  find(settings, wanted = this.wanted) {
    return this.archive.find(settings, wanted);
  }

  moved(control) {
    if (this.quiet) return;
    this.noteMove(control);
    if (this.stage.scene.failed) this.archive.clear(); // an interruption deserves another try
    this.update();
  }

  /** Which control moved last, and when. null is the step, and -1 the pointer. */
  noteMove(control) {
    [this.lastMoved, this.movedAt] = [control, performance.now()];
  }

  go(step) {
    this.wanted = step;
    this.noteMove(null);
    this.update();
  }

  stepBy(count) {
    const step = Math.max(0, Math.min(this.wanted, this.steps) + count);
    this.go(step >= this.steps ? LAST : step);
  }

  touch(panel, event) {
    if (event[0] === "down" || !this.touches.length) this.touches.push({ ...panel, events: [] });
    this.touches.at(-1).events.push(event);
    this.noteMove(-1);
    this.update();
  }

  /** Set widgets without hearing of it again. */
  set(changes) {
    this.quiet = true;
    for (const [widget, values] of changes) {
      if (Object.entries(values).every(([trait, value]) => widget.get(trait) === value)) continue;
      widget.set(values);
      widget.save_changes();
    }
    this.quiet = false;
  }

  choose(settings) {
    this.set(this.controls.map(([control, trait], i) => [control, { [trait]: settings[i] }]));
  }

  /** Go to a preset. A table that the user has chosen stays. */
  recall({ settings, spared = [], step }) {
    this.choose(this.settings.map((now, i) => (spared[i] ? now : settings[i])));
    this.go(step);
  }

  update() {
    const found = this.find(this.settings);
    if (found) {
      if (found.frame !== this.stage.frame) this.shown += 1;
      this.stage.show(found.scene, found.frame);
      if (found.frame) this.set([[this.slider, { max: found.scene.steps ?? 0, value: found.step }]]);
    }
    if (found && !this.touches.length) {
      this.stopWaiting();
    } else {
      const sentence = "Waiting for Python. If the kernel was restarted, run the notebook again.";
      this.slow ??= setTimeout(() => this.stage.say(sentence), 700);
    }
    this.fetch();
  }

  stopWaiting() {
    clearTimeout(this.slow);
    this.slow = null;
  }

  fetch() {
    clearTimeout(this.idle);
    if (!this.visible) return;
    const { settings, wanted, asked } = this;
    if (this.touches.length || !this.find(settings)) {
      // A request can be lost with the connection, so one that is long overdue is not waited for.
      const waiting = asked?.urgent && performance.now() - asked.at < 30000;
      if (!waiting) this.ask(settings, [wanted], this.touches.splice(0), true);
    } else if (!asked) {
      this.prepareAfter(25);
    }
  }

  /** Python and the page share the processor, so speculation waits for the hand to rest. */
  prepareAfter(rest) {
    const wait = this.movedAt + rest - performance.now();
    this.idle = setTimeout(() => this.prepare(), Math.max(15, wait));
  }

  /** Get what the hand is likely to want next: a slider's neighbours, then the nearest frames. */
  prepare() {
    const { settings, wanted } = this;
    if (this.edition !== this.model.get("edition")) return this.ask(settings, [wanted]);
    const found = this.find(settings);
    if (!found.scene.panels) return;
    const beside = (i) => (found.scene.neighbours[i] ?? [])
      .map((at) => settings.map((now, j) => (i === j ? at : now)))
      .find((other) => !this.find(other));
    const rested = performance.now() - this.movedAt > 290;
    const other = beside(this.lastMoved) ?? (rested && settings.map((_, i) => beside(i)).find(Boolean));
    const reach = rested ? NEARBY_FRAMES : this.lastMoved === null ? 6 : 0;
    const frames = this.archive.missingNear(found, reach);
    if (other) this.ask(other, [wanted]);
    else if (frames.length) this.ask(settings, frames.slice(0, 24));
    else if (!rested) this.prepareAfter(300);
  }

  ask(settings, steps, touches = [], urgent = false) {
    const known = this.archive.has(settings) && this.edition === this.model.get("edition");
    const request = { id: Math.random(), settings, steps, touches, whole: !known || touches.length > 0 };
    this.asked = { ...request, urgent, at: performance.now(), shown: this.shown };
    tell(() => this.model.send(request));
  }

  receive(answer) {
    const asked = this.asked;
    if (answer.id !== asked?.id) return; // for another view of the same explorer
    this.asked = null;
    if (answer.edition !== this.edition) this.archive.clear();
    this.edition = answer.edition;
    this.archive.file(answer, this.settings);
    if (asked.touches.length) this.choose(answer.settings);
    // In a fast drag the hand has moved on already. The newest picture is better than none.
    const passing = asked.urgent && asked.shown === this.shown && !this.find(this.settings)
      && this.find(answer.settings, asked.steps[0]);
    if (passing) this.stage.show(passing.scene, passing.frame);
    if (asked.urgent) this.stopWaiting();
    this.update();
  }
}

export default {
  initialize({ model }) {
    const { controls, slider } = model.get("wiring");
    const find = (id) => model.widget_manager.get_model(id);
    for (const [id, trait] of controls) find(id).then((control) => syncAtRest(control, trait));
    find(slider).then((step) => syncAtRest(step, "max", "value"));
    const free = () => model.get("parts").forEach((id) => find(id).then(freeOnClose));
    model.on("change:parts", free);
    free();
  },

  async render({ model, el }) {
    const wiring = model.get("wiring");
    const find = (id) => model.widget_manager.get_model(id);
    const controls = await Promise.all(wiring.controls.map(async ([id, trait]) => [await find(id), trait]));
    const viewer = new Viewer(model, el, controls, await find(wiring.slider));
    return () => viewer.close();
  },
};
