// Python's answers, filed under the settings that they are for: no frame can appear in another run.

const MOST_LETTERS = 20e6; // of SVG or image data, for an explorer that is in view
const keyOf = (settings) =>
  JSON.stringify(settings.map((at) => (typeof at === "number" ? +at.toPrecision(9) : at)));
const lettersIn = (texts) => texts.reduce((sum, text) => sum + (text?.length ?? 0), 0);
const drawingsOf = (scene) => (scene.panels ?? []).flatMap((panel) => panel.drawings);

class Cache {
  scenes = new Map(); // the oldest first
  letters = 0;

  get full() {
    return this.letters > 0.8 * MOST_LETTERS;
  }

  scene(settings) {
    return this.scenes.get(keyOf(settings));
  }

  /** The scene and frame for these settings at this step, if both have arrived. */
  find(settings, wanted) {
    const scene = this.scene(settings);
    const step = Math.min(wanted, scene?.steps ?? 0);
    const frame = scene?.frames.get(step);
    return scene && (frame || !scene.panels) ? { scene, frame, step } : null;
  }

  /** What to ask Python for, to get this picture. */
  question(settings, step) {
    return { settings, steps: [step], whole: !this.scene(settings) };
  }

  /** Keep an answer. Where one of its drawings is a number, it is that one of the scene `like`. */
  file({ settings, scene, frames = {} }, like) {
    let filed = this.scene(settings);
    if (scene && (!filed || !scene.panels || !filed.panels)) {
      this.drop(keyOf(settings));
      const known = like && drawingsOf(like);
      const whole = (drawing) => (typeof drawing === "number" ? known[drawing] : drawing);
      filed = { ...scene, settings, frames: new Map(), letters: 0 };
      filed.panels &&= scene.panels.map((panel) => ({ ...panel, drawings: panel.drawings.map(whole) }));
      this.scenes.set(keyOf(settings), filed);
      this.count(filed, 1000 + lettersIn(drawingsOf(scene)));
    }
    for (const [step, frame] of Object.entries(filed ? frames : {})) {
      if (!filed.frames.has(+step)) this.count(filed, lettersIn(frame.layers ?? frame.images));
      filed.frames.set(+step, frame);
    }
  }

  /** Make room, oldest first. The picture in use stays. */
  trim(settings, wanted, most = MOST_LETTERS) {
    const current = this.find(settings, wanted);
    for (const [key, scene] of this.scenes) {
      if (this.letters <= most) return;
      if (scene !== current?.scene) this.drop(key);
    }
    if (current && this.letters > most) this.keepOnly(current.scene, wanted);
  }

  /** Drop the scenes that no single control leads to from here and, to make room, the others' steps. */
  keepNear(settings, wanted) {
    for (const [key, scene] of this.scenes) {
      const distance = scene.settings.filter((at, i) => keyOf([at]) !== keyOf([settings[i]])).length;
      if (distance > 1) this.drop(key);
      else if (distance && this.letters > MOST_LETTERS / 5) this.keepOnly(scene, wanted);
    }
  }

  keepOnly(scene, wanted) {
    for (const [step, frame] of scene.frames) {
      if (step === Math.min(wanted, scene.steps ?? 0)) continue;
      scene.frames.delete(step);
      this.count(scene, -lettersIn(frame.layers ?? frame.images));
    }
  }

  count(scene, letters) {
    scene.letters += letters;
    this.letters += letters;
  }

  drop(key) {
    this.letters -= this.scenes.get(key)?.letters ?? 0;
    this.scenes.delete(key);
  }

  clear() {
    this.scenes.clear();
    this.letters = 0;
  }
}
