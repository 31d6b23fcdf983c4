"""The text of a note that still stands. Most have nothing withdrawn, and a hook then imports no more than this."""

_SIGNS = ("~~", "<!--", "<del>", "<s>", "<strike>", "]: #", "]: <>")


def live(text: str) -> str:
    """Without what is struck out or commented out."""
    if not any(sign[0] in text and sign in text for sign in _SIGNS):
        return text
    from navkg.notes.markdown.withdrawn import without_withdrawn

    return without_withdrawn(text)
