"""JSON-RPC and MCP for a server that has only tools, in the handshake revisions and the stateless one.

A request says by its ``_meta`` which kind it is.
"""

from __future__ import annotations

import time
from collections.abc import Callable

from coldstart import __version__
from coldstart.agents import wording
from coldstart.agents.activity.addresses import path_of
from coldstart.agents.activity.event import list_at, text_at, value_at
from coldstart.agents.mcp.tools import Toolbox
from coldstart.system.errors import explain

HANDSHAKE_REVISIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")  # newest first
STATELESS_REVISION = "2026-07-28"

PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
INTERNAL_ERROR, UNSUPPORTED_REVISION = -32603, -32022

Message = dict[str, object]  # JSON; what a client sent is checked key by key

_FIRST_WITHOUT_NULL_IDS = "2025-11-25"
_PROGRESS_SECONDS = 0.5
_META = "io.modelcontextprotocol/"
_SERVER = {"name": "coldstart", "version": __version__}
_CAPABILITIES: Message = {"tools": {}}
_CACHING = {"ttlMs": 0, "cacheScope": "private"}  # Codex drops a server whose lists lack these
# Some clients ask for these whatever the capabilities say.
_EMPTY_LISTS = {
    "resources/list": "resources", "resources/templates/list": "resourceTemplates", "prompts/list": "prompts",
}  # fmt: skip


class Fault(Exception):
    def __init__(self, code: int, message: str, data: object = None) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message, **({"data": data} if data else {})}


class Cancelled(BaseException):
    """Ends a call. Not an Exception, so that it passes the catch-alls on its way."""


def id_in(message: object, key: str = "id") -> str | int | None:
    found = message.get(key) if isinstance(message, dict) else None
    return found if type(found) in (str, int) else None


class Session:
    """``send`` writes a message; ``ask`` sends a request and returns its result, or None if none came."""

    def __init__(
        self, toolbox: Toolbox, send: Callable[[object], None], ask: Callable[[str], object]
    ) -> None:
        self._toolbox, self._send, self._ask = toolbox, send, ask
        self._revision = ""  # the last that the client used
        self._offers_roots = False
        self._roots: list[str] | None = None
        toolbox.workspace.client_roots = self._client_roots

    def reply_to(self, message: object, is_cancelled: Callable[[], bool]) -> Message | None:
        """None for a notification, and for a reply from the client."""
        request_id = id_in(message)
        if not isinstance(message, dict):
            fault = Fault(INVALID_REQUEST, "a request must be a JSON object")
            return self._refuse(message if isinstance(message, Fault) else fault)
        method = message.get("method")
        if ("id" not in message) if isinstance(method, str) else is_reply(message):
            if method == "notifications/roots/list_changed":
                self._roots = None
            return None
        try:
            if request_id is None or not isinstance(method, str) or message.get("jsonrpc") != "2.0":
                raise Fault(
                    INVALID_REQUEST, 'a request needs "jsonrpc": "2.0", a method, and a string or integer id'
                )
            result = self._result(method, _object(message, "params"), is_cancelled)
            return {"jsonrpc": "2.0", "id": request_id, "result": result}
        except Cancelled:
            return None
        except Fault as fault:
            return self._refuse(fault, request_id)
        except Exception as error:
            return self._refuse(Fault(INTERNAL_ERROR, explain(error)), request_id)

    def _refuse(self, fault: Fault, request_id: str | int | None = None) -> Message:
        reply: Message = {"jsonrpc": "2.0", "id": request_id, "error": fault.error}
        if request_id is None and self._revision >= _FIRST_WITHOUT_NULL_IDS:
            del reply["id"]
        return reply

    def _result(self, method: str, params: Message, is_cancelled: Callable[[], bool]) -> Message:
        if method == "initialize":
            asked = text_at(params, "protocolVersion")
            self._revision = asked if asked in HANDSHAKE_REVISIONS else HANDSHAKE_REVISIONS[0]
            self._offers_roots = isinstance(value_at(params, "capabilities", "roots"), dict)
            return {"protocolVersion": self._revision, "serverInfo": _SERVER, **_introduction()}
        meta = _object(params, "_meta")
        watcher = self._watcher(id_in(meta, "progressToken"), is_cancelled)
        declares = _META + "protocolVersion" in meta or _META + "clientCapabilities" in meta
        if not declares and method != "server/discover":
            return _serve(method, params, self._toolbox, watcher)
        _check_stateless(meta)
        self._revision, self._offers_roots = STATELESS_REVISION, False
        caching = {} if method in ("tools/call", "ping") else _CACHING
        envelope = {"resultType": "complete", **caching, "_meta": {_META + "serverInfo": _SERVER}}
        return {**_serve(method, params, self._toolbox, watcher), **envelope}

    def _watcher(self, token: str | int | None, is_cancelled: Callable[[], bool]) -> Callable[[str], None]:
        count, due = 0, 0.0

        def watch(line: str) -> None:
            nonlocal count, due
            if is_cancelled():
                raise Cancelled
            if token is not None and time.monotonic() >= due:
                count, due = count + 1, time.monotonic() + _PROGRESS_SECONDS
                params = {"progressToken": token, "progress": count, "message": line}
                self._send({"jsonrpc": "2.0", "method": "notifications/progress", "params": params})

        return watch

    def _client_roots(self) -> list[str]:
        if self._offers_roots and self._roots is None:
            addresses = [text_at(root, "uri") for root in list_at(self._ask("roots/list"), "roots")]
            self._roots = [path_of(address) for address in addresses if address.startswith("file://")]
        return self._roots or []


def is_reply(message: Message) -> bool:
    return "method" not in message and ("result" in message or "error" in message)


def _check_stateless(meta: Message) -> None:
    revision = meta.get(_META + "protocolVersion")
    if isinstance(revision, str) and revision != STATELESS_REVISION:
        data = {"supported": [STATELESS_REVISION], "requested": revision}
        raise Fault(UNSUPPORTED_REVISION, "unsupported protocol version", data)
    if not isinstance(revision, str) or not isinstance(meta.get(_META + "clientCapabilities"), dict):
        raise Fault(INVALID_PARAMS, f"_meta needs {_META}protocolVersion and {_META}clientCapabilities")


def _serve(method: str, params: Message, toolbox: Toolbox, watcher: Callable[[str], None]) -> Message:
    if method == "server/discover":
        return {"supportedVersions": [STATELESS_REVISION], **_introduction()}
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": toolbox.describe()}
    if method == "tools/call":
        return _call(params, toolbox, watcher)
    if method in _EMPTY_LISTS:
        return {_EMPTY_LISTS[method]: []}
    raise Fault(UNKNOWN_METHOD, f"there is no method {method[:100]}")


def _call(params: Message, toolbox: Toolbox, watcher: Callable[[str], None]) -> Message:
    name = params.get("name")
    if not isinstance(name, str) or name not in toolbox.tools:
        raise Fault(
            INVALID_PARAMS, f"there is no tool {str(name)[:100]}. The tools: {', '.join(toolbox.tools)}"
        )
    text, failed = toolbox.call(name, _object(params, "arguments"), watcher)
    # Text only: given structured content as well, clients show the model nothing else.
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def _introduction() -> Message:
    return {"capabilities": _CAPABILITIES, "instructions": wording.load("server.md")}


def _object(holder: Message, key: str) -> Message:
    value = holder.get(key)
    if value is not None and not isinstance(value, dict):
        raise Fault(INVALID_PARAMS, f"{key} must be an object")
    return value or {}
