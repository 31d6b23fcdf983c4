"""Ruby, with the idioms of Rails."""

from navkg.languages.ruby.definitions import RubyDefinitions
from navkg.languages.ruby.linking import RubyLinking
from navkg.languages.ruby.reader import RubyReader
from navkg.languages.ruby.spelling import RubySpelling

DEFINITIONS = RubyDefinitions()
SPELLING = RubySpelling
READER = RubyReader
LINKING = RubyLinking
