"""Python."""

from navkg.languages.python.definitions import DEFINERS
from navkg.languages.python.reader import PythonReader
from navkg.languages.python.spelling import PythonSpelling
from navkg.symbols.definitions import Definitions

DEFINITIONS = Definitions(definers=DEFINERS)
SPELLING = PythonSpelling
READER = PythonReader
LINKING = None
