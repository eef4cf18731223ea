"""Replies to a viewer's requests and, between them, prepares the pictures that it may want next."""

import asyncio
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Any

from linedu.interaction.host import DRAWING
from linedu.interaction.server import PictureServer
from linedu.mathematics.time_limit import time_limit

BATCH = 0.01  # seconds of preparing, after which an input gets its turn
GIVE_UP = 5  # seconds, so that an idle kernel stays idle
STUCK = 2  # seconds for one picture: the kernel looks idle meanwhile, and cannot be interrupted


class Connection:
    def __init__(self, server: PictureServer) -> None:
        self.server, self.may_prepare = server, True
        self.questions: deque[dict[str, Any]] = deque()  # those that are still to be prepared

    def receive(self, viewer: Any, request: dict[str, Any], buffers: Any) -> None:
        """A request has a `question` to answer now, a new list to prepare `ahead`, or both."""
        envelope, known = {"id": request["id"], "version": viewer.version}, request["known"]
        if "question" in request:
            answer = self.server.answer(**request["question"])
            viewer.send(envelope | {"answer": abridged(answer, known)})
        if "ahead" not in request:
            return

        def send(answers: list[dict[str, Any]], more: bool) -> None:
            prepared = [abridged(answer, known) for answer in answers]
            viewer.send(envelope | {"prepared": prepared, "more": more})

        self.questions = deque(request["ahead"] if self.may_prepare else ())
        if self.questions:
            self._task = asyncio.create_task(self._prepare(self.questions, send))

    def reset(self) -> None:
        """Stop preparing, and give a function that was stuck another chance."""
        self.questions, self.may_prepare = deque(), True

    async def _prepare(self, questions: deque, send: Callable[[list, bool], None]) -> None:
        """One request brings many replies: each request costs the page as much as a picture."""
        deadline = monotonic() + GIVE_UP
        while questions:
            await asyncio.sleep(0.001)  # long enough for a waiting input to get through
            if questions is not self.questions:
                return
            answers = self._batch(questions)
            if monotonic() > deadline or not self.may_prepare:
                questions.clear()
            send(answers, bool(questions))

    def _batch(self, questions: deque) -> list[dict[str, Any]]:
        answers = []
        try:
            with DRAWING, time_limit(STUCK):
                until = monotonic() + BATCH
                while questions and monotonic() < until:
                    answer = self.server.answer(**questions.popleft())
                    scene = answer.get("scene", {})
                    if scene.get("slow"):  # each further one might take as long
                        questions.clear()
                    if not scene.get("failed"):
                        answers.append(answer)
        except TimeoutError:
            self.may_prepare = False
        return answers


def abridged(answer: dict[str, Any], known: list[str]) -> dict[str, Any]:
    """Each still drawing that the viewer has already is replaced by its place in `known`."""
    if not answer.get("scene", {}).get("panels"):
        return answer
    digests = []

    def drawing(svg: str | None) -> str | int | None:
        digests.append(digest := str(hash(svg)))
        return known.index(digest) if svg and digest in known else svg

    panels = [
        panel | {"drawings": list(map(drawing, panel["drawings"]))}
        for panel in answer["scene"]["panels"]
    ]
    return answer | {"scene": answer["scene"] | {"panels": panels, "digests": digests}}
