"""Whether a commit's message holds a lesson, how much of one, and the sentence that states it."""

import re
from typing import NamedTuple

from navkg.base.text import shortened
from navkg.learn import prose
from navkg.learn.cues import SentenceCues, cues_of, is_housekeeping, stands_alone
from navkg.prose.word_classes import FORBIDDING, any_of, either

SUMMARY_CHARACTERS = 280
_LEAST_REASON = 4  # words
_FULL_ACCOUNT = 30  # words
_USUAL_SENTENCES = 12

_BOT = re.compile(
    r"(?i)\b(?:dependabot|renovate|greenkeeper|snyk|pre-commit-ci|github-actions|\w+-release|release-\w+)\b"
)
_TAGS = re.compile(r"(?:\[[^\]]{1,30}\] ?|[\w./, -]{1,30}(?:\([^)]{0,40}\))?!?: ){1,3}")
_NUMBER_AT_END = re.compile(r" \([#!]\d+\)$")
_REVERT = re.compile(
    r"(?i)\W{0,3}(?:partial(?:ly)? )?(?:revert(?:s|ed|ing)?|"
    r"(?:roll(?:ed)? ?back|back(?:ed)? ?out)(?!.{0,30}\b(?:on|when|if)\b))\b"
)
_ITS_EFFECT = re.compile(r"(?i)(?:[:,;—]| -) (?:(?:it|this|that|which|as) \w+ \w|(?:breaks|broke|leaks|crashes|too) )")
_REAPPLIED = re.compile(r"(?i)revert\W{1,3}revert\b|re-?(?:apply|land)\b")
_FIX = re.compile(
    rf"(?i)\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|regression|work ?around|{either(FORBIDDING)}|avoid|prevent|stop"
    r"|correct|guard|repair|undo)\b|修复|修正"
)
_GUARDS = re.compile(r"(?i)^(?:handle|validate|reject|ensure)\b|\b(?:check|guard)\b")
_TROUBLE = re.compile(
    r"(?i)(?:this (?:\w+ )?)?(?:fix|resolv|address|correct)(?:e|es|ed|s)? (?:\S+ ){1,6}?"
    r"(?:where(?:by)?|in which|(?:that|which) (?=\w+(?:ed|s) |made|left|broke|could|would)|caus(?:ed|ing)) ?"
)
_CLOSES = re.compile(r"(?im)^fix(?:es|ed)?:? +(?:#|http|[0-9a-f]{7})")
_OTHER_KIND = re.compile(r"(?i)\W{0,3}(?:feat(?:ure)?|add(?:s|ed)?|implement|introduce|refactor|initial|support)\b")
_ROUTINE = re.compile(
    r"(?i)\W{0,3}(?:(?:docs?|style|release|deps|wip)(?:\([^)]{0,40}\))?!?:|\w+\((?:deps|release|docs?)[\w-]*\)"
    r"|bump|merge (?:branch|pull|remote)|(?:fixup|squash)!|(?:prepare |preparing )?(?:for )?(?:release|version) v?\d"
    r"|v?\d++\.\d\S*+$|(?:update|upgrade) \S+ (?:from \S+ )?to v?\d|(?:update|upgrade) (?:all )?dep|regenerate"
    r"|(?!fix)[\w ]{0,30}version v?\d++\.\d\S*+$)"
)
_NO_REASON = any_of("""
    accident* by_mistake wrong_branch (?:no_longer|not)_(?:needed|necessary|required) as_(?:discussed|requested)
    meant_to_(?:push|commit|merge) not_(?:intended|meant)_(?:for|to) not_ready too_soon insert_reasoning
""")

Told = list[tuple[str, SentenceCues]]  # a message's sentences


class Lesson(NamedTuple):
    """`worth` is from 0 to 1, by the words alone. `gist` is the little that a repeat would say again."""

    origin: str
    worth: float
    summary: str
    text: str
    gist: str


class MessageReading(NamedTuple):
    """`mends` is for a fix, and for a new check, which is a fix in all but name."""

    mends: bool
    reverts: list[str]
    lesson: Lesson | None


def read_message(author: str, message: str) -> MessageReading:
    subject, body = prose.subject_and_body(message)
    reverts, title = prose.reverted_commits(body), _title(subject)
    if _BOT.search(author):
        return MessageReading(False, reverts, None)
    if _REAPPLIED.match(subject):  # a fix that is made again
        return MessageReading(bool(_FIX.search(subject)), reverts, None)
    is_squash = body.lstrip().startswith("* ")  # where a revert is one step of many
    is_named = _REVERT.match(subject) or _REVERT.match(title) or title.lower().endswith("(revert)")
    is_revert = bool(is_named or (reverts and not is_squash))
    if not is_revert and (_ROUTINE.match(subject) or _ROUTINE.match(title) or is_housekeeping(subject)):
        return MessageReading(False, [], None)
    written = prose.authored(body)
    text = f"{subject}\n\n{written}".strip()
    told = _told(written, title, is_squash)
    if is_revert:
        return MessageReading(False, reverts, _revert(subject, told, text))
    is_new_work = _OTHER_KIND.match(subject) or (_OTHER_KIND.match(title) and not _FIX.match(subject))
    mends = not is_new_work and bool(_FIX.search(subject) or _CLOSES.search(body) or cues_of(title).harm)
    guards = _GUARDS.search(title) is not None and not subject.lower().startswith("feat")
    return MessageReading(mends or guards, [], None if is_new_work else _fix(title, told, text, mends))


def title_of(message: str) -> str:
    """The subject, without its tags and its pull request's number."""
    return _title(prose.subject_and_body(message)[0])


def _best_sentence(told: Told) -> str:
    """The one that says most, after the one that it refers to. Of equals, the first: trouble comes before remedy."""
    at = max(range(len(told)), key=lambda at: told[at][1].weight + 0.1 * stands_alone(told[at][0]) - 0.03 * at)
    sentence = told[at][0]
    with_previous = f"{told[at - 1][0].rstrip('.:')}. {sentence}" if at else sentence
    return with_previous if not stands_alone(sentence) and len(with_previous) <= SUMMARY_CHARACTERS else sentence


def as_summary(text: str) -> str:
    return shortened(text.rstrip(".:, "), SUMMARY_CHARACTERS)


def _title(subject: str) -> str:
    tags = _TAGS.match(subject)
    # A long clause before a colon is part of the sentence.
    is_tagged = tags and len(tags[0].split()) <= 3 and not _REVERT.match(subject)
    return _NUMBER_AT_END.sub("", subject[tags.end() :] if tags and is_tagged else subject)


def _told(written: str, title: str, is_squash: bool) -> Told:
    """The body's sentences, but for the subjects that a squash lists."""
    blocks = prose.paragraphs(written)
    if is_squash:
        subjects = {line[2:].strip() for line in written.split("\n") if line.startswith("* ")}
        blocks = [block for block in blocks if block[2:] not in subjects or cues_of(block[2:]).cause == 1]
    found = {sentence: block.startswith("- ") for block in blocks for sentence in prose.prose_sentences(block)}
    return [(one, _cues_in(one, is_item)) for one, is_item in found.items() if one.rstrip(".") != title]


def _cues_in(sentence: str, is_item: bool) -> SentenceCues:
    """A short item of a list is a change, whatever its first word. But "Fixes a bug where" opens an account."""
    if trouble := _TROUBLE.match(sentence):
        return cues_of(f"when {sentence[trouble.end() :]}")._replace(action=False, recounts=True)
    cues = cues_of(sentence)
    is_change = is_item and cues.cause < 1 and prose.length_in_words(sentence) < 16
    return cues._replace(action=True, recounts=False) if is_change else cues


def _revert(subject: str, told: Told, text: str) -> Lesson | None:
    """Whatever its author added to git's own words is the reason, in any language."""
    subject = _NUMBER_AT_END.sub("", subject)
    own_words = subject.rpartition('"')[2]
    told = [one for one in told if not _is_bookkeeping(*one)]
    if _words(told) >= _LEAST_REASON:
        summary = f"{subject}: {_best_sentence(told)}"
        worth = 0.15 + 0.3 * _fullness(_account(told)) + 0.8 * _depth(told)
    elif (cues_of(own_words).cause or _ITS_EFFECT.search(own_words)) and not _NO_REASON.search(own_words.lower()):
        summary, worth = subject, 0.3 + 0.3 * cues_of(own_words).harm
    else:
        return None
    worth = min(worth, 1) * (0.6 if is_housekeeping(summary) else 1)
    return Lesson("revert", worth, as_summary(summary), text, summary)


def _is_bookkeeping(sentence: str, cues: SentenceCues) -> bool:
    if 'Revert "' in sentence:
        return not cues_of(sentence.rpartition('"')[2]).cause
    names_commit = _REVERT.match(sentence.removeprefix("This ")) and not (cues.cause or cues.harm)
    rest, excuses = _NO_REASON.subn("", sentence.lower())
    return bool(names_commit or (excuses and not cues_of(rest).harm))


def _fix(title: str, told: Told, text: str, mends: bool) -> Lesson | None:
    """A commit that doesn't call itself a fix is one if it tells of grave harm and its cause."""
    own = cues_of(title)
    if own.cause == 1:
        told = [(title, own._replace(action=False)), *told]
    telling = _account(told)
    account = [cues for _, cues in telling]
    has_cause = any(cues.cause for cues in account)
    harm = max((cues.harm for cues in account), default=0)
    if mends:
        is_explained = has_cause or any(cues.harm or cues.rule or cues.recounts for cues in account)
    else:
        is_explained = has_cause and (harm == 1 or any(cues.cause and cues.harm and cues.recounts for cues in account))
    if not is_explained or _words(told) < 6:
        return None
    cause = _best_sentence(telling)
    opens_with_trouble = told[0][1].recounts or told[0][1].cause == 1
    worth = (0.1 * opens_with_trouble + 0.9 * _depth(told)) * (1 if mends else 0.8)
    worth *= (0.4 + 0.6 * _fullness(telling)) * (0.5 if is_housekeeping(cause) else 1)
    summary = cause if cause == title or (stands_alone(cause) and _shows_topic(cause, title)) else f"{title}: {cause}"
    return Lesson("fix", worth, as_summary(summary), text, f"{title} {cause}")


def _account(told: Told) -> Told:
    """What is said of the trouble, and not of the change."""
    return [(sentence, cues) for sentence, cues in told if not cues.action or cues.cause == 1]


def _words(told: Told) -> int:
    return prose.length_in_words(" ".join(sentence for sentence, _ in told))


def _fullness(told: Told) -> float:
    """From 0 to 1. A few words can name a cause, but not explain it."""
    return min(1, _words(told) / _FULL_ACCOUNT)


def _shows_topic(sentence: str, title: str) -> bool:
    """Or has no room for the title before it."""
    words = [{word[:4] for word in re.findall(r"\w{4,}", text.lower())} for text in (sentence, title)]
    return bool(words[0] & words[1]) or "`" in sentence or len(title + sentence) > SUMMARY_CHARACTERS


def _depth(told: Told) -> float:
    """From 0 to 1. A long message holds every cue by chance, and a list of changes is not one lesson."""
    first, second, third = [*sorted((cues.weight for _, cues in told), reverse=True), 0, 0][:3]
    account = sum(not cues.action for _, cues in told) / len(told)
    focus: float = min(1, _USUAL_SENTENCES / len(told)) ** 0.3
    return min(1, 0.65 * first + 0.3 * second + 0.2 * third) * (0.7 + 0.3 * account) * focus
