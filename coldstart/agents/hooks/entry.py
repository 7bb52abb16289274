"""``coldstart hook <client>``: one payload in, at most one answer out, and always exit status 0."""

from __future__ import annotations

import os
import time

from coldstart.agents.activity.event import BEFORE_TOOL
from coldstart.agents.hosts import registry
from coldstart.agents.hosts.host import Host
from coldstart.system import fastjson, portable
from coldstart.text.decode import decode

MAX_INPUT_BYTES = 32 << 20  # a payload can hold a whole file twice; a larger one is ignored
TIME_LIMIT_SECONDS = 5  # for everything, the wait for input included
ERROR_LOG = "hook-errors.log"  # in the state folder "logs"
_ERROR_LOG_BYTES = 64 << 10
_CHUNK_BYTES = 1 << 20
_USAGE = b"coldstart: `hook <client>` is run by a client, with an event on stdin. See `coldstart init`.\n"


def run_hook(words: list[str]) -> int:
    place = {"client": "".join(words[:1])}  # as much as is known of where a failure happens
    try:
        if not words or words[0] not in registry.NAMES or os.isatty(0):
            os.write(2, _USAGE)
        else:
            answer = portable.within(TIME_LIMIT_SECONDS, lambda: _answer(registry.load(words[0]), place))
            if answer:
                print(fastjson.dumps(answer), flush=True)
    except (Exception, portable.OutOfTime) as error:
        _log(error, place)
    return 0


def _answer(host: Host, place: dict[str, str]) -> dict[str, object] | None:
    payload = _read_payload()
    event = host.parse(payload) if isinstance(payload, dict) else None
    if event is None or (event.kind == BEFORE_TOOL and not event.lone_find):
        return None
    place.update(event=event.name, folder=event.folder)
    from coldstart.agents.hooks.respond import respond

    text = respond(event)
    return host.reply(event, text) if text else None


def _read_payload() -> object:
    content = bytearray()
    while chunk := os.read(0, _CHUNK_BYTES):
        content += chunk
        if len(content) > MAX_INPUT_BYTES:
            raise ValueError(f"the payload is over {MAX_INPUT_BYTES >> 20} MB")
        if chunk.rstrip().endswith(b"}"):  # perhaps all of it, from a client that leaves the pipe open
            try:
                return _parse(content)
            except ValueError:
                pass
    return _parse(content) if content.strip() else None


def _parse(content: bytearray) -> object:
    return fastjson.loads(decode(bytes(content)) or "")


def _log(error: BaseException, place: dict[str, str]) -> None:
    try:
        from coldstart.system import files, state

        where = fastjson.dumps({**place, "folder": place.get("folder") or os.getcwd(), "time": time.time()})
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        line = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {cause}\t{where}"
        if os.environ.get("COLDSTART_DEBUG"):
            import traceback

            line += "\n" + "".join(traceback.format_tb(error.__traceback__))
        files.append_capped(os.path.join(state.writable("logs"), ERROR_LOG), line, _ERROR_LOG_BYTES)
    except Exception:
        pass  # there is nowhere left to tell
