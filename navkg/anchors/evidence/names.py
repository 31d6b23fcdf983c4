"""Whether the code that an imported rule tells you to use is anywhere in the project."""

import builtins
import re

from navkg.anchors.evidence import wording
from navkg.anchors.evidence.search import Search
from navkg.anchors.tree import Tree
from navkg.base.paths import is_prose
from navkg.prose.sentences import sentences

_MOST_NAMES = 6
# A class of two words or more, or a call of a function of two. One word, or a dotted name, is as often a library's.
_CLASS = r"(?:[A-Z][a-z0-9]+){2,8}"
_FUNCTION = r"_?[a-z][a-z0-9]*(?:(?:[A-Z][a-z0-9]+){1,8}|(?:_[a-z0-9]+){1,8})"
_ORDER = r"(?i:\b(?:call|use|extend|subclass|through|via)(?: the)?) "
_USED = re.compile(
    rf"`({_CLASS})(?:\.\w+)?(?:\(\))?`|`({_FUNCTION})\(\)`"
    rf"|{_ORDER}`?({_CLASS}(?=(?:\.\w+)?\(| class\b)|{_FUNCTION}(?=\())"
)
# These words mark a name as made up, not there yet, a library's, or known to be gone.
_BEFORE_ANOTHER = re.compile(r"(?i)\b(?:e\.g|example|such as|like|if|prefer|consider|nam(?:e|ing)\w*)\b|\w['’]s $")
_AFTER_ANOTHER = re.compile(
    r" (?:from (?!the )`?[\w@-]++(?![/.]\w)"
    r"|(?:does not|no longer) exist|(?:is|was|has been) (?:gone|removed|deprecated))"
)
_RULE_FILE = re.compile(r"^\.agent/|(?:\.mdc|(?:^|/)\.\w+rules)$")


def names_to_use(rule: str) -> list[str]:
    """By the text alone, so that every branch imports the same bytes."""
    found = []
    for sentence in sentences(rule[: wording.CHARACTERS_READ]):
        for match in _USED.finditer(sentence):
            name = match[1] or match[2] or match[3]
            is_foreign = _BEFORE_ANOTHER.search(sentence[: match.start()]) or _AFTER_ANOTHER.match(
                sentence, match.end()
            )
            is_no_code = name.endswith("Case") or hasattr(builtins, name)
            found += [] if is_foreign or is_no_code or wording.is_warned_off(name, sentence) else [name]
    return list(dict.fromkeys(found))[:_MOST_NAMES]


def home_of(tree: Tree, name: str) -> str | None:
    """A file that has the name outside its comments, or as its own. Tests and manifests count.

    A tool's name stands there in lower case, as `typescript` does.
    """
    search = Search(tree)
    for word in dict.fromkeys((name, name.lower())):
        for path in search.listed([word]):
            if not (is_prose(path) or _RULE_FILE.search(path)) and search.text(path).has(word):
                return path
    return next((path for path in tree.paths() if f"/{name}." in f"/{path}" and not is_prose(path)), None)
