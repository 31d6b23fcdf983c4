"""Go."""

from navkg.languages.go.definitions import DEFINERS
from navkg.languages.go.reader import GoReader
from navkg.languages.go.spelling import GoSpelling
from navkg.symbols.definitions import Definitions

DEFINITIONS = Definitions(definers=DEFINERS)
SPELLING = GoSpelling
READER = GoReader
LINKING = None
