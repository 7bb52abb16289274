"""Opening the notebook. Every query does, so without one it loads none of the code that reads notes."""

from __future__ import annotations

from coldstart.notebook.store import checkout, layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.read.notebook import Notebook


def open_notebook(root: str, thorough: bool = False) -> Notebook | None:
    """``root`` is a real path. ``thorough`` is for commands about the notebook itself: see ``catalog``."""
    checkout.share_privately(root)
    if not layout.exists(root):
        return None
    from coldstart.notebook.read.notebook import Notebook

    return Notebook(root, thorough)
