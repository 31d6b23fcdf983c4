"""Project memory for coding agents and the people who work with them.

The public API is the names exported here and by `navkg.install`, and what they return. All else is internal.
"""

from navkg.base.shipped import __version__ as __version__

# Nothing more is loaded before `main` has turned the garbage collector down.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from navkg.api.view import export_graph, view_html
    from navkg.base.errors import GitError, InvalidInputError, NavkgError, NotFoundError, SecretError
    from navkg.kb import KnowledgeBase
    from navkg.model import Anchor, Hit, Link, Note

__all__ = [
    "Anchor",
    "GitError",
    "Hit",
    "InvalidInputError",
    "KnowledgeBase",
    "Link",
    "NavkgError",
    "NotFoundError",
    "Note",
    "SecretError",
    "export_graph",
    "view_html",
]
_LOADED_ON_USE = {"KnowledgeBase": "navkg.kb", "export_graph": "navkg.api.view", "view_html": "navkg.api.view"}
_LOADED_ON_USE |= dict.fromkeys(("Anchor", "Hit", "Link", "Note"), "navkg.model")
_LOADED_ON_USE |= {name: "navkg.base.errors" for name in __all__ if name.endswith("Error")}


def __getattr__(name: str) -> object:
    # Loaded on use, so that importing one module doesn't import them all.
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'navkg' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_LOADED_ON_USE[name]), name)
