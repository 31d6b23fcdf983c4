"""The comments of a file in any common language, found without a parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_QUOTED = r""""(?:[^"\\\n]|\\.){0,400}+"|'(?<![\w&<]')(?:[^'\\\n]|\\.){0,400}+'"""
_TEXT_BLOCK = r'''"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)'''
_TEMPLATE = r"`(?:[^`\\]|\\.){0,4000}+`"
_SLASHES, _STARS = r"//(?<![:\\]//).*", r"/\*(?<![\w\\*/]/\*)[\s\S]*?(?:\*/|\Z)"
_HASH, _MARKUP = r"#(?<![^\s]#).*", r"<!--[\s\S]*?(?:-->|\Z)"
# Each pattern starts with a plain character, which lets `re` skip ahead to it: several times as fast.
# What is a comment, what only hides the signs of one, and the suffixes or whole names of such files.
_FAMILIES = (
    (
        (_SLASHES, _STARS),
        (_TEXT_BLOCK, _QUOTED, _TEMPLATE),
        "c cc cjs cpp cs css cts cu cxx dart fs go gradle groovy h hh hpp java jenkinsfile js json5 jsonc jsx kt kts "
        "less m mjs mm mts prisma proto rs scala scss sol swift ts tsx zig",
    ),
    (
        (_HASH,),
        (_TEXT_BLOCK, _QUOTED),
        "bash bazel bzl cfg cmake cmakelists.txt conf containerfile cr dockerfile ex exs fish gemfile gemspec graphql "
        "ini jl justfile makefile mk nim nix pl pm properties ps1 py pyi pyx r rake rakefile rb requirements.txt sh "
        "toml yaml yml zsh",
    ),
    ((_SLASHES, _STARS, _HASH), (_QUOTED,), "hcl php tf"),
    ((r"--\[\[[\s\S]*?(?:\]\]|\Z)", r"--.*", _STARS), (_QUOTED,), "ada elm hs lua sql"),
    ((_MARKUP, _SLASHES, _STARS), (_QUOTED,), "astro csproj htm html svelte vue xml"),
    ((r";.*",), (_QUOTED,), "clj cljs el lisp scm"),
    ((r"%.*",), (_QUOTED,), "erl hrl"),
)
_PATTERNS = {name: "|".join((*comments, *strings)) for comments, strings, names in _FAMILIES for name in names.split()}
_OPENINGS = re.compile(r"(?m)^[ \t]*+(?:/\*+!?|<!--|--\[\[|//[/!]?|#+|--|;+|%+|\*(?!/)|\"\"\"|''')? ?")
_NOT_WORDS = re.compile(r"\A#!.*|[-=─━~_]{3,}")  # a script's first line, and rulers
_CLOSINGS = ("*/", "-->", "]]", '"""', "'''")
_DOCSTRINGS = ('"""', "'''")
_DOCUMENTING = ("///", "//!", "/**", *_DOCSTRINGS)


class Comment(NamedTuple):
    """Neighbouring lines are one. `code_line` is that of the code which it is about."""

    text: str
    line: int
    code_line: int
    documents: bool


def has_comments(path: str) -> bool:
    """Whether a file of this name is in a known language, or may be a script."""
    return _pattern(path, is_script=True) is not None


def comments_in(path: str, text: str) -> Iterator[Comment]:
    """`text` has LF line ends."""
    line, counted = 1, 0
    for start, end, is_alone in _spans(_pattern(path, text.startswith("#!")), text):
        line, counted = line + text.count("\n", counted, start), start
        raw = text[start:end]
        body = next((raw.removesuffix(closing) for closing in _CLOSINGS if raw.endswith(closing)), raw)
        code_line = line + raw.count("\n") + 1 if is_alone and raw[0] not in "\"'" else line
        yield Comment(
            _OPENINGS.sub("", _NOT_WORDS.sub("", body)).strip(), line, code_line, raw.startswith(_DOCUMENTING)
        )


def _pattern(path: str, is_script: bool) -> str | None:
    name = path.rpartition("/")[2].lower()
    known = _PATTERNS.get(name) or _PATTERNS.get(name.rpartition(".")[2])
    return known or (_PATTERNS["sh"] if name.startswith("dockerfile") or (is_script and "." not in name) else None)


def _spans(pattern: str | None, text: str) -> list[tuple[int, int, bool]]:
    spans: list[tuple[int, int, bool]] = []
    for match in re.finditer(pattern, text) if pattern else ():
        start, end = match.span()
        is_string = text[start] in "\"'`"
        if is_string and not text.startswith(_DOCSTRINGS, start):
            continue
        before = text[max(0, start - 200) : start].rstrip(" \t")
        is_alone = not before or before[-1] == "\n"
        if is_string and not (is_alone and before.rstrip()[-1:] in ("", ":")):  # a string, and no docstring
            continue
        gap = text[spans[-1][1] : start] if spans and spans[-1][2] and is_alone and not is_string else "code"
        if gap.strip(" \t") == "\n":
            spans[-1] = (spans[-1][0], end, True)
        else:
            spans.append((start, end, is_alone))
    return spans
