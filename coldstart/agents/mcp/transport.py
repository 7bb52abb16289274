"""One JSON message a line, on stdin and stdout. No input ends the server but its end.

Requests are served in order on the main thread, where time limits work. Another thread reads ahead,
so that a ping is answered, and a cancellation or a reply seen, while a request waits or runs.
"""

from __future__ import annotations

import gc
import os
import queue
import sys
import threading
from collections.abc import Iterator
from typing import BinaryIO

from coldstart.agents.mcp import protocol
from coldstart.agents.mcp.protocol import Fault
from coldstart.agents.mcp.tools import Toolbox
from coldstart.system import fastjson

MAX_MESSAGE_BYTES = 16 << 20  # above the largest batch of notes
_READ_AHEAD = 16  # messages, which bounds the memory held
_REPLY_SECONDS = 5  # for a request of ours
_END = object()


class Server:
    def __init__(self, toolbox: Toolbox, sink: BinaryIO) -> None:
        self._session = protocol.Session(toolbox, self._send, self._ask)
        self._sink, self._writing = sink, threading.Lock()
        self._inbox: queue.Queue[object] = queue.Queue(_READ_AHEAD)
        self._unanswered: set[str | int | None] = set()  # ids
        self._cancelled: set[str | int | None] = set()
        self._asked = 0  # the id of our last request
        self._replies: queue.Queue[object] = queue.Queue()  # to it
        self._has_ended = False

    def serve(self, source: BinaryIO) -> None:
        # An index that a call leaves in a reference cycle keeps its files open, and the collector counts
        # objects, not descriptors. So it runs after each call instead, when all that the call made is young.
        gc.disable()
        threading.Thread(target=self._read, args=(source,), daemon=True).start()
        while (message := self._inbox.get()) is not _END:
            if isinstance(message, list) and message:  # a batch, which one revision requires
                self._send(list(filter(None, map(self._reply, message))))
            else:
                self._send(self._reply(message))

    def _send(self, message: object) -> None:
        if message:
            with self._writing:
                self._sink.write(fastjson.dumps(message).encode() + b"\n")
                self._sink.flush()

    def _ask(self, method: str) -> object:
        self._asked, self._replies = self._asked + 1, queue.Queue()
        if self._has_ended:
            return None
        self._send({"jsonrpc": "2.0", "id": self._asked, "method": method})
        try:
            return self._replies.get(timeout=_REPLY_SECONDS)
        except queue.Empty:
            return None

    def _reply(self, message: object) -> protocol.Message | None:
        request_id = protocol.id_in(message)

        def is_cancelled() -> bool:
            return request_id in self._cancelled

        reply = None if is_cancelled() else self._session.reply_to(message, is_cancelled)
        gc.collect(0)
        self._unanswered.discard(request_id)
        if is_cancelled():
            self._cancelled.discard(request_id)
            return None
        return reply

    def _read(self, source: BinaryIO) -> None:
        try:
            for message in _messages(source):
                if not (isinstance(message, dict) and self._takes_at_once(message)):
                    self._unanswered |= {protocol.id_in(message)} - {None}
                    self._inbox.put(message)
        except BrokenPipeError:
            pass  # the client is gone
        finally:
            self._has_ended = True
            self._replies.put(None)
            self._inbox.put(_END)

    def _takes_at_once(self, message: protocol.Message) -> bool:
        if message.get("method") == "notifications/cancelled":
            self._cancelled |= {protocol.id_in(message.get("params"), "requestId")} & self._unanswered
        elif message.get("method") == "ping":
            self._send(self._session.reply_to(message, lambda: False))
        elif not protocol.is_reply(message):
            return False
        elif protocol.id_in(message) == self._asked:
            self._replies.put(message.get("result"))
        return True


def serve_stdio(toolbox: Toolbox) -> None:
    # The streams are ours alone: a stray print or a child process gets stderr and no input.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    Server(toolbox, sink).serve(source)


def _messages(source: BinaryIO) -> Iterator[object]:
    """Each line's value, or the Fault to answer it with."""
    while line := source.readline(MAX_MESSAGE_BYTES + 1):
        if len(line) > MAX_MESSAGE_BYTES:
            while line and not line.endswith(b"\n"):
                line = source.readline(MAX_MESSAGE_BYTES)
            limit = f"a message may have {MAX_MESSAGE_BYTES >> 20} MB at most. Send it in parts."
            yield Fault(protocol.INVALID_REQUEST, limit)
        elif line.strip():
            try:
                yield fastjson.loads(line.decode().lstrip("\ufeff"))
            except ValueError as error:
                yield Fault(protocol.PARSE_ERROR, f"the line is not UTF-8 JSON: {error}")
