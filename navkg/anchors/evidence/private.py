"""Evidence from a file whose text may not be copied: an earlier release took it, or the file was public then."""

from collections.abc import Sequence

from navkg.git.publishing import kept_private
from navkg.model import Entry


def private_evidence(root: str, notes: Sequence[Entry]) -> dict[str, str]:
    """Such files, each with the reason."""
    return kept_private(
        root, {anchor.path for note in notes for anchor in note.anchors if anchor.evidence or anchor.removed}
    )


def without_private_evidence(root: str, notes: Sequence[Entry]) -> list[Entry]:
    private = private_evidence(root, notes)

    def cleaned(note: Entry) -> Entry:
        anchors = (
            one.replace(evidence=(), copies=(), removed=()) if one.path in private else one for one in note.anchors
        )
        return note.replace(anchors=tuple(anchors))

    return [cleaned(note) if private and note.anchors else note for note in notes]
