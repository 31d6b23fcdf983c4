"""Rust."""

from navkg.languages.rust.definitions import DEFINERS
from navkg.languages.rust.reader import RustReader
from navkg.languages.rust.spelling import RustSpelling
from navkg.symbols.definitions import Definitions

DEFINITIONS = Definitions(definers=DEFINERS)
SPELLING = RustSpelling
READER = RustReader
LINKING = None
