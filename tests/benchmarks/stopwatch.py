"""Times an input in the page, up to the end of the frame that shows its picture.

A peer's time ends at its first change. linedu's ends at its last, as it may show a near one first.
"""

import json
import random
import time
from contextlib import closing
from statistics import median

import websocket
from lab import free_port

WATCH = """(area, part) => {
    window.watch?.observer.disconnect();
    const watch = (window.watch = { times: {}, started: null, frames: new Set() });
    const stage = area.querySelector(".linedu-stage")?.shadowRoot;
    const changed = () => {
        // By the next frame the input's time is known, whichever listener ran first.
        // A message posted from a frame's callback arrives once that frame has been painted.
        requestAnimationFrame(frame => {
            const { started } = watch;
            watch.frames.add(frame);
            if (started === null) return;
            if (!stage) watch.started = null;
            const channel = new MessageChannel();
            channel.port1.onmessage = () => (watch.times[started] = performance.now() - started);
            channel.port2.postMessage(0);
        });
    };
    const drawn = ({ target }) => target.closest?.(stage ? ".linedu-panels, .linedu-words" : part);
    watch.observer = new MutationObserver(records => records.some(drawn) && changed());
    watch.observer.observe(stage ?? area, { subtree: true, childList: true, attributes: !stage });
    watch.changed = changed;
    if (window.listening) return;
    window.listening = true;
    for (const kind of ["keydown", "pointerrawupdate", "pointerdown", "pointerup"]) {
        addEventListener(kind, event => {
            const { watch } = window;
            if (kind === watch.input) watch.started = watch.last = event.timeStamp;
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
AIM, PRESS = (60, 100), 80  # ms for which the pointer waits before a click, and is then held down
MOUSE_RATE = 125  # reports a second, as from an ordinary USB mouse
DEBUGGING_PORT = free_port()
REST = """async quiet => {
    const [began, { kernel }] = [performance.now(), notebook.sessionContext.session];
    let heard = began;
    const hear = () => (heard = performance.now());
    kernel.anyMessage.connect(hear);
    while (performance.now() < Math.min(began + 3000, heard + quiet)) {
        await new Promise(go => setTimeout(go, 50));
    }
    kernel.anyMessage.disconnect(hear);
}"""


def rest(page, quiet=600):
    """Wait for 3 s, or only until the kernel has been silent for `quiet` ms."""
    page.evaluate(REST, quiet)


def timed(area, kind, actions, part="svg"):
    """The median time, in ms, of those of these inputs that change the picture."""
    page, pauses = area.page, random.Random(0)
    area.evaluate(WATCH, part)
    page.evaluate("kind => { watch.input = kind }", kind)
    for action in actions:
        page.wait_for_timeout(pauses.uniform(*PAUSE))
        action()
        page.evaluate("""async () => {
            for (let i = 0; i < 12 && !(watch.last in watch.times); i++) {
                await new Promise(go => setTimeout(go, 50));
            }
        }""")
    page.wait_for_timeout(PAUSE[0])
    return median(page.evaluate("Object.values(watch.times)") or [float("nan")])


def notches_of(handle):
    return handle.evaluate(
        "handle => { const { options: o } = handle.closest('.noUi-target').noUiSlider; return"
        " Math.round((o.range.max - o.range.min) / o.step) }"
    )


def track_of(handle):
    return handle.locator("xpath=ancestor::*[contains(@class, 'noUi-target')]").bounding_box()


def key_presses(area, handle, count, quiet=600):
    """Walk a slider one way from its low end, so that no value is met twice."""
    handle.focus()
    area.page.keyboard.press("Home")
    rest(area.page, quiet)
    presses = [lambda: area.page.keyboard.press("ArrowRight")] * min(count, notches_of(handle))
    return timed(area, "keydown", presses)


def clicks(area, handle, count, pause=0):
    """Click far-apart places on a slider's track. A plain slider ignores clicks for 300 ms."""
    mouse, track, pauses = area.page.mouse, track_of(handle), random.Random(0)
    places = [track["x"] + track["width"] * ((0.3 + 0.382 * i) % 1) for i in range(count)]

    def click(x):
        area.page.wait_for_timeout(pause)
        mouse.move(x, track["y"] + track["height"] / 2)
        area.page.wait_for_timeout(pauses.uniform(*AIM))
        mouse.down()
        area.page.wait_for_timeout(PRESS)
        mouse.up()

    return timed(area, "pointerdown", [lambda x=x: click(x) for x in places])


def sweep(area, handle):
    """Pictures a second, while the handle is dragged for a second, a notch or more in each frame.

    Playwright's mouse waits for the page to take each move, and so misses frames. A real mouse
    does not wait, so the moves go straight to Chromium's DEBUGGING_PORT.
    """
    page, track, grip = area.page, track_of(handle), handle.bounding_box()
    x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    stride = track["width"] / min(60, notches_of(handle)) / 2
    target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]
    address = f"ws://127.0.0.1:{DEBUGGING_PORT}/devtools/page/{target['targetId']}"
    with closing(websocket.create_connection(address, suppress_origin=True)) as chromium:
        page.mouse.move(x, y)
        page.mouse.down()
        area.evaluate(WATCH, "svg")
        started = time.perf_counter()
        for report in range(1, MOUSE_RATE + 1):
            # To and fro. The half keeps the pointer off the border between two notches.
            travelled = (x - track["x"] + (report - 0.5) * stride) % (2 * track["width"])
            at = track["x"] + track["width"] - abs(travelled - track["width"])
            move = {"type": "mouseMoved", "x": at, "y": y, "button": "left"}
            message = {"id": report, "method": "Input.dispatchMouseEvent", "params": move}
            chromium.send(json.dumps(message))
            time.sleep(max(0, started + report / MOUSE_RATE - time.perf_counter()))
        pictures = page.evaluate("watch.frames.size")
        seconds = time.perf_counter() - started
    page.mouse.up()
    return pictures / seconds


def dragging(area, start, count):
    """Press here, and move along an arc of fresh places."""
    mouse = area.page.mouse
    mouse.move(*start)
    mouse.down()
    places = [(start[0] + 7 * i, start[1] + 5 * i - 0.3 * i * i) for i in range(1, count + 1)]
    moves = [lambda place=place: mouse.move(*place) for place in places]
    ms = timed(area, "pointerrawupdate", moves, "path.line")  # bqplot moves the point by itself
    mouse.up()
    return ms
