"""Drives a headless Chromium through its DevTools pipe: messages are JSON, each ended by a NUL."""

import base64
import json
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = (
    os.environ.get("COLDSTART_TEST_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
AVAILABLE = bool(PROGRAM) and os.name == "posix"

_FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
]  # fmt: skip
# Chromium wants the pipe as descriptors 3 and 4, and Popen can place only 0, 1 and 2.
_MOVE_PIPE = (
    "import os, sys; os.dup2(0, 3); os.dup2(1, 4); os.dup2(os.open(os.devnull, os.O_RDONLY), 0); "
    "os.dup2(2, 1); os.execv(sys.argv[1], sys.argv[1:])"
)
_PATIENCE_SECONDS = 60
_KEY_CODES = {
    "Enter": 13,
    "Escape": 27,
    "Tab": 9,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}


class Chromium:
    """One browser with one tab. ``errors`` and ``requests`` are those since the last ``open``."""

    def __init__(self):
        self._profile = tempfile.mkdtemp(prefix="coldstart-chromium-")
        flags = _FLAGS + [f"--user-data-dir={self._profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        self._process = subprocess.Popen(
            [sys.executable, "-c", _MOVE_PIPE, PROGRAM, *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0,
            env={**os.environ, "HOME": self._profile}, start_new_session=True,
        )  # fmt: skip
        self._unread, self._sent, self._session = b"", 0, None
        self.errors, self.requests = [], []
        try:
            tab = self.send("Target.createTarget", url="about:blank")["targetId"]
            self._session = self.send("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]
            for domain in ("Page", "Runtime", "Log", "Network"):
                self.send(domain + ".enable")
            self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        except BaseException:
            self.close()
            raise

    def close(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        shutil.rmtree(self._profile, ignore_errors=True)

    def send(self, method, **params):
        self._sent += 1
        session = {"sessionId": self._session} if self._session else {}
        message = {"id": self._sent, "method": method, "params": params, **session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._sent:
            self._record(reply.get("method"), reply.get("params"))
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            is_ready = select.select([self._process.stdout], [], [], _PATIENCE_SECONDS)[0]
            chunk = self._process.stdout.read(1 << 20) if is_ready else b""
            if not chunk:
                raise RuntimeError("Chromium does not answer")
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def _record(self, event, details):
        if event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled"):
            self.errors.append(json.dumps(details))
        elif event == "Log.entryAdded" and details["entry"]["level"] in ("error", "warning"):
            self.errors.append(details["entry"]["text"])

    def look(self, width=1440, height=900, theme="light", motion="reduce", scale=1):
        """Set the window's size and the system's preferences."""
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=scale,
            mobile=False,
        )
        wishes = {"prefers-color-scheme": theme, "prefers-reduced-motion": motion}
        self.send("Emulation.setEmulatedMedia", features=[{"name": k, "value": v} for k, v in wishes.items()])

    def open(self, path, fragment=""):
        self.send("Page.navigate", url="about:blank")
        self.wait_for("location.href === 'about:blank'")
        self.errors, self.requests = [], []
        self.send("Page.navigate", url=Path(path).as_uri() + fragment)
        self.wait_for("document.body?.dataset.ready === ''")
        self.settle()

    def run(self, script):
        reply = self.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def wait_for(self, condition):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.run(f"Boolean({condition})"):
            if self.errors or time.monotonic() > deadline:
                raise AssertionError(f"never true: {condition} {self.errors}")
            time.sleep(0.02)

    def settle(self):
        """Let pending events run, and the frame that they ask for be drawn."""
        self.run(
            "new Promise((done) => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(done))))"
        )

    def texts(self, selector):
        """The text of each visible element that matches."""
        return self.run(f"{_visible(selector)}.map((node) => node.textContent.replaceAll('\\u00a0', ' '))")

    def middle(self, selector, text=""):
        """The middle of the first visible element that matches and has the text, scrolled into view."""
        return self.run(f"""{{
            const node = {_visible(selector)}.find((node) => node.textContent.includes({json.dumps(text)}));
            node.scrollIntoView({{block: "nearest"}});
            const box = node.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2];
        }}""")

    def mouse(self, action, x, y, **more):
        self.send("Input.dispatchMouseEvent", type=action, x=x, y=y, **more)

    def click(self, selector, text=""):
        self.click_at(*self.middle(selector, text))

    def click_at(self, x, y):
        for action in ("mousePressed", "mouseReleased"):
            self.mouse(action, x, y, button="left", clickCount=1)
        self.settle()

    def press(self, *keys):
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            code = _KEY_CODES.get(key, 0)
            self.send(
                "Input.dispatchKeyEvent", type="keyDown", key=key, text=text, windowsVirtualKeyCode=code
            )
            self.send("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)
            self.settle()

    def type(self, text):
        self.send("Input.insertText", text=text)
        self.settle()

    def travel(self, steps):
        """Go back (-1) or forward (1) in the history."""
        self.run(
            f"new Promise((done) => {{ addEventListener('hashchange', () => done()); history.go({steps}); }})"
        )
        self.settle()

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])


def _visible(selector):
    return f"[...document.querySelectorAll({json.dumps(selector)})].filter((node) => node.checkVisibility())"
