// The buttons and keys that move a viewer through its run.

const ICONS = {
  reset: "M2 2h2v12H2zM14 2v12L5 8z",
  back: "M11 2l1.5 1.5L8 8l4.5 4.5L11 14 5 8z",
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  forward: "M5 2L3.5 3.5 8 8l-4.5 4.5L5 14l6-6z",
  end: "M12 2h2v12h-2zM2 2v12l9-6z",
  "save picture": "M7 1h2v7l2.5-2.5L13 7l-5 5-5-5 1.5-1.5L7 8zM2 13h12v2H2z",
  "full screen": "M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z",
};
const FORWARD = ["ArrowRight", "ArrowDown", " ", "PageDown"];
const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];

function setIcon(button, name) {
  button.title = button.ariaLabel = name;
  button.innerHTML = `<svg viewBox="0 0 16 16"><path d="${ICONS[name]}"/></svg>`;
}

class Toolbar {
  listening = new AbortController();

  constructor(el, viewer, presets) {
    const { stage } = (this.viewer = viewer);
    const button = (bar, name, action) => {
      const made = element("button", bar, { textContent: name });
      made.onclick = (event) => {
        action();
        // After a mouse click, space and the arrows should step, not press this button again.
        if (event.detail) stage.host.focus({ preventScroll: true });
      };
      if (bar.icons) setIcon(made, name);
      return made;
    };
    const paused = (action) => () => (this.play(false), action());

    const transport = element("div", el, { className: "linedu-transport", icons: true });
    button(transport, "reset", paused(() => viewer.go(0)));
    button(transport, "back", paused(() => viewer.stepBy(-1)));
    this.playButton = button(transport, "play", () => this.play(!this.playing));
    button(transport, "forward", paused(() => viewer.stepBy(1)));
    button(transport, "end", paused(() => viewer.go(LAST)));

    viewer.controls.forEach((control, i) => {
      if (!control.button) return;
      button(el, control.button, () => (viewer.begin(i), viewer.update())).className = "linedu-action";
    });

    const moments = element("div", el, { className: "linedu-presets" });
    for (const preset of presets) button(moments, preset.name, paused(() => viewer.recall(preset)));
    const tools = element("div", moments, { className: "linedu-tools", icons: true });
    button(tools, "save picture", () => stage.row.firstChild && stage.save());
    button(tools, "full screen", () =>
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen());
  }

  play(on) {
    const { viewer } = this;
    clearTimeout(this.playing);
    this.playing = null;
    setIcon(this.playButton, on ? "pause" : "play");
    const tick = () => {
      if (viewer.wanted >= viewer.steps) return this.play(false);
      this.playing = setTimeout(() => {
        if (viewer.find(viewer.settings)) viewer.stepBy(Math.ceil(viewer.steps / 400));
        tick();
      }, Math.min(800, Math.max(35, 10000 / viewer.steps)));
    };
    if (on && viewer.wanted >= viewer.steps) viewer.go(0);
    if (on) tick();
  }

  /** The box that holds the viewer and its controls takes the keys. */
  adopt(root) {
    if (!root || this.root) return;
    const { host } = this.viewer.stage;
    const { signal } = this.listening;
    this.root = root;
    root.addEventListener("fullscreenchange", () => host.focus({ preventScroll: true }), { signal });
    followSliders(root, this.viewer, signal);
    fitIntoHost(root, (event, inside) => {
      const { key, target } = event;
      const clicker = key.startsWith("Page"); // it steps, whichever control has the focus
      const ours = clicker || !inside || target === host || (key === " " && target.role === "slider");
      const count = FORWARD.includes(key) - BACK.includes(key) || { Home: -LAST, End: LAST }[key];
      const edits = !(key === "Enter" && event.shiftKey) && host.shadowRoot.activeElement?.useKey?.(event);
      if (!edits && (!ours || !count || event.shiftKey)) return;
      event.preventDefault();
      event.stopPropagation();
      if (edits) return;
      this.play(false);
      this.viewer.stepBy(count);
    }, signal);
  }
}
