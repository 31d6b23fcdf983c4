"""JavaScript and TypeScript."""

import re

# A generic call signature on a line of its own, after a member with no semicolon
_SIGNATURE = rb"""(?<!=>\n)(?<=[\w>\])}"'/]\n)[ \t](?=[ \t]{0,80}<(?:[^\n]{1,300}>\(|\n))"""
_IMPORTED_TYPE = rb"""(?<=[<,|&])(\s{0,80}+)(import\(["'][^"'\n]{1,200}["']\))(?=\.[A-Z])"""  # f<import("a").B>


def _mended(source: bytes) -> bytes:
    """With the valid TypeScript that the grammar stumbles over replaced, byte for byte."""
    return re.sub(_IMPORTED_TYPE, lambda match: match[1] + b"_" * len(match[2]), re.sub(_SIGNATURE, b";", source))


MENDED = _mended
