// Puts the frames that Python draws on the page, with their caption.

function element(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function enlarged(drawing, size) {
  const svg = drawing.cloneNode(true);
  svg.style.fontFamily = getComputedStyle(drawing).fontFamily;
  ["width", "height"].forEach((side, i) => svg.setAttribute(side, 3 * size[i]));
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
}

/** The picture and its caption, in a shadow root: a new frame restyles nothing outside it. */
class Stage {
  images = new WeakMap();

  constructor(parent, css, point) {
    this.host = element("div", parent, { className: "linedu-stage", tabIndex: 0 });
    const root = this.host.attachShadow({ mode: "open" });
    element("style", root, { textContent: css });
    this.row = element("div", root, { className: "linedu-panels", role: "img" });
    this.words = element("div", root, { className: "linedu-words" });
    this.summary = element("b", this.words);
    this.caption = element("div", this.words, { ariaLive: "polite" });
    this.notice = element("div", root, { className: "linedu-notice", role: "status" });
    this.point = point;
    // The caption may grow but never shrinks back, or the sliders would jump while in use.
    this.watcher = new ResizeObserver(([{ contentRect: { width, height } }]) => {
      const keep = width === this.width;
      this.width = width;
      requestAnimationFrame(() => (this.words.style.minHeight = keep ? `${height}px` : ""));
    });
    this.watcher.observe(this.words);
  }

  show(scene, frame) {
    const hidden = Boolean(this.hidesOutcome && scene.summary && scene.panels);
    const summary = hidden ? "Press ▶ or step to the end to see the outcome." : scene.summary;
    if (this.summary.textContent !== summary) this.summary.textContent = summary;
    this.row.classList.toggle("linedu-suspense", hidden);
    if (scene !== this.scene) {
      this.scene = scene;
      this.summary.className = scene.failed ? "linedu-failed" : "";
      if (scene.panels && !frame?.images) this.arrange(scene.panels);
      if (!scene.failed) this.host.parentNode.classList.toggle("linedu-still", scene.steps == null);
      const titles = (scene.panels ?? []).map((panel) => panel.title);
      this.row.ariaLabel = [...titles, scene.summary].join(". ");
    }
    if (frame !== this.frame) {
      this.frame = frame;
      if (frame?.images) this.showImages(frame);
      else if (frame) this.moving.forEach((group, i) => this.fill(group, frame.layers[i]));
      this.caption.textContent = frame?.caption ?? "";
    }
    this.say("");
  }

  clear() {
    this.scene = this.frame = this.moving = null;
    for (const part of [this.row, this.host.shadowRoot, this.host.parentNode]) part?.replaceChildren();
  }

  say(sentence) {
    if (this.notice.textContent !== sentence) this.notice.textContent = sentence;
    this.row.classList.toggle("linedu-stale", Boolean(sentence) || !this.scene?.panels);
  }

  fill(group, svg) {
    if (group.drawn !== svg) group.innerHTML = group.drawn = svg;
  }

  /** A frame's image elements. They load in the background, so making them early saves time. */
  imagesOf(frame) {
    const loading = (src) => Object.assign(new Image(), { src, alt: "", decoding: "sync" });
    if (!this.images.has(frame)) this.images.set(frame, (frame.images ?? []).map(loading));
    return this.images.get(frame);
  }

  /** The old picture stays until the new one has loaded, so nothing flickers. */
  async showImages(frame) {
    const images = this.imagesOf(frame);
    for (const image of images) if (!image.complete) await image.decode().catch(console.debug);
    if (frame === this.frame) this.row.replaceChildren(...images);
  }

  arrange(panels) {
    if (this.row.querySelector("img")) this.row.replaceChildren();
    while (this.row.children.length > panels.length) this.row.lastChild.remove();
    this.moving = panels.flatMap((panel, i) => {
      const holder = this.row.children[i] ?? this.newPanel();
      const [[width, height], [left, bottom, right, top]] = [panel.size, panel.box];
      const box = [left, height - top, right - left, top - bottom];
      holder.panel = panel;
      holder.className = panel.handles.length ? "linedu-touchable" : "";
      if (panel.points && panel.handles.length) Object.assign(holder, { tabIndex: 0, ariaLabel: POINTING_KEYS });
      else holder.removeAttribute("tabindex");
      holder.style.cssText = `--width: ${width}; --height: ${height}`;
      this.fill(holder, `<svg viewBox="0 0 ${width} ${height}" stroke-linejoin="round"><g></g><g></g>
        <svg x="${box[0]}" y="${box[1]}" width="${box[2]}" height="${box[3]}" viewBox="${box}"
        >${"<g></g>".repeat(panel.previews.length)}</svg></svg><i></i>`);
      const [ticks, words, { children: layers }] = holder.firstChild.children;
      const groups = [ticks, words, ...layers];
      panel.drawings.forEach((svg, j) => svg !== null && this.fill(groups[j], svg));
      panel.previews.forEach((preview, j) => layers[j].classList.toggle("linedu-preview", preview));
      return groups.filter((_, j) => panel.drawings[j] === null);
    });
  }

  newPanel() {
    const holder = element("div", this.row);
    reportPointing(holder, this.point);
    return holder;
  }

  /** Download the picture as a PNG. Outside the page, the colours are those of the light theme. */
  async save() {
    const images = await Promise.all([...this.row.children].map(async (part) => {
      const image = new Image();
      image.src = part.src ?? enlarged(part.firstChild, part.panel.size);
      await image.decode();
      return image;
    }));
    const canvas = document.createElement("canvas");
    canvas.width = images.reduce((sum, image) => sum + image.width, 0);
    canvas.height = Math.max(...images.map((image) => image.height));
    const pen = canvas.getContext("2d");
    pen.fillStyle = "white";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    for (const image of images) {
      pen.drawImage(image, 0, 0);
      pen.translate(image.width, 0);
    }
    const link = { href: canvas.toDataURL(), download: "linedu.png" };
    Object.assign(document.createElement("a"), link).click();
  }
}
