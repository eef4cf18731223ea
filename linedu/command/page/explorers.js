// Runs the notebooks' own viewer with no Python: recordings answer its requests.
//
// The viewer may set any value and any step. Before the next paint, they move to the nearest that
// were recorded, so the controls always show the settings of the picture.

const text = (id) => document.getElementById(id).textContent;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);
const nearest = (steps, step) => least(steps, (at) => Math.abs(at - step));
const source = encodeURIComponent(JSON.parse(text("viewer-js")));
const { default: viewer } = await import(`data:text/javascript;charset=utf-8,${source}`);

/** As much of a widget's model as the viewer uses. */
class Model {
  listeners = [];

  constructor(state) {
    this.state = state;
  }

  get = (name) => this.state[name];
  on = (event, listener) => this.listeners.push([event, listener]);
  off() {}
  save_changes() {}

  emit(event, message) {
    for (const [heard, listener] of this.listeners) if (heard === event) listener(message);
  }

  set(values) {
    const changed = Object.keys(values).filter((name) => !same(values[name], this.state[name]));
    Object.assign(this.state, values);
    for (const name of changed) this.emit(`change:${name}`);
  }
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** The runs, in which each string is a number, and a function that puts the strings back into a part. */
async function loadRuns(src) {
  const script = document.head.appendChild(element("script", { src }));
  await new Promise((onload, onerror) => Object.assign(script, { onload, onerror }));
  const [runs, strings] = await unpack(script.runs);
  script.remove();
  const restored = (part) => JSON.parse(JSON.stringify(part), (_, at) => (typeof at === "string" ? strings[at] : at));
  return { runs, restored };
}

/** A plain slider, menu or tick box in place of a widget. */
class Control {
  constructor(described, value) {
    Object.assign(this, described);
    this.model = new Model({ value });
    this.slides = this.positions > 0 && this.classes.some((name) => name.endsWith("Slider"));
    if (this.positions) this.options.sort(([a], [b]) => a - b);
    this.input = this.slides ? element("input", { type: "range", role: "slider" })
      : typeof value === "boolean" ? element("input", { type: "checkbox" }) : element("select");
    if (this.input.options) this.input.append(...this.options.map(([, label], i) => new Option(label, i)));
    Object.assign(this.input, { ariaLabel: this.label, disabled: !this.positions });
    this.input.oninput = () => {
      const place = this.input.type === "checkbox" ? +this.input.checked : this.input.value;
      this.model.set({ value: this.options[place][0] });
    };
    this.readout = element("span", { className: "widget-readout" });
    const longest = Math.max(4, ...this.options.map(([, label]) => label.length));
    this.readout.style.setProperty("--longest", `${Math.min(longest, 14)}ch`);
    this.row = element("label", { className: "widget-inline-hbox" });
    this.row.append(element("span", { textContent: this.label }), this.input, this.readout);
  }

  is = (kind) => this.classes.includes(kind);

  get value() {
    return this.model.get("value");
  }

  /** Another choice in a menu counts for more than the whole length of a slider. */
  distanceTo(setting) {
    if (!this.slides) return setting === this.value || same(setting, this.value) ? 0 : 10;
    return Math.abs(setting - this.value) / (this.options.at(-1)[0] - this.options[0][0] || 1);
  }

  show() {
    const place = this.options.findIndex(([setting]) => same(setting, this.value));
    if (place < 0) return;
    Object.assign(this.input, { max: this.options.length - 1, value: place, checked: this.value === true });
    this.readout.textContent = this.input.ariaValueText = this.options[place][1];
  }
}

class Explorer {
  moved = new Set(); // the controls that were set since the last settling

  constructor(box, opening) {
    Object.assign(this, opening, { box });
    this.controls = opening.controls.map((control, i) => new Control(control, opening.first.settings[i]));
    this.stepper = new Control({ label: "step", classes: ["IntSlider"], positions: 1, options: [] }, 0);
    this.stepper.row.classList.add("linedu-step");
    this.note = element("p", { className: "recorded" });
    this.run = this.runs.find((run) => same(run.settings, this.first.settings));
    const max = this.first.scene.steps ?? 0;
    this.settledStep = Math.min(this.step, max);
    this.stepper.model.set({ min: this.run.steps[0], max, value: this.settledStep });

    const settleSoon = () => queueMicrotask(() => this.settle());
    for (const change of ["change:value", "change:max"]) this.stepper.model.on(change, settleSoon);
    for (const control of this.controls) control.model.on("change:value", () => (this.moved.add(control), settleSoon()));
  }

  async start() {
    const { box, controls, stepper, step, presets, first } = this;
    const wired = controls.map(({ name, model }) => ({ name, model, trait: "value", positions: [], menus: [] }));
    const wiring = { controls: wired, slider: stepper.model, step, presets, first };
    const model = new Model({ wiring, version: 0, _css: text("viewer-css") + text("page-css") });
    model.send = async ({ id, question }) => {
      const recorded = question && await (this.loaded ??= this.load()); // nothing needs preparing
      if (recorded) model.emit("msg:custom", { id, version: 0, answer: this.answer(recorded, question) });
    };
    this.fit(first.scene);
    const el = box.appendChild(element("div"));
    const shown = controls.filter((control) => control.positions || !control.is("Editor"));
    box.append(stepper.row, ...shown.map((control) => control.row), this.note);
    await viewer.render({ model, el, host: { getModel: (itself) => itself } });
    addTabs(box.querySelector(".linedu-stage").shadowRoot.querySelector(".linedu-panels"));
    this.warnInProse();
    this.settle();
    const load = (entries) => entries.some((entry) => entry.isIntersecting) && (this.loaded ??= this.load());
    new IntersectionObserver(load, { rootMargin: "50%" }).observe(box);
  }

  async load() {
    this.box.inert = true;
    this.note.textContent = "Loading the recording …";
    try {
      const recorded = await loadRuns(this.box.dataset.runs);
      this.box.inert = false;
      this.settle();
      return recorded;
    } catch {
      this.note.textContent = "The recording could not be loaded. This page needs the folder “recordings” beside it.";
    }
  }

  /** A step that was not recorded gets its neighbour's frame, which `settle` keeps from being seen. */
  answer({ runs, restored }, { settings, steps: [step] }) {
    const number = this.runs.findIndex((run) => same(run.settings, settings));
    if (number < 0) return { settings }; // the controls have settled elsewhere, and the viewer will ask again
    const scene = restored(runs[number].scene);
    const frame = runs[number].frames[nearest(this.runs[number].steps, step)];
    this.fit(scene);
    return { settings, scene, frames: frame && { [Math.min(step, scene.steps ?? 0)]: restored(frame) } };
  }

  /** The pointer still works sliders. Drawing, and moving points, need Python. */
  fit(scene) {
    if (scene.waiting) scene.summary = "This setting runs the function that you write, so it needs Python.";
    for (const panel of scene.panels ?? []) {
      const handled = this.controls.filter(({ name }) => panel.handles.includes(name));
      if (handled.some((control) => control.is("Sketch"))) { // its title would invite a drawing
        panel.title = "A recorded drawing";
        panel.drawings[1] = panel.drawings[1].replace(/(font-weight="bold"[^>]*>)[^<]*/, `$1${panel.title}`);
        this.lacks = "drawing and clearing need Python";
      } else if (handled.some((control) => !control.slides)) {
        this.lacks ??= "moving, adding or changing points needs Python";
      } else if (handled.length > 1 && !this.combined) {
        this.lacks ??= "use the sliders: dragging in the picture needs Python";
      } else {
        continue;
      }
      panel.handles = [];
    }
  }

  /** Go to the recorded run and step that are nearest, and above all for the controls just moved. */
  settle() {
    const { controls, moved, stepper: { model: slider, value: step }, run: before } = this;
    const cost = ({ settings }) =>
      controls.reduce((sum, control, i) => sum + control.distanceTo(settings[i]) * (moved.has(control) ? 1e9 : 1), 0);
    if (moved.size) this.run = least(this.runs, cost);
    controls.forEach((control, i) => control.model.set({ value: this.run.settings[i] }));
    moved.clear();

    const { steps } = this.run;
    if (steps.at(-1) === slider.get("max")) { // or else the viewer has yet to hear of this run
      const onward = steps.filter((at) => (step > this.settledStep ? at >= step : at <= step));
      this.settledStep = nearest(this.run === before && onward.length ? onward : steps, step);
      slider.set({ value: this.settledStep });
      this.stepper.options = steps.map((at) => [at, at]);
    }
    for (const control of [this.stepper, ...controls]) control.show();
    if (!this.box.inert) this.describe();
  }

  describe() {
    const { controls, run: { steps } } = this;
    const thinned = controls.filter(({ options, positions }) => options.length < positions)
      .map(({ label, options, positions }) => `${options.length} of the ${positions} values of ${label}`);
    const length = steps.at(-1) - steps[0];
    if (steps.length <= length) thinned.push(`${steps.length - 1} of this run's ${length} steps`);
    const fixed = controls.filter((control) => !control.positions && !control.is("Editor")).map(({ label }) => label);
    const needs = [this.lacks, fixed.length && `changing ${fixed.join(" or ")} needs Python`].filter(Boolean);
    this.note.textContent = [
      thinned.length && `This page has ${new Intl.ListFormat("en-GB").format(thinned)}.`,
      !this.combined && "Controls work one at a time here: moving one puts the others back.",
      ...needs.map((need) => `On this page, ${need}.`),
    ].filter(Boolean).join(" ");
  }

  /** An instruction says what cannot be done, before the reader tries. It belongs to the next explorer. */
  warnInProse() {
    const experiment = this.controls.find((control) => control.is("Experiment"));
    const warning = this.lacks ?? (experiment && `choose a recorded result from the menu “${experiment.label}”`);
    let part = this.box;
    while (warning && (part = part.previousElementSibling) && !part.matches(".linedu, .absent")) {
      for (const words of part.querySelectorAll("p > strong:first-child")) {
        if (!words.textContent.startsWith("Try it")) continue;
        words.after(element("span", { className: "note", textContent: ` [On this page, ${warning}.]` }));
      }
    }
  }
}

/** For a screen with room for one panel. The tabs have the names that the prose uses. */
function addTabs(row) {
  const tabs = element("div", { className: "tabs" });
  const choose = (chosen) => [...row.children].forEach((panel, i) => {
    panel.toggleAttribute("data-aside", i !== chosen);
    tabs.children[i].ariaPressed = i === chosen;
  });
  const rebuild = () => {
    const names = { 2: ["left", "right"], 3: ["left", "middle", "right"] }[row.children.length];
    tabs.replaceChildren(...[...row.children].map((_, i) =>
      element("button", { textContent: names ? `${names[i]} panel` : `panel ${i + 1}`, onclick: () => choose(i) })));
    choose(0);
  };
  row.before(tabs);
  new MutationObserver(rebuild).observe(row, { childList: true });
  rebuild();
}

for (const box of document.querySelectorAll("[data-opening]")) {
  unpack(box.dataset.opening).then((opening) => new Explorer(box, opening).start());
}
