"""Terraform: a folder is a module, and each of its files sees the blocks of the others.

A name such as `data.aws_ami.base` is followed word by word. Until it is complete it is a PACKAGE: the
folder, and the words so far.
"""

from __future__ import annotations

from coldstart.link.paths import folder_of, join
from coldstart.link.resolvers.base import Resolver
from coldstart.link.values import PACKAGE, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding

_BLOCKS = "terraform:"


class TerraformResolver(Resolver):
    ambient_reason = "same module"

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        return [(_BLOCKS + folder_of(path), symbol.name) for symbol in facts.symbols]

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        return [
            file
            for file in self.world.in_folder(join(folder_of(path), binding.module))
            if file.endswith(".tf")
        ]

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        return Value(PACKAGE, folder_of(path), name)

    def extension(self, path: str, scope: str, receiver: Value, name: str, count: int) -> Value | None:
        """Not `package_member`, whose finds count as written imports."""
        folder, written = receiver.place, receiver.name
        name = f"{written}.{name}"
        for file in self.world.filed(_BLOCKS + folder, name):
            return self.refs.defined(file, name, count)
        return Value(PACKAGE, folder, name)


RESOLVER = TerraformResolver
