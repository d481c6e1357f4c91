"""A stand-in for a part of Kubernetes, which acts on a thread of its own for the length of a `with` block."""

import abc
import threading

from .waiting import POLL_SECONDS


class Polling(abc.ABC):
    def __init__(self, seconds: float = POLL_SECONDS) -> None:
        self._seconds = seconds
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()

    @abc.abstractmethod
    def poll(self) -> None:
        """One look at the cluster, and what follows from it."""

    def _run(self) -> None:
        while not self._ended.wait(self._seconds):
            self.poll()
