"""Notes' text where a machine is reading too: in a CI log, a commit message or a pull request."""

import json
import re

from navkg.sanitize import strip_invisible

_SKIPS_CI = r"(?i)\[([^\[\]]{0,30}(?:skip|\bci\b|no[ _-]?ci)[^\[\]]{0,30})\]"
_CLOSES = r"(?i)\b((?:clos|fix|resolv|implement)[a-z]{0,3}:? (?:issues? )?)(https?://\S+|[a-z]{1,20}-\d+)"
# What a forge turns into a notification, a reference or a link.
_LIVE = r"((?:@\w[\w/-]*|#\d+|\bGH-\d+|(?:https?://[\w-]{1,63}\.|\bwww\.)[\w./%?=#:~+@-]*)+)"


def for_terminal(text: str) -> str:
    """With no control characters, and nothing that a CI runner takes for a command."""
    text = strip_invisible(text)
    if "::" in text:
        text = re.sub(r"(?m)^([^\S\n]*+)(?=::[\w-]++(?: .*)?::)", r"\1\\", text)
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def json_for_terminal(document: str) -> str:
    """The same JSON value, with escapes for what a terminal, a CI runner or a reader of lines would act on."""
    if not document.isascii() or "\x7f" in document:
        hidden = (one for one in set(document) if not strip_invisible(one) or "\ud800" <= one <= "\udfff")
        if escapes := {ord(one): json.dumps(one)[1:-1] for one in hidden}:
            document = document.translate(escapes)
    return document.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")


def one_line(text: str) -> str:
    """A file's name may hold a line break."""
    return text.replace("\n", "\\n").replace("\r", "\\r")


def for_commit(text: str) -> str:
    """One line that skips no build, closes no issue and notifies nobody."""
    text = " ".join(strip_invisible(text).split())
    text = re.sub(r"(?i)(?<!\*)\*++(NO_CI)\*+", r"\1", text)
    text = re.sub(r"(?i)(skip-checks|request-checks):", r"\1", text)
    if re.search(_SKIPS_CI, text):
        text = text.replace("[", "(").replace("]", ")")
    return re.sub(r"(?:#|(?<!\w)@)(?=\w)", r"\g<0> ", re.sub(_CLOSES, r"\1(\2)", text))


def for_markdown(text: str) -> str:
    """Markdown that reads as `text`: no link, image, tag, emphasis, mention or reference."""
    parts = re.split(_LIVE, " ".join(strip_invisible(text).split()), flags=re.IGNORECASE)
    return "".join(f"`{part}`" if at % 2 else _escaped(part) for at, part in enumerate(parts))


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*\[\]|~$]|^[#+-]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
