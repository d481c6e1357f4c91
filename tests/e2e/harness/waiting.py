"""Tests wait for a state, never for a time, so that a loaded machine only makes them slower."""

import time
from collections.abc import Callable, Collection
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 90.0
POLL_SECONDS = 0.05


def wait_until(what: str, probe: Callable[[], T | None], seconds: float = PATIENCE_SECONDS) -> T:
    """The first true value that probe returns."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up after {seconds:g} s waiting until {what}")
        time.sleep(POLL_SECONDS)
    return value


def wait_for_none(what: str, probe: Callable[[], Collection[object]]) -> None:
    """A failure lists those that are left."""
    try:
        wait_until(f"there are no {what}", lambda: not probe())
    except AssertionError as error:
        raise AssertionError(f"{error}: {probe()}") from None


def stays_true(what: str, probe: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while probe():
        if time.monotonic() > deadline:
            return
        time.sleep(POLL_SECONDS)
    raise AssertionError(f"it did not stay true that {what}")
