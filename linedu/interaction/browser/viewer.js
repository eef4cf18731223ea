// Decides what to show, and what to ask Python for. Python joins the other scripts to this.

const LAST = 1e9;
const STEP = "step"; // in place of a control's number
const NO_SLIDER = "none"; // likewise, when two moved together

class Viewer {
  cache = new Cache();
  preparer = new Preparer(this);
  widgets = new Widgets();
  requests = []; // the latest few, each with the scene that its replies refer to
  gestures = []; // edits that Python has yet to finish, oldest first
  version = 0;
  shown = 0;
  lastMoved = STEP;

  constructor(model, el, controls, slider) {
    const { first, step, presets } = model.get("wiring");
    Object.assign(this, { model, controls, slider });
    const steps = first.scene.steps ?? this.steps;
    const untouched = this.steps === steps && slider.get("value") === Math.min(step, steps);
    this.wanted = untouched ? step : this.stepFor(slider.get("value"));
    el.classList.add("linedu-viewer");
    this.stage = new Stage(el, model.get("_css"), (...event) => this.point(...event));
    this.stage.hidesOutcome = this.wanted < steps;
    this.toolbar = new Toolbar(el, this, presets);
    this.cache.file(first);
    this.stage.show(first.scene, Object.values(first.frames ?? {})[0]);

    model.on("msg:custom", (reply) => this.receive(reply));
    model.on("change:version", () => this.fetch());
    this.widgets.listen({ model: slider, trait: "value" }, () => this.slid(STEP, slider.get("value")));
    controls.forEach((control, i) => this.widgets.listen(control, () => this.moved(i)));
    this.watcher = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      this.toolbar.adopt(el.closest(".linedu"));
      this.noteMove(STEP);
      if (this.visible) return this.update();
      this.preparer.send([]);
      this.cache.trim(this.settings, this.wanted, 0);
    });
    this.watcher.observe(this.stage.host);
  }

  close() {
    this.visible = false;
    this.preparer.pause();
    for (const timer of [this.slow, this.toolbar.playing, this.widgets.timer]) clearTimeout(timer);
    for (const watcher of [this.watcher, this.stage.watcher]) watcher.disconnect();
    // JupyterLab keeps every key event, and all that can be reached from it. Leave it little.
    this.toolbar.listening.abort();
    this.stage.clear();
    this.cache.clear();
    this.requests = [];
  }

  get steps() {
    return this.widgets.get({ model: this.slider, trait: "max" });
  }

  get settings() {
    return this.controls.map((control) => this.widgets.get(control));
  }

  /** A slider at its end stays at the end, however long the next run is. */
  stepFor(step) {
    return step > 0 && step === this.steps ? LAST : step;
  }

  find(settings, wanted = this.wanted) {
    return this.cache.find(settings, wanted);
  }

  /** A slider's handle is at this setting, though its widget may not know yet. */
  slid(slider, setting) {
    if (slider === STEP) return this.go(this.stepFor(setting));
    this.choose(this.controls[slider], setting);
    this.moved(slider);
  }

  /** Move a slider by one notch. A slider over a list has no limits or step of its own. */
  nudge(slider, way) {
    const { model, trait, positions } = this.controls[slider] ?? { model: this.slider, trait: "value" };
    const read = (trait) => this.widgets.get({ model, trait });
    const next = Number((read(trait) + way * (read("step") ?? 1)).toFixed(7));
    const within = Math.max(read("min") ?? 0, Math.min(read("max") ?? positions.at(-1), next));
    if (within !== read(trait) && !read("disabled")) this.slid(slider, within);
  }

  /** The pointer is over this slider, which is therefore likely to move next. */
  approached(slider) {
    if (this.prepared && !this.widgets.held && !this.preparer.pyplot) this.preparer.restart(slider);
  }

  /** A control was set, which replaces any edit of it that is still on its way. */
  moved(control) {
    this.gestures = this.gestures.filter((gesture) => gesture.control !== control);
    this.noteMove(control);
    if (this.stage.scene.failed) this.cache.clear(); // an interruption deserves another try
    this.update();
  }

  noteMove(control) {
    this.lastMoved = control;
    this.prepared = false;
    this.preparer.pause();
    if (control !== STEP || this.wanted >= this.steps) this.stage.hidesOutcome = false;
  }

  go(step) {
    this.wanted = Math.max(step, this.slider.get("min"));
    this.widgets.set(this.slider, { value: Math.min(this.wanted, this.steps) });
    this.noteMove(STEP);
    this.update();
  }

  stepBy(count) {
    const step = Math.min(this.wanted, this.steps) + count;
    this.go(step >= this.steps ? LAST : step);
  }

  /** Go to a preset, whose setting for a control is null if it leaves that control alone. */
  recall({ settings, step }) {
    this.gestures = [];
    this.controls.forEach((control, i) => {
      if (settings[i] === null) return;
      this.choose(control, settings[i]);
      for (const menu of control.menus) this.choose(menu, menu.start);
    });
    this.stage.hidesOutcome = false;
    this.go(step);
  }

  /** The pointer works one editor, or sets one slider from its x and perhaps another from its y. */
  point(handles, kind, at, scale) {
    const places = handles.map((handle) => this.controls.findIndex(({ name }) => name === handle));
    if (this.controls[places[0]].trait !== "token") {
      places.forEach((i, axis) => this.choose(this.controls[i], nearest(this.controls[i].positions, at[axis])));
      return this.moved(places.length > 1 ? NO_SLIDER : places[0]);
    }
    if (kind === "down") this.begin(places[0], { scale, released: false });
    const gesture = this.gestures.at(-1);
    if (!gesture || gesture.released) return;
    gesture.path.push(at);
    gesture.released = kind === "up" || kind === "nudge";
    gesture.adds = kind !== "nudge"; // an arrow key only moves a point that is there
    this.noteMove(places[0]);
    this.update();
  }

  /** Start a gesture. With no path, it is a press of the editor's button. */
  begin(control, { scale = [1, 1], released = true } = {}) {
    for (const earlier of this.gestures) earlier.released = true;
    const menus = this.controls[control].menus.map((menu) => this.widgets.get(menu));
    this.gestures.push({ control, path: [], scale, released, adds: true, menus });
  }

  choose({ model, trait }, setting) {
    this.widgets.set(model, { [trait]: setting });
  }

  release() {
    if (!this.widgets.held) return;
    this.widgets.release();
    this.prepared = false;
    this.fetch();
  }

  /** The oldest gesture, if Python has not yet seen all of it. */
  get unanswered() {
    const [gesture] = this.gestures;
    return gesture && (gesture.released || gesture.answered !== gesture.path.length) ? gesture : null;
  }

  /** `passed` holds a picture that has just arrived, though the input may have moved on. */
  update(passed = []) {
    const found = this.find(this.settings);
    if (found) {
      if (found.frame !== this.stage.frame) this.shown += 1;
      if (found.frame) this.widgets.set(this.slider, { max: found.scene.steps ?? 0, value: found.step });
      this.stage.show(found.scene, found.frame);
    } else {
      this.showMeanwhile(this.widgets.held === "slider" ? this.preparer.nearby(this.lastMoved) : [], passed);
    }
    if (found && !this.unanswered) {
      this.stopWaiting();
    } else {
      const button = this.unanswered?.path.length === 0; // an experiment shows its own progress
      const sentence = "Waiting for Python. If the kernel was restarted, run the notebook again.";
      this.slow ??= setTimeout(() => this.stage.say(sentence), button ? 5000 : 700);
    }
    this.fetch();
  }

  /** Until the wanted picture arrives, the first of these that the page has is better than none. */
  showMeanwhile(...lists) {
    for (const pictures of lists) {
      for (const picture of pictures) {
        const found = this.find(...picture);
        if (found?.frame) return this.stage.show(found.scene, found.frame);
      }
    }
  }

  stopWaiting() {
    clearTimeout(this.slow);
    this.slow = null;
  }

  fetch() {
    const { settings, asked, unanswered: gesture } = this;
    if (!this.visible && !gesture) return;
    const stale = this.version !== this.model.get("version");
    if (gesture || stale || !this.find(settings)) {
      // A request can be lost with the connection, so one that is long overdue is made again.
      if (asked && performance.now() - asked.at < 30000) return;
      if (gesture) gesture.start ??= settings[gesture.control];
      const question = this.cache.question(settings, this.wanted);
      question.whole ||= Boolean(gesture) || stale;
      question.gesture = gesture && { ...gesture, path: [...gesture.path] };
      const id = this.preparer.sendWith(question, gesture || stale ? NO_SLIDER : this.lastMoved);
      this.asked = { ...question, id, source: gesture, at: performance.now(), shown: this.shown };
    } else if (!this.prepared && !asked && !this.gestures.length) {
      this.prepared = true;
      this.preparer.restart(this.lastMoved);
    }
  }

  /** Send a request, and return its id. Python leaves out the drawings that are in view. */
  request(content) {
    const [id, like] = [Math.random(), this.stage.scene];
    const awaited = this.requests.filter(({ id }, i, all) => i >= all.length - 8 || id === this.asked?.id);
    this.requests = [...awaited, { id, like }];
    tell(() => this.model.send({ id, known: like.digests ?? [], ...content }));
    return id;
  }

  receive(reply) {
    const { like } = this.requests.find(({ id }) => id === reply.id) ?? {};
    if (!like) return; // for another view of the same explorer
    if (reply.prepared) return this.preparer.receive(reply, like);
    const [{ answer, version }, { asked }] = [reply, this];
    if (reply.id !== asked?.id) return;
    this.asked = null;
    this.prepared = false;
    if (version !== this.version) this.cache.clear();
    this.version = version;
    this.cache.trim(this.settings, this.wanted);
    this.cache.file(answer, like);
    const current = !asked.source || asked.source === this.gestures[0];
    if (asked.source && current) {
      const { control, path, released } = asked.gesture;
      asked.source.answered = path.length;
      if (released) this.gestures.shift();
      this.choose(this.controls[control], answer.settings[control]);
    }
    this.stopWaiting();
    this.update(current && asked.shown === this.shown ? [[answer.settings, asked.steps[0]]] : []);
  }
}

const nearest = (positions, value) =>
  positions.reduce((best, at) => (Math.abs(at - value) < Math.abs(best - value) ? at : best), positions[0] ?? value);

export default {
  async render({ model, el, host }) {
    const connected = async (control) => ({
      ...control,
      model: await host.getModel(control.model),
      menus: await Promise.all(control.menus.map(connected)),
    });
    const { controls, slider } = model.get("wiring");
    const viewer = new Viewer(model, el, await Promise.all(controls.map(connected)), await host.getModel(slider));
    return () => viewer.close();
  },
};
