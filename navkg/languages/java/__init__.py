"""Java."""

from navkg.languages.java.definitions import DEFINERS
from navkg.languages.java.reader import JavaReader
from navkg.languages.java.spelling import JavaSpelling
from navkg.symbols.definitions import Definitions

DEFINITIONS = Definitions(definers=DEFINERS)
SPELLING = JavaSpelling
READER = JavaReader
LINKING = None
