"""The stages of a call, for progress and for the timings in a report."""

import logging
import time
from collections.abc import Callable
from contextvars import ContextVar

watcher: ContextVar[Callable[[str], None] | None] = ContextVar("watcher", default=None)


class Stages:
    """Times the stages of one call."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self._stage, self._since = "", 0.0

    def begin(self, stage: str) -> None:
        self._seconds, self._stage, self._since = self.seconds(), stage, time.perf_counter()
        logging.getLogger("dprevent").info(stage)
        if tell := watcher.get():
            tell(stage)

    def seconds(self) -> dict[str, float]:
        if not self._stage:
            return {}
        spent = self._seconds.get(self._stage, 0) + time.perf_counter() - self._since
        return {**self._seconds, self._stage: spent}
