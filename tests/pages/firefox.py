"""Drives a headless Firefox by WebDriver BiDi: JSON messages over a WebSocket on a port that Firefox picks."""

import base64
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

from tests.pages.browser import PATIENCE_SECONDS, Browser

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")

_PREFERENCES = {"ui.prefersReducedMotion": 1, "network.dns.disabled": True, "network.proxy.type": 0}
_KEYS = {
    "Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "ArrowLeft": "\ue012", "ArrowUp": "\ue013",
    "ArrowRight": "\ue014", "ArrowDown": "\ue015",
}  # fmt: skip
_MASK = b"mask"
_UPGRADE = (
    "GET /session HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


class Firefox(Browser):
    def __init__(self):
        self._profile = Path(tempfile.mkdtemp(prefix="coldstart-firefox-"))
        settings = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _PREFERENCES.items())
        (self._profile / "user.js").write_text("".join(settings))
        self._process = subprocess.Popen(
            [PROGRAM, "--headless", "--no-remote", "--profile", self._profile, "--remote-debugging-port=0"],
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            env={**os.environ, "HOME": str(self._profile)}, start_new_session=True,
        )  # fmt: skip
        self._sent, self._stream = 0, None
        self.errors, self.requests = [], []
        try:
            self._connect()
            self.send("session.new", capabilities={})
            self._tab = self.send("browsingContext.create", type="tab")["context"]
            events = ["log.entryAdded", "network.beforeRequestSent"]
            self.send("session.subscribe", events=events, contexts=[self._tab])
        except BaseException:
            self.close()
            raise

    def _connect(self):
        notice, deadline = self._profile / "WebDriverBiDiServer.json", time.monotonic() + PATIENCE_SECONDS
        while not (notice.exists() and notice.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.1)
        port = json.loads(notice.read_text())["ws_port"]
        with socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS) as connection:
            self._stream = connection.makefile("rwb")
        self._write(_UPGRADE.format(port).encode())
        while self._stream.readline().strip():
            pass

    def close(self):
        if self._stream:
            self._stream.close()
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        shutil.rmtree(self._profile, ignore_errors=True)

    def _write(self, content):
        self._stream.write(content)
        self._stream.flush()

    def send(self, method, **params):
        self._sent += 1
        message = json.dumps({"id": self._sent, "method": method, "params": params}).encode().ljust(126)
        # One text frame, padded so that its size takes one of two forms.
        size = (
            struct.pack(">BH", 0xFE, len(message))
            if len(message) < 1 << 16
            else struct.pack(">BQ", 0xFF, len(message))
        )
        self._write(b"\x81" + size + _MASK + bytes(byte ^ _MASK[at % 4] for at, byte in enumerate(message)))
        while (reply := self._receive()).get("id") != self._sent:
            if reply["method"] == "log.entryAdded":
                self.errors.append(reply["params"]["text"])
            elif not reply["params"]["request"]["url"].startswith("data:"):  # the icons of its own controls
                self.requests.append(reply["params"]["request"]["url"])
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['message']}")
        return reply["result"]

    def _receive(self):
        size = self._stream.read(2)[1]
        if size > 125:
            size = int.from_bytes(self._stream.read(2 if size == 126 else 8), "big")
        return json.loads(self._stream.read(size))

    def look(self, width=1440, height=900):
        self.send(
            "browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": height}
        )

    def visit(self, url):
        self.send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def refresh(self):
        self.send("browsingContext.reload", context=self._tab, wait="complete")

    def run(self, script):
        reply = self.send(
            "script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{script}: {reply['exceptionDetails']['text']}")
        return _plain(reply["result"])

    def _act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self._tab, actions=[source])

    def mouse(self, action, x, y):
        place = {"x": round(x), "y": round(y)}
        if action == "wheel":
            self._act("wheel", {"type": "scroll", "deltaX": 0, "deltaY": -300, **place})
        else:
            button = [] if action == "move" else [{"type": "pointer" + action.title(), "button": 0}]
            self._act("pointer", {"type": "pointerMove", **place}, *button)

    def key(self, key):
        self._act("key", *({"type": event, "value": _KEYS.get(key, key)} for event in ("keyDown", "keyUp")))

    def type(self, text):
        for letter in text:
            self.key(letter)
        self.settle()

    def screenshot(self):
        return base64.b64decode(self.send("browsingContext.captureScreenshot", context=self._tab)["data"])


def _plain(remote):
    return list(map(_plain, remote["value"])) if remote["type"] == "array" else remote.get("value")
