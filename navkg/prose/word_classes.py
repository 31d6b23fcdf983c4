"""English words by what they do in a sentence. A feature joins the classes that it needs, and gives them its weights.

A class has white space between its phrases. In a phrase, `_` is a space and a last `*` is any ending. The shared
classes hold plain words only, but a feature's own phrases may be regular expressions.
"""

import re

FORBIDDING = "never do_not don't"
INSISTING = f"must always {FORBIDDING}"  # no description has these
OBLIGING = "has_to have_to need_to needs_to"
ADVISING = "avoid prefer"
UNABLE = "cannot can't"
NEGATING = "never not no"
NEGATED_VERBS = f"don't doesn't isn't aren't won't {UNABLE}"
REJECTING = "instead_of rather_than"
ORDERING = "before after"
CONDITIONS = "when if unless during after"
OCCASIONS = f"{CONDITIONS} before while for in on"  # what starts the clause that says where a rule applies
# At the start of a sentence, these tie it to the one before.
LINKING = "also and but so then however otherwise therefore thus"
POINTING_BACK = "its they those these such"
# The words of one row rule each other out.
EXCLUSIVE = (
    "enable disable", "true false", "required optional", "allow forbid", "allow deny", "allow reject", "accept reject",
    "include exclude", "include skip", "include ignore", "before after", "public private", "first last", "up down",
    "ascending descending", "sync async", "tabs spaces", "uppercase lowercase", "manually automatically",
    "eager lazy", "eagerly lazily", "hourly daily weekly monthly", "hourly nightly weekly monthly", "relative absolute",
)  # fmt: skip

# Stored digests of imported passages rest on this, so it takes nothing from the classes above, which may grow.
_BAN = (
    r"(?i)^\W*no\b|\bnot\W*$|\b(?:never|(?:do|must|should|may|shall) not|not (?:to|allowed|permitted)|cannot"
    r"|don['’]?ts?|avoid|forbidden|prohibited|banned|disallowed|anti-?patterns?|mistakes|bad"
    r"|wrong|off.limits|nunca|evit\w+|pro[hi]+bid\w+|interdit\w*|verboten)\b|禁止|不要|금지|[❌🚫⛔]"
)


def phrases(*classes: str) -> list[str]:
    return [phrase.replace("_", " ") for words in classes for phrase in words.split()]


def either(*classes: str) -> str:
    """A group for a regular expression, which takes a curly apostrophe too."""
    return "(?:" + "|".join(phrases(*classes)).replace("*", r"\w*").replace("n't", "n['’]t") + ")"


def any_of(*classes: str, flags: int = 0) -> re.Pattern[str]:
    """Finds one of the phrases as whole words."""
    return re.compile(rf"\b{either(*classes)}\b", flags)


def is_ban(label: str) -> bool:
    """Whether a heading or a lead-in may forbid what follows it."""
    return bool(re.search(_BAN, label))
