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

from tests.pages.browser import PATIENCE_SECONDS, Browser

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
_MOUSE_EVENTS = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased", "wheel": "mouseWheel"}
_KEY_CODES = {
    "Enter": 13,
    "Escape": 27,
    "Tab": 9,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}


class Chromium(Browser):
    def __init__(self):
        self._profile = tempfile.mkdtemp(prefix="coldstart-chromium-")
        flags = _FLAGS + [f"--user-data-dir={self._profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        self._process = subprocess.Popen(
            [sys.executable, "-c", _MOVE_PIPE, PROGRAM, *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0,
            env={**os.environ, "HOME": self._profile}, start_new_session=True,
        )  # fmt: skip
        self._unread, self._sent, self._session, self._is_pressed = b"", 0, None, False
        self.errors, self.requests, self._loaded = [], [], []
        try:
            tab = self.send("Target.createTarget", url="about:blank")["targetId"]
            self._session = self.send("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]
            for domain in ("Page", "Runtime", "Log", "Network"):
                self.send(domain + ".enable")
            self.send("Page.setLifecycleEventsEnabled", enabled=True)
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
            self._record(reply)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            is_ready = select.select([self._process.stdout], [], [], PATIENCE_SECONDS)[0]
            chunk = self._process.stdout.read(1 << 20) if is_ready else b""
            if not chunk:
                raise RuntimeError("Chromium does not answer")
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def _record(self, message):
        event, details = message.get("method"), message.get("params")
        if event == "Page.lifecycleEvent" and details["name"] == "load":
            self._loaded.append(details["loaderId"])
        elif event == "Network.requestWillBeSent":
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

    def visit(self, url):
        document = self.send("Page.navigate", url=url)["loaderId"]
        while document not in self._loaded:
            self._record(self._receive())

    def refresh(self):
        before = len(self._loaded)
        self.send("Page.reload")
        while len(self._loaded) == before:
            self._record(self._receive())

    def run(self, script):
        reply = self.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def mouse(self, action, x, y):
        """``down``, ``move`` or ``up``, of the left button; or ``wheel``, away from the user."""
        self._is_pressed = action == "down" or (self._is_pressed and action != "up")
        button = {"button": "left", "clickCount": 1} if self._is_pressed or action == "up" else {}
        wheel = {"deltaX": 0, "deltaY": -300} if action == "wheel" else {}
        self.send("Input.dispatchMouseEvent", type=_MOUSE_EVENTS[action], x=x, y=y, **button, **wheel)

    def key(self, key):
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        code = _KEY_CODES.get(key, 0)
        self.send("Input.dispatchKeyEvent", type="keyDown", key=key, text=text, windowsVirtualKeyCode=code)
        self.send("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def type(self, text):
        self.send("Input.insertText", text=text)
        self.settle()

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])
