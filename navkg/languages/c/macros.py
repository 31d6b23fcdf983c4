"""The tokens of C and C++, and how to hide the preprocessor from the grammar, which loses a class to one `EXPORT`.

Every byte keeps its place and line. The rules look at tokens alone, so that a formatter can't change what is parsed.
"""

import re
from collections import Counter
from functools import lru_cache

Token = re.Match[bytes]  # its `lastgroup` is comment, directive, string, number, word or None

_COMMENT = rb"//(?:\\\n|[^\n])*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
_STRING = rb""""(?:\\.|[^"\\\n])*+"?"""
_CHARACTER = rb"'(?:\\.|[^'\\\n]){1,10}+'"
_PLAIN = (
    rb"(?P<comment>%b)" % _COMMENT,
    rb"""(?P<string>(?:u8|[uUL])?(?:R"(?P<end>[^\s()\\]{0,16}+)\(.*?(?:\)(?P=end)"|\Z)|%b))""" % _STRING,
    rb"(?P<number>\.?\d(?:[eEpP][-+]|'(?=\w)|[\w.])*+)",
    rb"(?P<word>[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+)",
    _CHARACTER,
    rb"::|->|\+\+|--|<<|&&|\|\||\#\#|[=!]=|\\(?![ \t]{0,80}+\n)|[^\s\\]",  # `>>` may close two templates
)
_IN_DIRECTIVE = re.compile(b"|".join(_PLAIN), re.S)
_DIRECTIVE = rb"(?P<directive>\#(?:\\[ \t]{0,80}+\n|%b|%b|%b|[^\n])*+)" % (_COMMENT, _STRING, _CHARACTER)
_TOKEN = re.compile(b"|".join((_DIRECTIVE, *_PLAIN)), re.S)

DEFINE = b"//\1"  # starts the comment that stands for a `#define`, since a comment may be anywhere
BY_MACRO = b"$"  # the return type of a function that a macro makes, as in `TEST(Cart, Empty) {`

_MACRO = re.compile(rb"[A-Z][A-Z\d_]+|_[A-Z_]\w*|[A-Z][a-zA-Z]{0,20}_[A-Z][A-Z\d_]{2,}")
_TYPES = frozenset(b"void char short int long float double signed unsigned bool auto".split())
_TAGS = frozenset(b"class struct union enum".split())
_SPECIFIERS = frozenset(b"static extern inline virtual explicit friend typedef constexpr typename mutable".split())
_STARTS = _TYPES | _TAGS | _SPECIFIERS | {b"namespace", b"template", b"using", b"public", b"private", b"protected"}
_AFTER_PARAMETERS = frozenset(b"const volatile noexcept override final throw try requires".split())
_KEYWORDS = _STARTS | _AFTER_PARAMETERS | set(b"operator new delete decltype sizeof alignas register concept".split())
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_LONG = 2000  # tokens, in one branch or one declaration


@lru_cache(maxsize=1)
def tokens_of(source: bytes) -> list[Token]:
    """A directive is one token."""
    return list(_TOKEN.finditer(source))


def inside(directive: Token) -> list[Token]:
    """What follows the `#`, without comments."""
    found = _IN_DIRECTIVE.finditer(directive.string, directive.start() + 1, directive.end())
    return [token for token in found if token.lastgroup != "comment"]


@lru_cache(maxsize=1)
def masked(source: bytes) -> bytes:
    text = bytearray(source)
    head: list[Token] = []
    before = b""
    blocks = [b""]  # each open brace: nothing for a namespace, a class's name, `enum`, or `{` for code
    for token in _one_reading(source, text):
        mark = token[0]
        if mark not in (b";", b"{", b"}"):
            head.append(token)
            continue
        kept = []
        if blocks[-1] == b"enum":
            _Declaration(text, head, mark, b"").hide_lists()
        elif blocks[-1] == b"{":
            if mark == b"{" and head and _MACRO.fullmatch(head[0][0]) and head[-1][0] in (b")", head[0][0]):
                _blank(text, head[0].start(), head[-1].end())  # stands for `try` or a loop's head
        elif len(head) >= _LONG:
            _blank(text, head[0].start(), head[-1].end())  # a list of macros, or what would take the grammar minutes
        else:
            kept = _Declaration(text, head, mark, blocks[-1]).without_macros()
            if head and not kept and mark == b";" and before != b"}":
                _blank(text, *token.span())
        if mark == b"{":
            blocks.append(_opened(kept))
        elif mark == b"}" and len(blocks) > 1:
            blocks.pop()
        head, before = [], mark
    _Declaration(text, head[:_LONG], b"}", b"").without_macros()
    return bytes(text)


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_BLANKS)


def _one_reading(source: bytes, text: bytearray) -> list[Token]:
    """The code without directives. An `#else` stays if it can follow its `#if`, and `#if 0` goes."""
    code: list[Token] = []
    branches: list[tuple[int, int, bool, bool]] = []  # first token and byte; is it dead; did an earlier one stay
    for token in tokens_of(source):
        if token.lastgroup != "directive":
            code += [token] * (token.lastgroup != "comment")
            continue
        parts = inside(token)
        name, is_later = parts[0][0] if parts else b"", False
        _blank(text, *token.span())
        if name == b"define" and len(parts) > 1:
            _define(text, token, parts)
        elif name.startswith((b"el", b"endif")) and branches:
            first, start, is_dead, is_later = branches.pop()
            if is_dead:
                _blank(text, start, token.start())
                del code[first:]
            elif is_later and len(code) - first < _LONG and not _stands_alone(code[first:]):
                while len(code) > first:
                    _blank(text, *code.pop().span())
            is_later = is_later or len(code) > first
        if name.startswith((b"if", b"el")):
            branches.append((len(code), token.end(), [part[0] for part in parts[1:]] == [b"0"], is_later))
    return code


def _stands_alone(branch: list[Token]) -> bool:
    count = Counter(token[0] for token in branch)
    return count[b"{"] == count[b"}"] and count[b"("] == count[b")"] and bool(count[b";"] or count[b"{"])


def _define(text: bytearray, directive: Token, parts: list[Token]) -> None:
    start = directive.start()
    text[parts[1].start() : parts[1].end()] = parts[1][0]
    for line_end in re.finditer(rb".\n", directive[0]):
        text[start + line_end.start()] = text[start + line_end.start()] if line_end[0][0] > 127 else ord("\\")
    if b"\n" not in directive[0][: len(DEFINE)]:
        text[start : start + len(DEFINE)] = DEFINE


def _opened(head: list[bytes]) -> bytes:
    if b"namespace" in head or (head[-2:-1] == [b"extern"] and head[-1].startswith(b'"')):
        return b""
    tag = max((at for at, word in enumerate(head) if word in _TAGS), default=None)
    if tag is None or {b"(", b")", b"="}.intersection(head[tag:]):
        return b"{"
    if b"enum" in head[max(0, tag - 1) : tag + 1]:
        return b"enum"
    return b"".join(head[tag + 1 : tag + 2]) or head[tag]


def _is_name(word: bytes) -> bool:
    return (word[:1].isalpha() or word[:1] == b"_") and word not in _KEYWORDS and word[-1:] != b'"'


class _Declaration:
    """The tokens from one `;` or brace to the next, outside any function."""

    def __init__(self, text: bytearray, tokens: list[Token], end: bytes, owner: bytes) -> None:
        self.text, self.tokens, self.owner = text, tokens, owner
        self.words = [*(token[0] for token in tokens), end, end, end]
        self.kept: list[bytes] = []
        self.closing: dict[int, int] = {}
        opening = []
        for at, word in enumerate(self.words):
            if word == b"(":
                opening.append(at)
            elif word == b")" and opening:
                self.closing[opening.pop()] = at

    def without_macros(self) -> list[bytes]:
        at, depth, kept = 0, 0, self.kept
        while at < len(self.tokens):
            word = self.words[at]
            depth += (word == b"(") - (word == b")")
            if _is_name(word) and word != self.owner and (hidden := self._hidden(at, depth)):
                kept[:] = [] if hidden.start < at else [*kept, *self.words[at : hidden.start]]
                _blank(self.text, self.tokens[hidden.start].start(), self.tokens[hidden.stop - 1].end())
                at = hidden.stop
            else:
                kept.append(word)
                at += 1
        return kept

    def hide_lists(self) -> None:
        """In an enum, a macro with arguments stands for some members, or is an attribute of one."""
        at = 0
        while at < len(self.tokens):
            end, before = self._after(at), self.words[at - 1] if at else b","
            is_item = before in (b",", b")")
            if end > at + 1 and _MACRO.fullmatch(self.words[at]) and (is_item or _is_name(before)):
                last = end if is_item and self.words[end] == b"," else end - 1
                _blank(self.text, self.tokens[at].start(), self.tokens[last].end())
            at = end

    def _hidden(self, at: int, depth: int) -> range | None:
        """The tokens to hide, if the name at this place can only be a macro."""
        words, kept, end = self.words, self.kept, self._after(at)
        whole, following = range(at, end), words[end]
        is_macro, has_arguments = bool(_MACRO.fullmatch(words[at])), end > at + 1
        last = kept[-1] if kept else b""
        if has_arguments and not is_macro:
            return whole if not kept and following in _STARTS else None
        if last in _TAGS:
            is_named = _is_name(following) and (
                last == b"class" or words[self._after_type(end)] in (b"{", b":", b"final")
            )
            return whole if is_macro and (has_arguments or is_named) else None
        if is_macro and self._is_after_declarator(following, depth):
            return whole
        if has_arguments and end == len(self.tokens) and _SPECIFIERS.issuperset(kept):
            return self._as_function(at, end) if following == b"{" else range(at - len(kept), end)
        if (following in _STARTS and last != b":" + b":") or (is_macro and self._ends_a_run(end) and last != b"="):
            return whole
        if has_arguments and last in (b",", b"<", b"("):
            return range(at + 1, end)  # a parameter, whose arguments may be anything
        if has_arguments:
            is_type = not _MACRO.fullmatch(following) and words[end + 1] in b"( ; , = [".split()
            if not (_is_name(following) or following in (b"*", b"&")) or depth or b"=" in kept:
                return None
            return range(at + 1, end) if is_type or not _is_name(following) else whole
        if is_macro and last == b"(" and following == b"*" and words[end + 2 : end + 4] == [b")", b"("]:
            return whole  # (WINAPI *name)(
        is_after_type = last in _TYPES or last == b"*" or _is_name(last)
        is_between = is_macro and is_after_type and _is_name(following) and not self._is_attribute(end)
        is_before = (is_macro or not _MACRO.fullmatch(following)) and self._is_type_and_name(end)
        return whole if is_between or is_before else None

    def _after(self, at: int) -> int:
        """The place after a word and its arguments."""
        return self.closing.get(at + 1, at) + 1

    def _after_type(self, at: int) -> int:
        """The place after a name with its qualifiers and template arguments."""
        angles, last = 0, len(self.tokens)
        while at < last and (angles or self.words[at] == b"::" or self.words[at + 1] in (b"::", b"<")):
            at += 1
            angles += (self.words[at] == b"<") - (self.words[at] == b">")
        return at + 1

    def _is_attribute(self, at: int) -> bool:
        """As in `int count GUARDED_BY(lock);`."""
        return bool(_MACRO.fullmatch(self.words[at])) and self.words[self._after(at)] in (b";", b"=", b",", b")", b"{")

    def _is_after_declarator(self, following: bytes, depth: int) -> bool:
        before, last = [b"", b"", *self.kept[-2:]][-2:]
        if last in (b")", b"]") or (last in _AFTER_PARAMETERS and (before == b")" or before in _AFTER_PARAMETERS)):
            is_cast = depth or (b"=" in self.kept and b"operator" not in self.kept)
            return not is_cast and following != b"*" and (last == b")" or not _is_name(following))
        has_type = (
            before in _TYPES or _is_name(before) or before in (b"*", b"&") or (before == b">" and following == b";")
        )
        return has_type and _is_name(last) and following in (b";", b"=", b",", b")", b"{") and b"=" not in self.kept

    def _ends_a_run(self, at: int) -> bool:
        """Whether only macros stand between here and a closing brace or the start of a declaration."""
        for _ in range(20):
            at = self._after(at) if _MACRO.fullmatch(self.words[at]) else at
        return self.words[at] in _STARTS or self.words[at] in (b"}", b"~")

    def _is_type_and_name(self, at: int) -> bool:
        is_const = self.words[at] == b"const"
        at += is_const
        if not _is_name(self.words[at]):
            return is_const and (self.words[at] in _TYPES or self.words[at] in _TAGS)
        at = min(self._after_type(at), len(self.tokens))
        word = self.words[at]
        return word in (b"*", b"&", b"&&", b"operator") or (_is_name(word) and not self._is_attribute(at))

    def _as_function(self, at: int, end: int) -> range | None:
        """Rewrites `TEST(Cart, Empty)` and `TEST_CASE("a cart")` as functions with those words for parameters."""
        name, arguments = self.tokens[at], self.tokens[at + 2 : end - 1]
        if self.owner or not arguments or len(name[0]) < 3:
            return None
        first = arguments[0]
        if first.lastgroup == "string":
            self.text[first.start() : first.end()] = re.sub(rb"\W", b"_", first[0])
        elif not _is_name(first[0]):
            return None
        self.text[name.start() : name.start() + 3] = BY_MACRO + b" _"
        is_pair = len(arguments) == 3 and arguments[1][0] == b"," and _is_name(arguments[2][0])
        if len(arguments) > 1 and not is_pair:
            _blank(self.text, first.end(), arguments[-1].end())
        return None
