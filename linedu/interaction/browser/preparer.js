// Chooses the pictures that Python prepares before they are wanted.

const SHORT_REST = 25; // ms after an input, when the moved slider's pictures are asked for
const LONG_REST = 300; // and then those of every other slider
const PYPLOT_REST = 1000; // its pictures take so long that a click might have to wait for one
const NEIGHBOURS = 12;
const MOST_POSITIONS = 1000; // of one slider, in one request

class Preparer {
  plan = null; // what Python is preparing: its request's id and, if it is one slider's, the slider
  direction = 1; // in which the last slider moved

  constructor(viewer) {
    this.viewer = viewer;
  }

  get pyplot() {
    return Boolean(this.viewer.stage.frame?.images);
  }

  /** Start afresh from the picture in view. `moved` is a control's number, or STEP. */
  restart(moved) {
    this.pause();
    const { here } = this.slider(moved);
    const change = this.last?.moved === moved ? here - this.last.here : 1;
    this.last = { moved, here };
    this.direction = Math.sign(change) || this.direction;
    const onward = () => this.missing(this.nearby(moved, [this.direction]), Math.abs(change) > 1 ? 0 : 3);
    this.timers = [
      setTimeout(() => (this.pyplot ? this.send(onward()) : this.attendTo(moved)), SHORT_REST),
      setTimeout(() => this.viewer.widgets.held || this.send(this.everything(moved)), this.pyplot ? PYPLOT_REST : LONG_REST),
    ];
  }

  pause() {
    this.timers?.forEach(clearTimeout);
  }

  /** Prepare one slider, unless that is under way and has got far enough. */
  attendTo(slider) {
    if (this.plan?.slider === slider && !this.missing(this.nearby(slider), NEIGHBOURS).length) return;
    this.send(this.missing(this.track(slider)), slider);
  }

  send(ahead, slider) {
    if (!ahead.length && !this.plan) return;
    this.began(this.viewer.request({ ahead }), ahead, slider);
  }

  /** Send a question. What is prepared after it is the rest of the slider that is in use. */
  sendWith(question, slider) {
    this.pause();
    if (this.plan?.slider === slider) return this.viewer.request({ question });
    const ahead = this.pyplot ? [] : this.missing(this.track(slider));
    return this.began(this.viewer.request({ question, ahead }), ahead, slider);
  }

  began(id, ahead, slider) {
    this.plan = ahead.length ? { id, slider } : null;
    return id;
  }

  receive({ id, version, prepared, more }, like) {
    const { viewer } = this;
    if (!more && id === this.plan?.id) this.plan = null;
    if (version !== viewer.version) return;
    if (viewer.cache.full) return this.send([]);
    for (const answer of prepared) {
      viewer.cache.file(answer, like);
      Object.values(answer.frames ?? {}).forEach((frame) => frame.images && viewer.stage.imagesOf(frame));
    }
    viewer.update();
  }

  /** A slider's positions, which of them it is at, and the [settings, step] of each. */
  slider(control) {
    const { settings, wanted, controls, slider, steps, cache } = this.viewer;
    if (control === STEP) {
      const first = slider.get("min");
      return { count: steps - first + 1, here: Math.min(wanted, steps) - first, at: (i) => [settings, first + i] };
    }
    const positions = cache.scene(settings)?.slow ? [] : controls[control]?.positions ?? [];
    const here = positions.indexOf(nearest(positions, settings[control]));
    return { count: positions.length, here, at: (i) => [settings.with(control, positions[i]), wanted] };
  }

  /** The other pictures along one slider, the nearest first. */
  *nearby(control, ways = [this.direction, -this.direction]) {
    const { count, here, at } = this.slider(control);
    for (let distance = 1; distance < Math.min(count, MOST_POSITIONS); distance++) {
      yield* ways.map((way) => here + way * distance).filter((i) => i >= 0 && i < count).map(at);
    }
  }

  /** The neighbours, and then the whole slider ever more finely: a sweep soon has something to show. */
  *track(control) {
    const { count, at } = this.slider(control);
    yield* first(this.nearby(control), NEIGHBOURS);
    for (let stride = 2 ** Math.ceil(Math.log2(count)); stride >= 1; stride /= 2) {
      for (let i = stride - 1; i < count; i += 2 * stride) yield at(i);
    }
  }

  /** Each slider's neighbours, then the whole sliders, beginning with the one that moved last. */
  everything(moved) {
    const { cache, settings, wanted } = this.viewer;
    cache.keepNear(settings, wanted);
    const sliders = [...new Set([moved, STEP, ...settings.keys()])];
    const tracks = sliders.map((slider) => this.missing(this.track(slider)));
    return [[0, 2], [2, 600], [600]].flatMap((part) => tracks.flatMap((track) => track.slice(...part)));
  }

  /** Of the first few of these pictures, a question for each that the page lacks. */
  missing(pictures, most = MOST_POSITIONS) {
    const { cache, stage, visible } = this.viewer;
    if (cache.full || !visible || !stage.scene.panels) return [];
    const lacking = [...first(pictures, most)].filter((picture) => !cache.find(...picture));
    return [...new Map(lacking.map((picture) => [String(picture), cache.question(...picture)])).values()];
  }
}

function* first(items, count) {
  for (const item of items) {
    if (count-- <= 0) return;
    yield item;
  }
}
