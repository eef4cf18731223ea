// All that the viewer knows about JupyterLab and about ipywidgets' sliders.
// Each piece has a test in tests/browser/test_keys.py or test_preparing.py.

const CONTROL_KEYS = /^(Arrow.*|Home|End|Page.*|Enter| )$/;

const isPlain = (event) => !(event.ctrlKey || event.altKey || event.metaKey || event.shiftKey);
const handleAt = (part) => part.closest("[role=slider]") ?? part.closest(".noUi-target")?.querySelector("[role=slider]");

/** Sending throws once the kernel is gone. No answer comes, and the stage then says so. */
function tell(send) {
  try {
    send();
  } catch (error) {
    console.debug(error);
  }
}

/** Tell the viewer where the pointer or an arrow key puts a slider, before its widget is told. */
function followSliders(root, viewer, signal) {
  const { mark } = viewer.model.get("wiring");
  if (!mark) return; // an exported page has no kernel to spare, and must hear of each value
  const marks = [...viewer.controls.map(({ mark }, i) => [mark, i]), [mark, STEP]];
  const sliderOf = (part) => marks.find(([mark]) => part.closest(`.${mark}`))?.[1];
  const on = (target, kind, listener) => target.addEventListener(kind, listener, { capture: true, signal });
  const watcher = new MutationObserver(([{ target, oldValue }]) => {
    if (target.ariaValueText !== oldValue) viewer.slid(sliderOf(target), Number(target.ariaValueText));
  });
  let over;
  on(root, "pointerover", ({ target }) => {
    const before = over;
    over = sliderOf(target);
    if (over !== undefined && over !== before) viewer.approached(over);
  });
  on(root, "pointerdown", ({ target, button }) => {
    if (button) return;
    viewer.release();
    if (target === viewer.stage.host) viewer.widgets.held = "panel";
    const handle = handleAt(target);
    if (!handle || sliderOf(handle) === undefined) return;
    viewer.widgets.held = "slider";
    watcher.observe(handle, { attributeFilter: ["aria-valuetext"], attributeOldValue: true });
  });
  for (const kind of ["pointerup", "pointercancel"]) on(window, kind, () => (watcher.disconnect(), viewer.release()));

  on(window, "keydown", (event) => {
    const { widgets } = viewer;
    const letGo = () => widgets.held === "key" && viewer.release();
    letGo();
    if (widgets.held || !root.contains(event.target)) return;
    widgets.held = "key";
    requestAnimationFrame(() => setTimeout(letGo)); // once the picture has been painted
    const [slider, way] = [sliderOf(event.target), { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    if (!way || !isPlain(event) || event.target.role !== "slider" || slider === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    viewer.nudge(slider, way);
  });
}

/** Share the keyboard and the scrollbar with the page around this explorer. */
function fitIntoHost(root, onKey, signal) {
  // Run All scrolls to the end of a notebook. The course's first picture asks to be seen instead.
  if (root.matches(".linedu-scroll-here")) root.scrollIntoView({ block: "center" });

  // On the window, so as to come before the host's shortcuts, and to hear every key in full screen.
  addEventListener("keydown", (event) => {
    // The browser would bring only the focused control into view, and not its picture.
    if (event.key === "Tab") requestAnimationFrame(() => root.matches(":focus-within") && root.scrollIntoView({ block: "nearest" }));
    const inside = root.contains(event.target);
    if (!inside && document.fullscreenElement !== root) return;
    const used = isPlain(event) && (CONTROL_KEYS.test(event.key) || event.target.matches("select"));
    if (inside) event.target.toggleAttribute("data-lm-suppress-shortcuts", used);
    if (!(event.ctrlKey || event.altKey || event.metaKey)) onKey(event, inside);
  }, { capture: true, signal });

  // For 300 ms after a click on its track, a plain slider has this class and ignores the mouse.
  root.addEventListener("pointerdown", ({ target }) => {
    target.closest(".noUi-state-tap")?.classList.remove("noUi-state-tap");
  }, { capture: true, signal });

  // After a click on a slider, the arrow keys should move it, and not select another cell. It takes
  // the focus at the release: that selects its cell, which takes longer than several pictures.
  root.addEventListener("mousedown", (event) => {
    const handle = handleAt(event.target);
    if (!handle) return;
    event.preventDefault();
    addEventListener("mouseup", () => handle.focus({ preventScroll: true }), { capture: true, once: true, signal });
  }, { capture: true, signal });
}
