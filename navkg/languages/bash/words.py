"""A shell script as words and operators, each in one spelling. The grammar fails on too many scripts for that."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_DEEPEST = 50  # substitutions in substitutions
_BALANCED = r"[^()]"
for _ in range(6):
    _BALANCED = rf"(?:[^()]|\((?:{_BALANCED})*+\))"
_ARITHMETIC = re.compile(rf"\$?\(\(({_BALANCED}{{0,2000}}+)\)\)|\$\[([^][]{{0,2000}}+)\]")
_GAP = re.compile(r"(?:[ \t]|\\\n)*+(?:#[^\n]*+)?")
_OPERATOR = re.compile(r"\d{0,3}+(?:<<<|<<-?|>>|[<>][&|>]|[<>](?!\())|&>>?|;;&?|;&|&&|\|[|&]?|[;&)\n]|\((?!\()")
_ASSIGNED = re.compile(r"[A-Za-z_]\w{0,200}+(?:\[[^]\n]{0,200}+\])?\+?=")
_RAW = r"""'[^']*+'?|\$'(?:\\.|[^'\\])*+'?"""
_PLAIN = {  # what stands for itself, by what ends the text: a word, a string, an expansion or a here-document
    " ": re.compile(rf"""{_RAW}|[?*+@!]\([^()\s]{{1,200}}+\)|\\.|[\w./-]++|[^\s;&|()<>"`]""", re.S),
    '"': re.compile(r"""\\.|[^"`$\\]++|[$\\]""", re.S),
    "}": re.compile(r"""'[^'\n]{0,500}+'|\\.|[^}"`]""", re.S),
    "": re.compile(r"\\.|[^`$\\]++|[$\\]", re.S),
}
_BACKTICKS = re.compile(r"`((?:\\.|[^`\\])*+)`?", re.S)
_INDEX = re.compile(r"[#!]?\w*+(?:\[[^]]*+\])?(?::(?![-=?+]).*)?", re.S)
_CONTINUERS = "; | |& && || & ( ) { ! ;; ;& ;;& do then else elif if in while until"
_GOES_ON = frozenset(("", *_CONTINUERS.split()))
_ENDS = frozenset(("", *[")", "{", "}", ";;", ";&", ";;&", "do", "in", "then", "else", "elif", "fi", "done"]))


class Word(NamedTuple):
    """Or an operator. A here-document is in the spelling of its delimiter."""

    start: int
    end: int
    spelled: list[str]
    is_operator: bool = False


class Script:
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text, self.at, self.depth = text, 0, depth
        self.documents: list[tuple[int, int]] = []  # where each here-document lies
        self._awaited: list[tuple[Word, str, bool]] = []  # delimiter, as it was written, and whether tabs go

    def words(self, *, nested: bool = False) -> list[Word]:
        """Up to the end, or if `nested`, to the `)` that ends a substitution."""
        found: list[Word] = []
        opened: list[str] = []  # in a `case`, a `)` ends a pattern
        while (start := self._skip(_GAP)) < len(self.text):
            operator = _OPERATOR.match(self.text, start)
            if operator is None:
                found.append(word := self._word())
                before = found[-2].spelled[0] if len(found) > 1 else ""
                if word.is_operator or (word.spelled == ["case"] and (before in _GOES_ON or before == "\n")):
                    opened.append(word.spelled[0])
                elif word.spelled == ["esac"] and opened[-1:] == ["case"]:
                    opened.pop()
                if before.lstrip("0123456789") in ("<<", "<<-"):
                    self._awaited.append((word, self.text[start : self.at], before.endswith("-")))
                continue
            self.at = operator.end()
            if operator[0] == ")" and nested and not opened:
                break
            if operator[0] == "(":
                opened.append("(")
            elif operator[0] == ")" and opened[-1:] == ["("]:
                opened.pop()
            found.append(Word(start, self.at, [operator[0]], is_operator=True))
            if operator[0] == "\n":
                self._read_documents()
        return found

    def _skip(self, pattern: re.Pattern[str]) -> int:
        match = pattern.match(self.text, self.at)
        self.at = match.end() if match else self.at
        return self.at

    def _word(self) -> Word:
        start = self.at
        if self.text.startswith("((", start) and not _ARITHMETIC.match(self.text, start):
            self.at += 1  # two subshells
            return Word(start, self.at, ["("], is_operator=True)
        name = "".join(self.text[start : self._skip(_ASSIGNED)].split())
        if name and self.text.startswith("(", self.at) and self.depth < _DEEPEST:
            name += "(" + self._commands(1, elements=True) + ")"
        spelled = name + self._text(" ")
        self.at = max(self.at, start + 1)
        return Word(start, self.at, [spelled])

    def _text(self, until: str) -> str:
        text, pieces = self.text, []
        while self.at < len(text):
            if self.depth < _DEEPEST and (substitution := self._substitution(until)) is not None:
                pieces.append(substitution)
            elif plain := _PLAIN[until].match(text, self.at):
                pieces.append("" if plain[0] == "\\\n" else plain[0])
                self.at = plain.end()
            else:
                break
        return "".join(pieces)

    def _substitution(self, until: str) -> str | None:
        two = self.text[self.at : self.at + 2]
        if (two[0] == "$" or (two == "((" and until == " ")) and (term := _ARITHMETIC.match(self.text, self.at)):
            self.at = term.end()
            return "((" + "".join((term[1] or term[2] or "").replace("\\\n", "").split()) + "))"
        if two == "$(" or (two in ("<(", ">(") and until == " "):
            return f"{two}{self._commands(2)})"
        if two == "${":
            return "${" + _expansion(self._inside(2, "}")) + "}"
        if two[0] == '"' and until in (" ", "}"):
            return '"' + self._inside(1, '"') + '"'
        if two[0] == "`" and (quoted := _BACKTICKS.match(self.text, self.at)):
            self.at = quoted.end()
            inner = re.sub(r'\\([\\`$"])' if until == '"' else r"\\([\\`$])", r"\1", quoted[1])
            return "$(" + " ".join(spelled(Script(inner, self.depth + 1).words())) + ")"
        return None

    def _inside(self, opening: int, until: str) -> str:
        self.at, self.depth = self.at + opening, self.depth + 1
        inside = self._text(until)
        self.at, self.depth = min(self.at + 1, len(self.text)), self.depth - 1
        return inside

    def _commands(self, opening: int, *, elements: bool = False) -> str:
        self.at, self.depth = self.at + opening, self.depth + 1
        found = self.words(nested=True)
        self.depth -= 1
        return " ".join([word.spelled[0] for word in found if not word.is_operator] if elements else spelled(found))

    def _read_documents(self) -> None:
        awaited, self._awaited = self._awaited, []
        for word, written, without_tabs in awaited:
            start, lines, delimiter = self.at, [], re.sub(r"""["'\\]""", "", written)
            while self.at < len(self.text):
                end = self.text.find("\n", self.at) + 1 or len(self.text)
                line, self.at = self.text[self.at : end].lstrip("\t" * without_tabs), end
                if line.rstrip("\n") == delimiter:
                    break
                lines.append(line)
            body = "".join(lines)
            is_literal = delimiter != written or self.depth >= _DEEPEST
            word.spelled.append(body if is_literal else Script(body, self.depth + 1)._text(""))
            self.documents.append((start, self.at))


@lru_cache(maxsize=1)
def read(source: bytes) -> tuple[list[Word], list[tuple[int, int]]]:
    """The words and the here-documents. In Latin-1, a character's place is its byte's."""
    script = Script(source.decode("latin-1"))
    return script.words(), script.documents


def spelled(words: list[Word]) -> list[str]:
    """With a semicolon only where one is needed, and one way to write a function and a pattern."""
    ordered = _redirections_last(words)
    written = [";" if word.is_operator and each == "\n" else each for word in ordered for each in word.spelled]
    tokens = [""]
    for token in (*written, ""):
        last = tokens[-1]
        if (token == ";" and last in _GOES_ON) or (token == "(" and last in ("in", ";;", ";&", ";;&")):
            continue
        if token == "function" and last in _GOES_ON:
            continue
        if (last == ";" and token in _ENDS) or (last, token) == ("(", ")"):
            tokens.pop()
        if token == "esac" and last in (";", ";;"):
            tokens.pop()
        if (last, token) != ("(", ")"):
            tokens.append(token)
    return tokens[1:-1]


def _redirections_last(words: list[Word]) -> Iterator[Word]:
    """`echo >&2 text` is `echo text >&2`."""
    held: list[Word] = []
    for word in words:
        if len(held) % 2 or (word.is_operator and not set("<>").isdisjoint(word.spelled[0])):
            held.append(word)
            continue
        if word.is_operator:
            yield from held
            held = []
        yield word
    yield from held


def _expansion(inside: str) -> str:
    """An index and an offset are arithmetic, and `${a/b}` is `${a/b/}`."""
    head = _INDEX.match(inside)
    name, rest = (inside[: head.end()], inside[head.end() :]) if head else ("", inside)
    return "".join(name.split()) + (rest.removesuffix("/") if rest.startswith("/") else rest)
