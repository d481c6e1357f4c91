"""Drives headless Chromium over its DevTools pipe."""

import base64
import fcntl
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

FLAGS = """--headless --hide-scrollbars --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync --remote-debugging-pipe""".split()
KEY_CODES = {"Tab": 9, "Enter": 13, "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    """One tab. `problems` has its script errors and policy violations, and `requests` all that it asked for."""

    def __init__(self) -> None:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        if not program:
            raise (AssertionError if os.environ.get("CI") == "true" else unittest.SkipTest)("chromium is not on PATH")
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        (its_input, commands), (replies, its_output) = os.pipe(), os.pipe()

        def give_pipes() -> None:
            for target, source in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (its_input, its_output)], 3):
                os.dup2(source, target)

        flags = [*FLAGS, f"--user-data-dir={self.folder.name}/profile", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        self.process = subprocess.Popen([program, *flags], preexec_fn=give_pipes, close_fds=False,
                                        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.commands, self.replies = os.fdopen(commands, "wb"), os.fdopen(replies, "rb", buffering=0)
        self.unread, self.calls, self.loads = b"", 0, 0
        self.session: dict[str, str] = {}
        self.problems: list[Any] = []
        self.requests: list[str] = []
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1200, 900)

    def close(self) -> None:
        self.commands.close()
        self.process.terminate()
        self.process.wait()
        self.replies.close()
        self.folder.cleanup()

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            chunk = self.replies.read(1 << 20)
            if not chunk:
                raise AssertionError("chromium has ended")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        event = message.get("method")
        self.loads += event == "Page.loadEventFired"
        if event in ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"):
            self.problems.append(message["params"])
        if event == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.calls += 1
        self.commands.write(json.dumps({"id": self.calls, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.commands.flush()
        while (message := self.receive()).get("id") != self.calls:
            pass
        if "error" in message:
            raise AssertionError(f"{method}: {message['error']}")
        return message["result"]

    def open(self, html: str) -> None:
        page = Path(self.folder.name, f"{self.calls}.html")
        page.write_text(html, encoding="utf-8")
        self.problems, self.requests, self.loads = [], [], 0
        self.call("Page.navigate", url=page.as_uri())
        while not self.loads:
            self.receive()

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise AssertionError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def texts(self, selector: str) -> Any:
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")

    def press(self, *keys: str) -> None:
        for key in keys:
            fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" if key == "Enter" else "", **fields)
            self.call("Input.dispatchKeyEvent", type="keyUp", **fields)

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme: str) -> None:
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
