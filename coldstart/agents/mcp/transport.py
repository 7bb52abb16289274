"""One JSON message a line, on stdin and stdout. No input ends the server but its end.

Requests are served in order on the main thread, where time limits work. Another thread reads ahead,
so that a cancellation is seen while a request is still waiting or running.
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
_END = object()


class Server:
    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self._inbox: queue.Queue[object] = queue.Queue(_READ_AHEAD)
        self._unanswered: set[str | int | None] = set()  # ids
        self._cancelled: set[str | int | None] = set()

    def serve(self, source: BinaryIO, sink: BinaryIO) -> None:
        # An index that a call leaves in a reference cycle keeps its files open, and the collector counts
        # objects, not descriptors. So it runs after each call instead, when all that the call made is young.
        gc.disable()
        threading.Thread(target=self._read, args=(source,), daemon=True).start()
        while (message := self._inbox.get()) is not _END:
            reply: object
            if isinstance(message, list) and message:  # a batch, which one revision requires
                reply = list(filter(None, map(self._reply, message)))
            else:
                reply = self._reply(message)
            if reply:
                sink.write(fastjson.dumps(reply).encode() + b"\n")
                sink.flush()

    def _reply(self, message: object) -> protocol.Message | None:
        if isinstance(message, Fault):
            return message.reply()
        request_id = protocol.id_in(message)
        reply = None if request_id in self._cancelled else protocol.reply_to(message, self._toolbox)
        gc.collect(0)
        self._unanswered.discard(request_id)
        if request_id in self._cancelled:
            self._cancelled.discard(request_id)
            return None
        return reply

    def _read(self, source: BinaryIO) -> None:
        try:
            for message in _messages(source):
                if isinstance(message, dict) and message.get("method") == "notifications/cancelled":
                    self._cancelled |= {protocol.id_in(message.get("params"), "requestId")} & self._unanswered
                elif protocol.id_in(message) is not None:
                    self._unanswered.add(protocol.id_in(message))
                self._inbox.put(message)
        finally:
            self._inbox.put(_END)


def serve_stdio(toolbox: Toolbox) -> None:
    # The streams are ours alone: a stray print or a child process gets stderr and no input.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    Server(toolbox).serve(source, sink)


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
