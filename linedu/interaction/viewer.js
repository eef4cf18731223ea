// Shows the frames that Python draws, and reports what the hand does. No mathematics, no plotting.
//
// The picture is a function of (the controls' settings, the step). Answers are filed under exactly
// that, so a frame of one run can never appear in another.

const LAST = 1e9;
const KEPT_SCENES = 24;
const NEARBY_FRAMES = 200; // fetched on each side of the step; twice as far off, they are dropped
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

const keyOf = (settings) =>
  JSON.stringify(settings.map((at) => (typeof at === "number" ? +at.toPrecision(9) : at)));

function element(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** Sending throws once the kernel is gone. No answer comes, and the stage then says so. */
function tell(send) {
  try {
    send();
  } catch (error) {
    console.debug(error);
  }
}

function setIcon(button, name) {
  button.title = button.ariaLabel = name;
  button.innerHTML = `<svg viewBox="0 0 16 16"><path d="${ICONS[name]}"/></svg>`;
}

/** The picture and its caption, in a shadow root: a new frame restyles nothing outside it. */
class Stage {
  constructor(parent, css, touch) {
    this.host = element("div", parent, { className: "linedu-stage", tabIndex: 0 });
    const root = this.host.attachShadow({ mode: "open" });
    element("style", root, { textContent: css });
    this.row = element("div", root, { className: "linedu-panels", role: "img" });
    this.words = element("div", root, { className: "linedu-words" });
    this.summary = element("b", this.words);
    this.caption = element("div", this.words, { ariaLive: "polite" });
    this.notice = element("div", root, { className: "linedu-notice", role: "status" });
    this.touch = touch;
    // The caption may grow but never shrinks back, or the sliders would jump under the hand.
    this.watcher = new ResizeObserver(([{ contentRect: { width, height } }]) => {
      const keep = width === this.width;
      this.width = width;
      requestAnimationFrame(() => (this.words.style.minHeight = keep ? `${height}px` : ""));
    });
    this.watcher.observe(this.words);
  }

  show(scene, frame) {
    if (scene !== this.scene) {
      this.scene = scene;
      this.summary.textContent = scene.summary;
      this.summary.className = scene.failed ? "linedu-failed" : "";
      if (scene.panels) this.arrange(scene.panels);
      const titles = (scene.panels ?? []).map((panel) => panel.title);
      this.row.ariaLabel = [...titles, scene.summary].join(". ");
    }
    if (frame !== this.frame) {
      this.frame = frame;
      if (frame) this.moving.forEach((group, i) => this.fill(group, frame.layers[i]));
      this.caption.textContent = frame?.caption ?? "";
    }
    this.say("");
  }

  say(sentence) {
    if (this.notice.textContent !== sentence) this.notice.textContent = sentence;
    this.row.classList.toggle("linedu-stale", Boolean(sentence) || !this.scene?.panels);
  }

  fill(group, svg) {
    if (group.drawn !== svg) group.innerHTML = group.drawn = svg;
  }

  arrange(panels) {
    while (this.row.children.length > panels.length) this.row.lastChild.remove();
    this.moving = panels.flatMap((panel, i) => {
      const holder = this.row.children[i] ?? this.newPanel();
      const [[width, height], [left, bottom, right, top]] = [panel.size, panel.box];
      const box = [left, height - top, right - left, top - bottom];
      holder.panel = panel;
      holder.className = panel.handles.length ? "linedu-touchable" : "";
      holder.style.cssText = `--width: ${width}; --height: ${height}`;
      this.fill(holder, `<svg viewBox="0 0 ${width} ${height}" stroke-linejoin="round"><g></g>
        <svg x="${box[0]}" y="${box[1]}" width="${box[2]}" height="${box[3]}" viewBox="${box}"
        >${"<g></g>".repeat(panel.layers.length)}</svg></svg>`);
      const [axes, { children: groups }] = holder.firstChild.children;
      this.fill(axes, panel.axes);
      panel.layers.forEach((svg, j) => svg !== null && this.fill(groups[j], svg));
      return [...groups].filter((_, j) => panel.layers[j] === null);
    });
  }

  newPanel() {
    const holder = element("div", this.row);
    const report = (kind) => (event) => {
      const { handles, box, limits, size } = holder.panel;
      if (kind === "down" && handles.length && !event.button) holder.held = true;
      if (!holder.held) return;
      if (kind === "down") holder.setPointerCapture(event.pointerId);
      if (kind === "up") holder.held = false;
      const toPanel = holder.firstChild.getScreenCTM().inverse();
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPanel);
      this.touch({ handles, box, limits }, [kind, x, size[1] - y]);
    };
    holder.onpointerdown = report("down");
    holder.onpointermove = report("move");
    holder.onpointerup = report("up");
    holder.onpointercancel = () => (holder.held = false);
    return holder;
  }

  /** Download the picture as a PNG. Outside the page, the colours are those of the light theme. */
  async save() {
    const holders = [...this.row.children];
    const canvas = document.createElement("canvas");
    canvas.width = 3 * holders.reduce((sum, { panel }) => sum + panel.size[0], 0);
    canvas.height = 3 * holders[0].panel.size[1];
    const pen = canvas.getContext("2d");
    pen.fillStyle = "white";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    for (const { firstChild, panel } of holders) {
      const [svg, image] = [firstChild.cloneNode(true), new Image()];
      svg.style.fontFamily = getComputedStyle(firstChild).fontFamily;
      ["width", "height"].forEach((side, i) => svg.setAttribute(side, 3 * panel.size[i]));
      image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
      await image.decode();
      pen.drawImage(image, 0, 0);
      pen.translate(image.width, 0);
    }
    const link = { href: canvas.toDataURL(), download: "linedu.png" };
    Object.assign(document.createElement("a"), link).click();
  }
}

/** Decides what to show, and what to ask Python for: one request at a time, the urgent first. */
class Viewer {
  scenes = new Map();
  touches = [];
  edition = 0;
  shown = 0;
  movedAt = 0;

  constructor(model, el, controls, slider) {
    const { first, step, presets } = model.get("wiring");
    Object.assign(this, { model, el, controls, slider });
    this.opening = [Math.min(step, first.scene.steps ?? 0), first.scene.steps ?? 0];
    const untouched = `${this.opening}` === `${[slider.get("value"), slider.get("max")]}`;
    this.wanted = untouched ? step : this.sliderStep();
    el.classList.add("linedu-viewer");
    this.stage = new Stage(el, model.get("_css"), (panel, event) => this.touch(panel, event));
    this.addButtons(presets, first.scene.steps !== null);
    this.file(first);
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
      this.adopt(el.closest(".linedu"));
      if (this.visible) this.update();
    });
    this.watcher.observe(this.stage.host);
  }

  close() {
    for (const [source, event, listener] of this.listeners) source.off(event, listener);
    for (const timer of [this.idle, this.slow, this.playing]) clearTimeout(timer);
    for (const watcher of [this.watcher, this.stage.watcher]) watcher.disconnect();
  }

  get settings() {
    return this.controls.map(([control, trait]) => control.get(trait));
  }

  /** A slider at its end stays at the end, however long the next run is. */
  sliderStep() {
    const step = this.slider.get("value");
    return step > 0 && step === this.slider.get("max") ? LAST : step;
  }

  /** The scene and frame for these settings at the wanted step, if both have arrived. */
  find(settings, wanted = this.wanted) {
    const scene = this.scenes.get(keyOf(settings));
    const step = Math.min(wanted, scene?.steps ?? 0);
    const frame = scene?.frames.get(step);
    return scene && (frame || !scene.panels) ? { scene, frame, step } : null;
  }

  file({ settings, scene, frames = {} }) {
    const key = keyOf(settings);
    const filed = scene ? { ...scene, frames: new Map() } : this.scenes.get(key);
    if (!filed) return;
    this.scenes.delete(key);
    this.scenes.set(key, filed);
    for (const [step, frame] of Object.entries(frames)) filed.frames.set(+step, frame);
    for (const [old, { frames: kept }] of this.scenes) {
      if (old === keyOf(this.settings) || old === key) continue;
      if (this.scenes.size > KEPT_SCENES) this.scenes.delete(old);
      else if (kept.size > 8) kept.clear();
    }
  }

  moved(control) {
    if (this.quiet) return;
    this.noteMove(control);
    if (this.stage.scene.failed) this.scenes.clear(); // an interruption deserves another try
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
    const step = Math.max(0, Math.min(this.wanted, this.slider.get("max")) + count);
    this.go(step >= this.slider.get("max") ? LAST : step);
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
      tell(() => widget.save_changes());
    }
    this.quiet = false;
  }

  choose(settings) {
    this.set(this.controls.map(([control, trait], i) => [control, { [trait]: settings[i] }]));
  }

  update() {
    const found = this.find(this.settings);
    if (found) {
      if (found.frame !== this.stage.frame) this.shown += 1;
      this.stage.show(found.scene, found.frame);
      if (found.frame) this.set([[this.slider, { max: found.scene.steps ?? 0, value: found.step }]]);
    }
    if (found && !this.touches.length) {
      clearTimeout(this.slow);
      this.slow = null;
    } else {
      const sentence = "Waiting for Python. If the kernel was restarted, run the notebook again.";
      this.slow ??= setTimeout(() => this.stage.say(sentence), 700);
    }
    this.fetch();
  }

  fetch() {
    clearTimeout(this.idle);
    if (!this.visible) return;
    const { settings, wanted, asked } = this;
    if (this.touches.length || !this.find(settings)) {
      // A request can be lost with the connection, so one that is long overdue is not waited for.
      const waiting = asked?.urgent && performance.now() - asked.at < 5000;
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
    const { scene, step } = this.find(settings);
    if (!scene.panels) return;
    for (const kept of scene.frames.keys()) {
      if (Math.abs(kept - step) > 2 * NEARBY_FRAMES) scene.frames.delete(kept);
    }
    const missing = (reach) =>
      Array.from({ length: 2 * reach }, (_, i) => step + (i % 2 ? -1 : 1) * (1 + (i >> 1)))
        .filter((near) => near >= 0 && near <= scene.steps && !scene.frames.has(near));
    const beside = (i) => (scene.neighbours[i] ?? [])
      .map((at) => settings.map((now, j) => (i === j ? at : now)))
      .find((other) => !this.find(other));
    const rested = performance.now() - this.movedAt > 290;
    const other = beside(this.lastMoved) ?? (rested && settings.map((_, i) => beside(i)).find(Boolean));
    const frames = missing(rested ? NEARBY_FRAMES : this.lastMoved === null ? 6 : 0);
    if (other) this.ask(other, [wanted]);
    else if (frames.length) this.ask(settings, frames.slice(0, 24));
    else if (!rested) this.prepareAfter(300);
  }

  ask(settings, steps, touches = [], urgent = false) {
    const known = this.scenes.has(keyOf(settings)) && this.edition === this.model.get("edition");
    const request = { id: Math.random(), settings, steps, touches, whole: !known || touches.length > 0 };
    this.asked = { ...request, urgent, at: performance.now(), shown: this.shown };
    tell(() => this.model.send(request));
  }

  receive(answer) {
    const asked = this.asked;
    if (answer.id !== asked?.id) return; // for another view of the same explorer
    this.asked = null;
    if (answer.edition !== this.edition) this.scenes.clear();
    this.edition = answer.edition;
    this.file(answer);
    if (asked.touches.length) this.choose(answer.settings);
    // In a fast drag the hand has moved on already. The newest picture is better than none.
    const passing = asked.urgent && asked.shown === this.shown && !this.find(this.settings)
      && this.find(answer.settings, asked.steps[0]);
    if (passing) this.stage.show(passing.scene, passing.frame);
    if (asked.urgent) clearTimeout(this.slow), (this.slow = null);
    this.update();
  }

  play(on = !this.playing) {
    clearTimeout(this.playing);
    this.playing = null;
    setIcon(this.playButton, on ? "pause" : "play");
    const tick = () => {
      const steps = this.slider.get("max");
      if (this.wanted >= steps) return this.play(false);
      this.playing = setTimeout(() => {
        if (this.find(this.settings)) this.stepBy(Math.ceil(steps / 400));
        tick();
      }, Math.min(800, Math.max(35, 10000 / steps)));
    };
    if (on && this.wanted >= this.slider.get("max")) this.go(0);
    if (on) tick();
  }

  addButtons(presets, hasRun) {
    const button = (bar, name, action) => {
      const made = element("button", bar, { textContent: name });
      made.onclick = (event) => {
        action();
        // After a mouse click, space and the arrows should step, not press this button again.
        if (event.detail) this.stage.host.focus({ preventScroll: true });
      };
      if (bar.icons) setIcon(made, name);
      return made;
    };
    const paused = (action) => () => (this.play(false), action());
    const transport = element("div", this.el, { className: "linedu-transport", icons: true, hidden: !hasRun });
    button(transport, "reset", paused(() => this.go(0)));
    button(transport, "back", paused(() => this.stepBy(-1)));
    this.playButton = button(transport, "play", () => this.play());
    button(transport, "forward", paused(() => this.stepBy(1)));
    button(transport, "end", paused(() => this.go(LAST)));
    const moments = element("div", this.el, { className: "linedu-presets" });
    for (const { name, settings, step } of presets) {
      button(moments, name, paused(() => (this.choose(settings), this.go(step))));
    }
    const tools = element("div", moments, { className: "linedu-tools", icons: true });
    button(tools, "save picture", () => this.stage.row.firstChild && this.stage.save());
    button(tools, "full screen", () =>
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen());
  }

  /** The box that holds this viewer and its controls takes the keys. */
  adopt(root) {
    if (!root || this.root) return;
    this.root = root;
    this.stage.host.dataset.lmSuppressShortcuts = "true";
    root.addEventListener("keydown", (event) => {
      const clicker = event.key.startsWith("Page"); // steps, whichever control has the focus
      const ours = clicker || event.target === this.stage.host
        || (event.key === " " && event.target.role === "slider");
      const count = FORWARD.includes(event.key) - BACK.includes(event.key)
        || { Home: -LAST, End: LAST }[event.key];
      if (!ours || !count || event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      this.play(false);
      this.stepBy(count);
    }, true);
    root.addEventListener("fullscreenchange", () => this.stage.host.focus({ preventScroll: true }));
  }
}

export default {
  async render({ model, el }) {
    const wiring = model.get("wiring");
    const find = (id) => model.widget_manager.get_model(id);
    const controls = await Promise.all(wiring.controls.map(async ([id, trait]) => [await find(id), trait]));
    const viewer = new Viewer(model, el, controls, await find(wiring.slider));
    return () => viewer.close();
  },
};
