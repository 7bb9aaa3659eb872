"""The stage and the time so far, on a terminal, once the work has lasted long enough to wonder."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

from dprevent.engines.stages import watcher

QUIET_SECONDS = 1.0


@contextlib.contextmanager
def progress(*, wanted: bool) -> Iterator[None]:
    if not wanted or not sys.stderr.isatty():
        yield
        return
    stages, done, start = ["Starting"], threading.Event(), time.monotonic()

    def tick() -> None:
        if done.wait(QUIET_SECONDS):
            return
        while not done.is_set():
            line = f"{stages[-1]}... {time.monotonic() - start:.0f} s"
            print(f"\r{line:<50}", end="", file=sys.stderr, flush=True)
            done.wait(0.2)
        print(f"\r{'':<50}\r", end="", file=sys.stderr, flush=True)

    token, ticker = watcher.set(stages.append), threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
        watcher.reset(token)
