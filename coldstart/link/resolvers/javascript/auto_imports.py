"""What Nuxt and the unplugin packages put in sight of a project's files without an import."""

from __future__ import annotations

from coldstart.link.paths import closest, folder_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.world import World

_COMPONENTS, _PLAIN_COMPONENTS, _EXPORTS = "nuxt component", "vue component", "nuxt export"
_NUXT_CONFIGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")
_MODES = (".client", ".server", ".global")


def filing(path: str, facts: Facts) -> Iterator[tuple[str, str]]:
    *folders, name = path.split("/")
    if name.endswith(".vue") and "components" in folders:
        stem = name[: -len(".vue")]
        stem = stem.rpartition(".")[0] if stem.endswith(_MODES) else stem
        inner = [it for it in folders[folders.index("components") + 1 :] if it != "global"]
        own = _words(inner.pop() if stem == "index" and inner else stem)
        prefix = [word for folder in inner for word in _words(folder)]
        # `base/BaseButton.vue` is `BaseButton`, and `base/Button.vue` is too.
        kept = next(at for at in range(len(prefix) + 1) if own[: len(prefix) - at] == prefix[at:])
        yield _COMPONENTS, "".join(prefix[:kept] + own)
        yield _PLAIN_COMPONENTS, "".join(own)
    elif folders[-1:] in (["composables"], ["utils"]):
        yield from ((_EXPORTS, it.name) for it in facts.symbols if it.exported and "." not in it.name)


def find(world: World, path: str, name: str) -> tuple[str, str] | None:
    """The file, and the name that it exports."""
    exporters = world.filed(_EXPORTS, name)
    is_tag = name[0].isupper() and path.endswith(".vue")
    if not exporters and not is_tag:
        return None
    folder = folder_of(path)
    config = next(filter(None, (world.nearest(folder, it) for it in _NUXT_CONFIGS)), None)
    package = config or world.nearest(folder, "package.json") or ""
    components: list[str] = []
    if is_tag and config:
        components = world.filed(_COMPONENTS, name) or world.filed(_COMPONENTS, name.removeprefix("Lazy"))
    if is_tag and (config or world.entry(package, "dependencies", "unplugin-vue-components") is not None):
        components = components or world.filed(_PLAIN_COMPONENTS, name)
    root = package[: package.rfind("/") + 1]
    is_server = path.startswith(root + "server/")
    exporters = [it for it in exporters if config and it.startswith(root + "server/") == is_server]
    for files, exported in ((components, "default"), (exporters, name)):
        if found := closest(path, (file for file in files if file.startswith(root))):
            return found, exported
    return None


def _words(name: str) -> list[str]:
    spaced = "".join(" " + it if it.isupper() else it if it.isalnum() else " " for it in name)
    return [word[0].upper() + word[1:] for word in spaced.split()]
