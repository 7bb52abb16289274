"""JSON-RPC and MCP for a server that has only tools, in the handshake revisions and the stateless one.

A request says by its ``_meta`` which kind it is, so the server keeps no state for either.
"""

from __future__ import annotations

from coldstart import __version__
from coldstart.agents import wording
from coldstart.agents.mcp.tools import Toolbox
from coldstart.system.errors import explain

HANDSHAKE_REVISIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")  # newest first
STATELESS_REVISION = "2026-07-28"

PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
INTERNAL_ERROR, UNSUPPORTED_REVISION = -32603, -32022

Message = dict[str, object]  # JSON; what a client sent is checked key by key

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

    def reply(self, request_id: str | int | None = None) -> Message:
        return {"jsonrpc": "2.0", "id": request_id, "error": self.error}


def id_in(message: object, key: str = "id") -> str | int | None:
    found = message.get(key) if isinstance(message, dict) else None
    return found if type(found) in (str, int) else None


def reply_to(message: object, toolbox: Toolbox) -> Message | None:
    """None for a notification, and for a reply from the client."""
    request_id = id_in(message)
    if not isinstance(message, dict):
        return Fault(INVALID_REQUEST, "a request must be a JSON object").reply()
    method = message.get("method")
    if ("id" not in message) if isinstance(method, str) else ("result" in message or "error" in message):
        return None
    try:
        if request_id is None or not isinstance(method, str) or message.get("jsonrpc") != "2.0":
            raise Fault(
                INVALID_REQUEST, 'a request needs "jsonrpc": "2.0", a method, and a string or integer id'
            )
        return {
            "jsonrpc": "2.0",
            "id": request_id,
            "result": _result(method, _object(message, "params"), toolbox),
        }
    except Fault as fault:
        return fault.reply(request_id)
    except Exception as error:
        return Fault(INTERNAL_ERROR, explain(error)).reply(request_id)


def _result(method: str, params: Message, toolbox: Toolbox) -> Message:
    if method == "initialize":
        asked = params.get("protocolVersion")
        revision = asked if asked in HANDSHAKE_REVISIONS else HANDSHAKE_REVISIONS[0]
        return {"protocolVersion": revision, "serverInfo": _SERVER, **_introduction()}
    meta = _object(params, "_meta")
    declares = _META + "protocolVersion" in meta or _META + "clientCapabilities" in meta
    if not declares and method != "server/discover":
        return _serve(method, params, toolbox)
    _check_stateless(meta)
    caching = {} if method in ("tools/call", "ping") else _CACHING
    envelope = {"resultType": "complete", **caching, "_meta": {_META + "serverInfo": _SERVER}}
    return {**_serve(method, params, toolbox), **envelope}


def _check_stateless(meta: Message) -> None:
    revision = meta.get(_META + "protocolVersion")
    if isinstance(revision, str) and revision != STATELESS_REVISION:
        data = {"supported": [STATELESS_REVISION], "requested": revision}
        raise Fault(UNSUPPORTED_REVISION, "unsupported protocol version", data)
    if not isinstance(revision, str) or not isinstance(meta.get(_META + "clientCapabilities"), dict):
        raise Fault(INVALID_PARAMS, f"_meta needs {_META}protocolVersion and {_META}clientCapabilities")


def _serve(method: str, params: Message, toolbox: Toolbox) -> Message:
    if method == "server/discover":
        return {"supportedVersions": [STATELESS_REVISION], **_introduction()}
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": toolbox.describe()}
    if method == "tools/call":
        return _call(params, toolbox)
    if method in _EMPTY_LISTS:
        return {_EMPTY_LISTS[method]: []}
    raise Fault(UNKNOWN_METHOD, f"there is no method {method[:100]}")


def _call(params: Message, toolbox: Toolbox) -> Message:
    name = params.get("name")
    if not isinstance(name, str) or name not in toolbox.tools:
        raise Fault(
            INVALID_PARAMS, f"there is no tool {str(name)[:100]}. The tools: {', '.join(toolbox.tools)}"
        )
    text, failed = toolbox.call(name, _object(params, "arguments"))
    # Text only: given structured content as well, clients show the model nothing else.
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def _introduction() -> Message:
    return {"capabilities": _CAPABILITIES, "instructions": wording.load("server.md")}


def _object(holder: Message, key: str) -> Message:
    value = holder.get(key)
    if value is not None and not isinstance(value, dict):
        raise Fault(INVALID_PARAMS, f"{key} must be an object")
    return value or {}
