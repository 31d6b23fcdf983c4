"""JavaScript."""

from navkg.languages.javascript.definitions import DEFINERS
from navkg.languages.javascript.reader import JavaScriptReader
from navkg.languages.javascript.spelling import JavaScriptSpelling
from navkg.symbols.definitions import Definitions

DEFINITIONS = Definitions(definers=DEFINERS)
SPELLING = JavaScriptSpelling
READER = JavaScriptReader
LINKING = None
