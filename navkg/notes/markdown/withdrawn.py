"""Text that its authors struck out or commented out. It stays in the file, and is no knowledge."""

import re

from navkg.notes.markdown import fenced_lines

# Each branch starts with a plain character, to which `re` can then skip.
_MARK = re.compile(r"\0|\\.|``*+|<!--|~(?<!~~)~(?![~\s])|<(?i:del|s|strike)>|\[(?<!.\[)(?i://|comment)\]: *(?:#|<>)")
_CUT = "\x01"
_BULLET = r"[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]++(?:\[.\] )?)?"
# All that is left of a line is its markup, or a remark on why it went.
_HUSK = re.compile(rf"{_BULLET}[*_ ]*+{_CUT}[\W_]*?(?:\([^()]*+\)[\W_]*+)?")
_STRUCK_HEADING = re.compile(r"(#{2,6})[ \t]++[*_]*+~~[^~]++~~[*_ \t]*+(?:\([^()]*+\)[ \t]*+)?")
_MAX_SPAN = 2_000


def without_withdrawn(text: str) -> str:
    """Code keeps both kinds of mark, and every line keeps its number. A struck-out heading takes its section along."""
    lines = text.split("\n")
    fenced = fenced_lines(lines)
    prose = "\n".join("\0" + " " * (len(line) - 1) if at in fenced and line else line for at, line in enumerate(lines))
    kept, done = [], 0
    for start, end in _spans(prose):
        kept += [text[done:start], _CUT + f"\n{_CUT}" * text.count("\n", start, end)]
        done = end
    left, depth = "".join([*kept, text[done:]]).split("\n"), 0
    for at, line in enumerate(left):
        if at not in fenced and (heading := re.match(r"#{1,6}(?= )", line)) and not 0 < depth < heading.end():
            depth = heading.end() if _STRUCK_HEADING.fullmatch(lines[at]) else 0
        if depth or (_CUT in line and _HUSK.fullmatch(line)):
            left[at] = ""
        elif _CUT in line:
            left[at] = re.sub(f"(?:^|(?<= )){_CUT} ", "", line).replace(_CUT, "").rstrip()
    return "\n".join(left)


def _spans(prose: str) -> list[tuple[int, int]]:
    """A mark that is never closed is only text."""
    spans, at, last_comment = [], 0, prose.rfind("-->")
    while mark := _MARK.search(prose, at):
        at, sign = mark.end(), mark[0].lower()
        if sign == "<!--":
            end = prose.find("-->", at) + 3 if at <= last_comment else 0
        elif sign[0] in "\0\\":
            continue
        else:
            near = prose[at : at + _MAX_SPAN]
            if sign[0] == "[":
                end = at + len(near.partition("\n")[0])
            else:
                closing = f"</{sign[1:]}" if sign[0] == "<" else sign
                within = near.lower() if sign[0] == "<" else re.split(r"\n[ \t]*+(?:\n|[-*+#] )", near, maxsplit=1)[0]
                end = at + found + len(closing) if (found := within.find(closing)) >= 0 else 0
                end = 0 if end and sign == "~~" and prose[end - 3].isspace() else end
        if end and sign[0] != "`":
            spans.append((mark.start(), end))
        at = end or at
    return spans
