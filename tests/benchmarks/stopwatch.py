"""Times an input in the page, up to the end of the first frame that shows a changed picture."""

import random
from statistics import median

WATCH = """area => {
    window.watch?.observer.disconnect();
    const watch = (window.watch = { times: [], started: null });
    const changed = () => {
        const started = watch.started;
        watch.changedAt = performance.now();
        if (started === null) return;
        watch.started = null;
        // A message posted from a frame's callback arrives once that frame has been painted.
        requestAnimationFrame(() => {
            const channel = new MessageChannel();
            channel.port1.onmessage = () => watch.times.push(performance.now() - started);
            channel.port2.postMessage(0);
        });
    };
    const stage = area.querySelector(".linedu-stage")?.shadowRoot.querySelector(".linedu-panels");
    const drawn = ({ target }) => stage || target.closest?.("svg");
    watch.observer = new MutationObserver(records => records.some(drawn) && changed());
    watch.observer.observe(stage ?? area, { subtree: true, childList: true, attributes: !stage });
    watch.changed = changed;
    if (window.listening) return;
    window.listening = true;
    for (const kind of ["keydown", "pointerrawupdate", "pointerdown", "pointerup"]) {
        addEventListener(kind, event => {
            const { watch } = window;
            if (kind === watch.input) watch.started = watch.inputAt = event.timeStamp;
        }, true);
    }
    const loaded = event => event.target.tagName === "IMG" && window.watch.changed();
    document.addEventListener("load", loaded, true);
    const drawImage = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
        drawImage.apply(this, parts);
        window.watch.changed();
    };
}"""
PAUSE = 150, 200  # ms between inputs; it varies so as not to keep step with the display


def timed(area, kind, actions):
    """The median time, in ms, of those of these inputs that change the picture."""
    page, pauses = area.page, random.Random(0)
    area.evaluate(WATCH)
    page.evaluate("kind => { watch.input = kind }", kind)
    for action in actions:
        page.wait_for_timeout(pauses.uniform(*PAUSE))
        action()
        page.evaluate("""async () => {
            for (let i = 0; i < 20 && watch.started !== null; i++) {
                await new Promise(go => setTimeout(go, 50));
            }
        }""")
    page.wait_for_timeout(50)
    return median(page.evaluate("watch.times"))


def key_presses(area, handle, count):
    """Walk a slider one way from its low end, so that no value is met twice."""
    handle.focus()
    area.page.keyboard.press("Home")
    area.page.wait_for_timeout(400)
    notches = handle.evaluate(
        "handle => { const { options: o } = handle.closest('.noUi-target').noUiSlider; return"
        " (o.range.max - o.range.min) / o.step }"
    )
    return timed(
        area,
        "keydown",
        [lambda: area.page.keyboard.press("ArrowRight")] * min(count, round(notches)),
    )


def jumps(area, handle, count):
    """Click far-apart places on a slider's track: values that nothing could have prepared."""
    track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-target')]").bounding_box()
    places = [track["x"] + track["width"] * ((0.3 + 0.382 * i) % 1) for i in range(count)]

    def click(x):
        area.page.wait_for_timeout(200)  # the slider ignores clicks while its handle glides
        area.page.mouse.click(x, track["y"] + track["height"] / 2)

    return timed(area, "pointerdown", [lambda x=x: click(x) for x in places])


def dragging(area, start, count):
    """Press here, and move along an arc of fresh places."""
    mouse = area.page.mouse
    mouse.move(*start)
    mouse.down()
    places = [(start[0] + 7 * i, start[1] + 5 * i - 0.3 * i * i) for i in range(1, count + 1)]
    time = timed(
        area, "pointerrawupdate", [lambda place=place: mouse.move(*place) for place in places]
    )
    mouse.up()
    return time


def letting_go(area, start, end):
    """After a fast drag, the ms from the release to the picture's last change."""
    page = area.page
    area.evaluate(WATCH)
    page.evaluate("watch.input = 'pointerup'")
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=15)
    page.mouse.up()
    page.wait_for_timeout(600)
    return max(0, page.evaluate("(watch.changedAt ?? 0) - watch.inputAt"))
