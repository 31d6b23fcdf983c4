"""Anchors from before navkg read their file's language. Their fingerprint is of the whole file's bytes."""

from itertools import chain

from navkg.anchors.following.past import Past
from navkg.model import Anchor
from navkg.symbols.grammars import was_read_as_bytes


def respelled(past: Past, anchor: Anchor) -> str | None:
    """The fingerprint that today's navkg gives the version that was pinned. None if no version has those bytes."""
    if not was_read_as_bytes(anchor.path, past.tree.read(anchor.path) or b""):
        return anchor.fingerprint
    committed = (tree for _, tree, _ in past.versions(past.tree.head, anchor.path))
    same = (tree for tree in chain([past.tree], committed) if tree.of_bytes(anchor.path) == anchor.fingerprint)
    return next((tree.fingerprint(anchor.path, None) for tree in same), None)
