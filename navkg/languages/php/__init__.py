"""PHP, with Composer's autoloading."""

from navkg.languages.php.definitions import PhpDefinitions
from navkg.languages.php.linking import PhpLinking
from navkg.languages.php.reader import PhpReader
from navkg.languages.php.spelling import PhpSpelling

DEFINITIONS = PhpDefinitions()
SPELLING = PhpSpelling
READER = PhpReader
LINKING = PhpLinking
