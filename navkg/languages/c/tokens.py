"""The tokens of C and C++, as the preprocessor sees them."""

import re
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


@lru_cache(maxsize=1)
def tokens_of(source: bytes) -> list[Token]:
    """A directive is one token."""
    return list(_TOKEN.finditer(source))


def inside(directive: Token) -> list[Token]:
    """What follows the `#`, without comments."""
    found = _IN_DIRECTIVE.finditer(directive.string, directive.start() + 1, directive.end())
    return [token for token in found if token.lastgroup != "comment"]
