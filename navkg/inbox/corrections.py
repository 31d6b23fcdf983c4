"""The sentence of a prompt that states a lasting rule, or corrects the agent about how this project works.

It runs on every prompt, so it compares phrases instead of compiling patterns. It reads English only.
"""

from collections.abc import Iterator

from navkg.prose.sentences import sentences

_TYPED_CHARACTERS = 900  # a longer prompt is mostly a pasted plan or log, and only its two ends are someone's own words
_SENTENCE_CHARACTERS = 300
_LEAST_WORDS = 3


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} " for phrase in text.split("|"))


_OBJECTIONS = _phrases(
    "no|nope|wrong|stop|not like that|that's wrong|that is wrong|this is wrong|that's not right|that's not correct|"
    "that's incorrect|incorrect|correction|that's not how we do it|that's not how we do things|actually|again|ugh"
)
_LEAD_INS = _OBJECTIONS + _phrases(
    "ok|okay|yes|yeah|and|but|so|also|oh|ah|hey|wait|here|please|just|btw|fyi|note|important|thanks|remember|rule|"
    "by the way|one more thing|make sure to|make sure you|be sure to|remember to|remember that|note that|,"
)
_LASTING = _phrases(
    "from now on|from here on|going forward|for future reference|as a rule|general rule|house rule|the rule is|"
    "our rule|our convention|the convention is|the convention here|our policy|i told you|i've told you|i have told you|"
    "i already told you|i keep telling you|how many times do i|how many times have i"
)
_RULES = _phrases(
    "we always|we never|we should always|we should never|we must|we only use|we only ever|we don't use|we do not use|"
    "we no longer use|we don't allow|we prefer|you must always|you must never|you should always|you should never|"
    "you need to always|you have to always|don't ever|do not ever|i always want|i never want|i want you to always|"
    "i want you to never|whenever you|every time you|any time you|you keep|next time|in future|in the future ,|"
    "in the future please|stop using|stop adding|stop creating|stop putting|stop running|stop writing|stop committing"
)
_HERE = _phrases("this repo|this repository|this project|this codebase|our codebase|our team|this team|around here")
_HABITS = _phrases(
    "we use|we go through|we keep|we put|we run|we write|we name|we deploy|we're using|uses|always|"
    "never|must|don't use|do not use|go through|goes through|belong in|belongs in|live in|go in|has to|have to"
)
_CONTRASTS = _phrases("not|instead|rather than|never|only")
_FOR_NOW = _phrases(
    "for now|right now|this time|this once|yet|today|for the moment|this pr|this branch|this task|this test|this one|"
    "this case|never mind|i think|i guess|maybe|i wonder|not sure"
)
_QUESTIONS = _phrases("can|could|would|should|why|how|what|where|which|is|are|does|did|do we|do you|will|shall")
# After "always" or "never", these tell what happens, and order nothing.
_NO_ORDERS = _phrases("mind|seen|been|had|the|a|an|on|in|at|true|false|null|zero|empty|got|ran|saw|heard|thought")
_BANS = _phrases("don't|do not|we don't|we do not|you shouldn't|you can't")
# A ban on one of these is about the step in hand.
_AT_HAND = _phrases("it|that|this|them|those|these|need|have|want|think|know|care|worry|bother|do|anything")
_PUNCTUATION = str.maketrans({"\u2019": "'", **dict.fromkeys(",;:\u2013\u2014", " , "), **dict.fromkeys("!*()", " ")})


def stated_rule(prompt: str) -> str:
    """The sentence as it was typed, or ""."""
    is_long = len(prompt) > _TYPED_CHARACTERS
    was_objection, correction = False, ""
    for sentence in _sentences(prompt, is_long):
        said = _plain(sentence)
        objects, rest = _without_lead_in(said)
        is_statement = "?" not in sentence and not rest.startswith(_QUESTIONS)
        if len(sentence) <= _SENTENCE_CHARACTERS and len(rest.replace(",", "").split()) >= _LEAST_WORDS:
            if _has(said, _LASTING) and (is_statement or " i " in said or " from now on " in said):
                return sentence
            is_asked_for = said.startswith((" remember , ", " remember that ", " rule , "))
            is_lasting = is_statement and not is_long and not _has(said, _FOR_NOW)
            if is_lasting and (is_asked_for or _is_rule(rest)):
                return sentence
            if is_lasting and (objects or was_objection) and _corrects(rest):
                correction = correction or sentence
        was_objection = objects and len(rest) < 40
    return correction


def _sentences(prompt: str, is_long: bool) -> Iterator[str]:
    """Not those of code, a quotation, a heading or a table."""
    if "```" in prompt or "~~~" in prompt:
        from navkg.notes.markdown import without_code  # its patterns would slow every prompt

        prompt = without_code(prompt)
    lines = [line for line in prompt.split("\n") if line.strip()]
    for line in [*lines[:1], *lines[1:][-1:]] if is_long else lines:
        if not line.startswith(("    ", "\t")) and not line.lstrip().startswith((">", "#", "|", "+", "//", '"')):
            yield from sentences(line.strip().lstrip("-* ")[: _TYPED_CHARACTERS * 2], informal=True)


def _plain(sentence: str) -> str:
    """In small letters, with a space around each word, and a comma for each pause."""
    words = sentence.lower().replace(" - ", ",").translate(_PUNCTUATION).rstrip(". ").split()
    return f" {' '.join(words)} ".replace(" dont ", " don't ").replace(" thats ", " that's ")


def _without_lead_in(said: str) -> tuple[bool, str]:
    """Whether it opens with an objection, and what follows the words that only lead in."""
    objects = False
    while not said.startswith(_RULES) and (lead := next((lead for lead in _LEAD_INS if said.startswith(lead)), None)):
        objects |= lead in _OBJECTIONS
        said = said[len(lead) - 1 :]
    return objects, said


def _is_rule(said: str) -> bool:
    clauses = [_without_lead_in(f" {clause.strip()} ")[1] for clause in said.split(" , ")]
    if said.startswith(_RULES) or any(clause.startswith(_RULES) or _is_order(clause) for clause in clauses):
        return True
    if _has(said, _HERE) and _has(said, _HABITS):
        return True
    if _is_ban(said) and _has(said, (" instead ", " , use ", " directly ", " by hand ", " ever ", " , we ")):
        return True
    is_choice = said.startswith(" we use ") and _has(said, (*_CONTRASTS, " here "))
    return is_choice or _has(said, (" must always ", " must never "))


def _is_ban(said: str) -> bool:
    ban = next((ban for ban in _BANS if said.startswith(ban)), None)
    banned = said[len(ban) :].split() if ban else []
    return len(banned) >= _LEAST_WORDS and not any(f" {word} " in _AT_HAND for word in banned[:2])


def _is_order(clause: str) -> bool:
    """As in "always run the linter", and not "always fails on Mondays" or "never called"."""
    first, verb, *rest = [*clause.split(), "", ""]
    tells = verb.endswith(("ed", "ing", "s")) and not verb.endswith(("ss", "eed", "ring"))
    return first in ("always", "never") and any(rest) and not tells and f" {verb} " not in _NO_ORDERS


def _corrects(said: str) -> bool:
    """Most objections are to one step. These say how things are done here."""
    is_swap = said.startswith(" use ") and _has(said, _CONTRASTS)
    return is_swap or _is_ban(said) or _has(said, (*_HABITS, " , not "))


def _has(said: str, phrases: tuple[str, ...]) -> bool:
    return any(phrase in said for phrase in phrases)
