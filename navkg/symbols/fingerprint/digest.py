"""Fingerprints: a hash of code's tokens in one canonical spelling.

They are stored in users' notes, so what is hashed may never change. It is only ever text that could stand in the
source, never a grammar's node names or tree shape, and tests/symbols/test_fingerprint.py pins the values.
"""

from __future__ import annotations

from hashlib import sha256
from typing import TYPE_CHECKING

from navkg.symbols.grammars import language_part

if TYPE_CHECKING:
    from navkg.symbols.fingerprint.spelling import Spelling


def speller(grammar: str, source: bytes) -> Spelling:
    spelling: Spelling = language_part(grammar, "SPELLING")(source)
    return spelling


def digest(tokens: list[str]) -> str:
    # Lengths keep the tokens apart, whatever a string literal holds.
    return digest_bytes("".join(f"{len(token)}:{token}" for token in tokens).encode(errors="surrogatepass"))


def digest_bytes(data: bytes) -> str:
    return sha256(data).hexdigest()[:12]
