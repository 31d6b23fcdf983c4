"""A list of literal texts, such as pieces of code, read as typed. YAML takes `!important` for a tag, and so on."""

import re

from navkg.base import yamlfile

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_FLOW_ITEM = re.compile(rf"(?:{_QUOTED})(?=\s*+(?:,|$))|[^,\s][^,]*+")
_COMMENT = re.compile(r"(?<![ \t])[ \t]++#.*")
_BLOCK_TEXT = re.compile(r"[|>][-+\d]{0,2}")


def read_texts(raw: str) -> tuple[list[str] | None, bool]:
    """The texts after a key's colon, or None if it is unclear what was meant; and whether YAML reads the same."""
    texts = _texts(raw)
    try:
        value = yamlfile.read_value(raw)
    except yamlfile.YAMLError:
        value = None
    return texts, texts == (value.splitlines() if isinstance(value, str) else value)


def _texts(raw: str) -> list[str] | None:
    first, *more = (line.strip() for line in re.split(r"\r\n|\n|\r", raw.rstrip()))
    if more and _BLOCK_TEXT.fullmatch(_COMMENT.sub("", first)):
        return [line.removeprefix("- ") for line in more if line]
    lines = [line for line in (first, *more) if line and not (more and line[0] == "#")]
    flow = " ".join(line if re.search("[\"'][^#]*$", line) else _COMMENT.sub("", line) for line in lines)
    if flow[:1] == "[" and flow[-1] == "]":
        return [_text(item.strip()) for item in _FLOW_ITEM.findall(flow[1:-1].strip())]
    if more and all(re.match(r"-[ \t]", line) for line in lines):
        return [_text(line[1:].strip()) for line in lines]
    if len(lines) != 1 or re.match(r"\[|(?:null|~)$" if first else r"[-*+\[]", lines[0]):
        return None
    return [_text(lines[0])]


def _text(typed: str) -> str:
    if quoted := re.fullmatch(rf"({_QUOTED}|`[^`]++`)(?:[ \t]++#.*)?", typed):
        try:
            value = str(yamlfile.read_value(quoted[1]))
        except yamlfile.YAMLError:  # backticks, or a backslash as in "import \*"
            return quoted[1][1:-1]
        return quoted[1][1:-1] if re.search(r"[\0-\x08\n\r]", value) else value
    return _COMMENT.sub("", typed)
