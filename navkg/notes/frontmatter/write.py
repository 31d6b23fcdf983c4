"""Write new headers, and change one key of an existing header without touching any other byte."""

import json
import re
from collections.abc import Mapping
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.base.text import newline_of, with_lf
from navkg.notes.frontmatter import COMMENT, PROSE_KEYS, Field, Header, read_header

_DATE_KEYS = frozenset(
    {"created", "last_validated", "last_decayed", "resolved", "completed_at", "expires_at", "retention_until"}
)
# Any other new key goes last. These change with the confidence, and git can't merge two additions in one place.
_GOES_BELOW = {"last_validated": "confidence", "last_decayed": "confidence"}
_NOT_TEXT_IN_YAML = re.compile(r"(?i)y|n|yes|no|on|off|true|false|null|[\d.][\d\s:._+a-fotxz-]*|\.inf|\.nan")
_PLAIN = re.compile(r"[\w(/.](?:[^:#]|:(?=\S)|(?<=\S)#)*(?<! )")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_QUOTED = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\[.*\])(?=\s+#|\s*$)""")


def render_note(values: Mapping[str, Any], body: str = "") -> str:
    """A new note. Keys whose value is None or empty are left out."""
    text = with_lf(body).strip("\n")
    return f"---\n{render_values(values)}---\n" + (f"{text}\n" if text.strip() else "")


def render_values(values: Mapping[str, Any]) -> str:
    return "".join(f"{key}:{_render(key, value)}\n" for key, value in values.items() if not _is_empty(value))


def set_values(text: str, changes: Mapping[str, Any], path: str) -> str:
    """`text` with keys set, or removed where the value is None. A note with no header gets one."""
    for key, value in changes.items():
        header = _editable_header(text, path)
        text = _set_toml(text, header, key, value, path) if header.is_toml else _set(text, header, key, value)
    return text


def set_body(text: str, body: str, path: str) -> str:
    header = _editable_header(text, path)
    new = with_lf(body).strip("\n")
    if with_lf(text[header.body_start :]).strip("\n") == new:
        return text
    newline = newline_of(text)
    head = text[: header.body_start] if header.present else f"---{newline}---{newline}"
    if not head.endswith(("\n", "\r")):
        head += newline
    return head + (f"{new}\n".replace("\n", newline) if new else "")


def _editable_header(text: str, path: str) -> Header:
    header = read_header(text)
    if not header.editable:
        problem = header.problems[0]
        raise InvalidInputError(f"{path}:{problem.line}: {problem.message}; mend it by hand, then try again")
    return header


def _set_toml(text: str, header: Header, key: str, value: Any, path: str) -> str:
    from navkg.notes.frontmatter import toml

    key = key.lower()
    if header.values.get(key) == as_read(value):
        return text
    lines = toml.with_value(text[header.start : header.end], key, value, newline_of(text))
    edited = text[: header.start] + lines + text[header.end :]
    wanted = {name: item for name, item in {**header.values, key: as_read(value)}.items() if item is not None}
    result = read_header(edited)
    if not result.present or result.values != wanted:
        raise InvalidInputError(f"{path}: `{key}` can't be edited safely in its TOML header; change it by hand")
    return edited


def _set(text: str, header: Header, key: str, value: Any) -> str:
    newline = newline_of(text)
    field = header.fields.get(key.lower())
    if field is None:
        added = "" if value is None else f"{key}:{_render(key, value)}\n".replace("\n", newline)
        if header.present or not added:
            above = header.fields.get(_GOES_BELOW.get(key, ""))
            at = above.end if above else header.end
            return text[:at] + added + text[at:]
        return f"---{newline}{added}---{newline}{text}"
    if value is None:
        return text[: field.start] + text[field.end :]
    if header.values.get(field.key) == as_read(value):
        return text
    old = with_lf(text[field.value_start : field.end]).rstrip("\n")
    label = text[field.start : field.value_start]
    rendered = _restyled(field, old, header.values.get(field.key), value)
    line = label.rstrip() + rendered if rendered[0] == "\n" or label[-1] == ":" else label + rendered[1:]
    return text[: field.start] + f"{line}\n".replace("\n", newline) + text[field.end :]


def _restyled(field: Field, old: str, old_value: Any, value: Any) -> str:
    """The new value in the old one's style: block or inline list, quotes, and the comment after it."""
    if isinstance(value, list | tuple) and value and (dash := re.search(r"\n( *)- ", old)):
        return _edit_block_list(old, dash[1], old_value, value)
    rendered = _render(field.key, value)
    if isinstance(value, str) and value.isprintable() and old[:1] in ("'", '"'):
        rendered = " '" + value.replace("'", "''") + "'" if old[0] == "'" else " " + _double_quoted(value)
    if "\n" in old or "\n" in rendered:
        return rendered
    if quoted := _QUOTED.match(old):
        return rendered + old[quoted.end() :]
    comment = None if field.key in PROSE_KEYS or old.startswith("#") else COMMENT.search(old)
    return rendered + (comment[0] if comment else "")


def _edit_block_list(old: str, indent: str, old_items: Any, items: list[Any] | tuple[Any, ...]) -> str:
    """Items that stay keep their own lines, comments included."""
    lead, *chunks = re.split(rf"(?=\n{indent}- )", old)
    aligned = isinstance(old_items, list) and len(old_items) == len(chunks)
    kept = {json.dumps(item): chunk for item, chunk in zip(old_items, chunks, strict=True)} if aligned else {}
    lines = (kept.get(json.dumps(as_read(item))) or _block_item(item, indent) for item in items)
    return (f" {lead}" if lead.startswith("#") else lead) + "".join(lines)


def _render(key: str, value: Any) -> str:
    if isinstance(value, list | tuple) and any(isinstance(item, Mapping) for item in value):
        return "".join(_block_item(item, "  ") for item in value)
    if isinstance(value, Mapping) and value:
        return "".join(f"\n  {_inline(name)}: {_inline(item)}" for name, item in value.items())
    if key in _DATE_KEYS and isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return f" {value}"
    return " " + (scalar(value) if isinstance(value, str) else _inline(value))


def _block_item(item: Any, indent: str) -> str:
    if not isinstance(item, Mapping) or not item:
        return f"\n{indent}- {_inline(item)}"
    pairs = (f"{_inline(name)}:{_nested(value, indent)}" for name, value in item.items() if value is not None)
    return f"\n{indent}- " + f"\n{indent}  ".join(pairs)


def _nested(value: Any, indent: str) -> str:
    """A list of phrases gets a line for each, for people to read."""
    if isinstance(value, list | tuple) and any(isinstance(item, str) and " " in item for item in value):
        return "".join(f"\n{indent}    - {_inline(item)}" for item in value)
    return f" {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_inline(name)}: {_inline(item)}' for name, item in value.items())}}}"
    if not isinstance(value, str):
        return as_read(value) or "null"
    return _double_quoted(value) if re.search(r"[,\[\]{}?:]", value) else scalar(value)


def scalar(text: str) -> str:
    """`text` as a value that both navkg and a strict YAML parser read back unchanged."""
    plain = text.isprintable() and _PLAIN.fullmatch(text) and not _NOT_TEXT_IN_YAML.fullmatch(text)
    return text if plain else _double_quoted(text)


def _double_quoted(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def as_read(value: Any) -> Any:
    """`value` as it reads back from a header, where every scalar is text."""
    if isinstance(value, list | tuple):
        return [as_read(item) for item in value]
    if isinstance(value, Mapping):
        return {str(name): as_read(item) for name, item in value.items() if item is not None}
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value)


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str | list | tuple | Mapping) and not value)
