"""Note headers, read as typed. They look like YAML, but people's headers often aren't, so each key reads alone."""

import re

from navkg.base import limits
from navkg.base.hints import Any
from navkg.base.record import Record
from navkg.base.text import one_line, readable, with_plain_markup
from navkg.model import Problem

# Prose, where ` #` and `[` are part of the sentence.
PROSE_KEYS = frozenset({"summary", "title", "description", "name", "label", "reason", "rationale"})
FORBID = "forbid"  # pieces of code, which are full of YAML's signs
FORBID_COMMAND, BEFORE_COMMAND = COMMAND_KEYS = ("forbid_command", "before_command")  # as are commands

_EOL = r"(?:\r\n|\n|\r|\Z)"
# Blank lines, or the quoted banner that Navigator users put on a retired note, may come first.
_OPENING = re.compile(r"(?:[ \t]*+(?:>[^\r\n]*+)?(?:\r\n|\n|\r))*+---[ \t]*(?:\r\n|\n|\r)")
_CLOSING = re.compile(rf"(?<=[\r\n])(?:---|\.\.\.)[ \t]*{_EOL}")
_TOML_OPENING = re.compile(r"\s*+\+\+\+[ \t]*(?:\r\n|\n)")
_TOML_CLOSING = rf"(?<=\n)\+\+\+[ \t]*{_EOL}"
_WIKILINK = r"\[\[[^\[\]]++\]\]"
_LINE = re.compile(rf"([^\r\n]*){_EOL}")
_KEY = re.compile(r"""(["']?)(\w[\w .-]{0,80}?)\1[ \t]*:(?=\s|\Z|(?<=[a-z]:)[^/\d:])[ \t]*""")
_SIMPLE_TEXT = re.compile(r"(?!null)(\w[\w./+-]*+(?:[ :][\w./+-]++)*+)\r?\n")
_SIMPLE_LIST = re.compile(r"\[([\w ,./+-]*)\]")
_SIMPLE_QUOTED = re.compile(r""""([^"\\]*)"|'([^']*)'""")
_WINDOWS_PATH = r'"(?>[^"]*?\b[A-Za-z]:\\[^\\"])[^"]*"'
COMMENT = re.compile(r"(?<![ \t])[ \t]++#.*")


class Field:
    """One top-level key. Its lines are text[start:end]; its value starts at `value_start`."""

    def __init__(self, key: str, start: int, value_start: int, end: int, line: int) -> None:
        self.key, self.start, self.value_start, self.end, self.line = key, start, value_start, end, line


class Header(Record):
    """`values` has lower-case keys and only text, lists and mappings. The keys' lines are text[start:end]."""

    values: dict[str, Any]
    fields: dict[str, Field]
    problems: list[Problem]
    present: bool = False
    opening: int = 0
    start: int = 0
    end: int = 0
    body_start: int = 0
    editable: bool = True
    is_toml: bool = False  # then there are no `fields`


def read_header(text: str) -> Header:
    text = readable(text)
    if opening := _TOML_OPENING.match(text):
        return _toml_header(text, opening.end())
    text = with_plain_markup(text)
    opening = _OPENING.match(text)
    if not opening:
        return Header(values={}, fields={}, problems=[])
    start = opening.end()
    first_line = text.count("\n", 0, start) + 1
    closing = _CLOSING.search(text, start, start + limits.HEADER_CHARACTERS)
    fence = text.rindex("---", 0, start)
    if fence and not _KEY.match(text, start):  # a horizontal rule under a quote
        return Header(values={}, fields={}, problems=[])
    if not closing:
        reason = f"the frontmatter has no closing `---` within {limits.HEADER_CHARACTERS:,} characters"
        return _unusable(reason, first_line - 1)
    fields, problems = _split(text, start, closing.start(), first_line)
    if problems and not fields:
        return _unusable("the frontmatter is not `key: value` lines", problems[0].line)
    values = {key: _value(field, text[field.value_start : field.end], problems) for key, field in fields.items()}
    return Header(
        values={key: value for key, value in values.items() if value is not None},
        fields=fields,
        problems=problems,
        present=True,
        opening=fence,
        start=start,
        end=closing.start(),
        body_start=closing.end(),
    )


def _toml_header(text: str, start: int) -> Header:
    from navkg.notes.frontmatter import toml

    line = text.count("\n", 0, start)
    closing = re.compile(_TOML_CLOSING).search(text, start, start + limits.HEADER_CHARACTERS)
    if not closing:
        return _unusable(f"the TOML header has no closing `+++` within {limits.HEADER_CHARACTERS:,} characters", line)
    try:
        values = toml.read("\n" * line + text[start : closing.start()])  # so that an error has the file's line
    except ValueError as error:
        return _unusable(f"the TOML header is not valid ({error})", line)
    header = Header(values=values, fields={}, problems=[], present=True, is_toml=True)
    return header.replace(opening=text.index("+++"), start=start, end=closing.start(), body_start=closing.end())


def _unusable(reason: str, line: int) -> Header:
    problem = Problem(code="unreadable", message=f"{reason}, so it reads as body text", line=line, fatal=True)
    return Header(values={}, fields={}, problems=[problem], editable=False)


def _split(text: str, start: int, end: int, first_line: int) -> tuple[dict[str, Field], list[Problem]]:
    fields: dict[str, Field] = {}
    problems: list[Problem] = []
    current: Field | None = None
    for number, match in enumerate(_LINE.finditer(text, start, end), first_line):
        line = match[1]
        if not line.strip() or line[0] == "#":
            continue
        if key := _KEY.match(line):
            name = key[2].lower()
            if name in fields:
                problems.append(
                    Problem(code="frontmatter", message=f"`{name}` is repeated; the last counts", line=number)
                )
            current = fields[name] = Field(name, match.start(), match.start() + key.end(), match.end(), number)
        elif current and line[0] in " \t-]}":
            current.end = match.end()
        else:
            current = None
            problems.append(Problem(code="frontmatter", message="this line is not `key: value`", line=number))
    return fields, problems


def _value(field: Field, raw: str, problems: list[Problem]) -> Any:
    typed = raw.strip()
    if not typed:
        return None
    if field.key == FORBID or field.key in COMMAND_KEYS:
        return _literal(field, raw, problems)
    if plain := _SIMPLE_TEXT.fullmatch(raw):
        return plain[1]
    first_line, *more = _LINE.findall(raw.rstrip())[:-1]
    prose = field.key in PROSE_KEYS
    if not more:
        if quoted := _SIMPLE_QUOTED.fullmatch(typed):
            return quoted[1] or quoted[2] or ""
        if not prose and (items := _SIMPLE_LIST.fullmatch(typed)):
            return [item.strip() for item in items[1].split(",") if item.strip()]
        if not prose and "]]" in typed and re.fullmatch(rf"{_WIKILINK}(?:[ ,]++{_WIKILINK})++", typed):
            return re.findall(_WIKILINK, typed)
    structured = "\"'|>" if prose else "\"'|>[{&*"
    if first_line.strip() and typed[0] not in structured and (prose or not more):
        return _plain(field, " ".join(line.strip() for line in (first_line, *more)), problems)
    return _structured(field, raw, problems)


def _literal(field: Field, raw: str, problems: list[Problem]) -> Any:
    from navkg.notes.frontmatter.literal import read_texts  # PyYAML

    texts, is_yaml = read_texts(raw)
    if texts is None:
        return [[raw.strip()]]  # no text, so the note's reader reports it
    if not is_yaml:
        problems.append(_needs_quotes(field))
    return texts[0] if len(texts) == 1 and raw.lstrip()[0] not in "[-" else texts


def _structured(field: Field, raw: str, problems: list[Problem]) -> Any:
    """A list, a mapping, block text or a text with escapes."""
    from navkg.base import yamlfile  # PyYAML is slow to import, and seldom needed

    typed = raw.strip()
    if len(typed) <= limits.SUMMARY_CHARACTERS and re.fullmatch(_WINDOWS_PATH, typed):
        # YAML would read the \n of "C:\new" as a line break.
        problems.append(_needs_quotes(field))
        return typed[1:-1]
    try:
        value = yamlfile.read_value(raw)
    except yamlfile.RefusedError as error:
        problems.append(Problem(code="unreadable", message=f"`{field.key}` {error}", line=field.line, fatal=True))
        return None
    except yamlfile.YAMLError:
        return _by_line(field, typed, problems)
    return one_line(typed) if field.key in PROSE_KEYS and not isinstance(value, str) else value


def _by_line(field: Field, typed: str, problems: list[Problem]) -> Any:
    if field.key in PROSE_KEYS or typed[0] not in "[{-":
        problems.append(_needs_quotes(field))
        return one_line(typed)
    unclosed = typed[0] in "[{" and typed.count("[") + typed.count("{") > typed.count("]") + typed.count("}")
    cause = "has a bracket that is never closed" if unclosed else "is not valid YAML"
    code = "unreadable" if unclosed else "frontmatter"
    problems.append(
        Problem(code=code, message=f"`{field.key}` {cause}; it reads by line", line=field.line, fatal=unclosed)
    )
    items = re.split(r"(?m)^[^\S\n]*- ", typed) if typed[0] == "-" else typed.strip("[]{}").split(",")
    return [one_line(item).strip("\"'") for item in items if item.strip()]


def _plain(field: Field, typed: str, problems: list[Problem]) -> str | None:
    if field.key in PROSE_KEYS:
        if ": " in typed or " #" in typed or typed[0] in "#[{*&!%@`":
            problems.append(_needs_quotes(field))
        return typed
    if typed.startswith("# "):
        return None
    if typed[0] != "#":  # `tags: #auth #db` has no comment
        typed = COMMENT.sub("", typed)
    return None if typed in ("~", "null") else typed


def _needs_quotes(field: Field) -> Problem:
    message = f"`{field.key}` reads as typed, but other YAML tools will fail on it or cut it: quote the value"
    return Problem(code="unquoted", message=message, line=field.line)
