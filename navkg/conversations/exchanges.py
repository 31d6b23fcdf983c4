"""An exchange: what the user settled over one or more turns, with what led to it and the agent's closing words."""

import math
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, compress

from navkg.base.text import one_line, shortened, with_slashes
from navkg.conversations import rulings
from navkg.conversations.prompts import without_addresses
from navkg.conversations.rulings import all_sentences, question_before
from navkg.conversations.turns import Turn
from navkg.inbox.proposal import digest, id_for
from navkg.inbox.redact import WITHHELD, passwords_in, redacted
from navkg.index.exchanges import AGENT, USER, Exchange
from navkg.notes.markdown import without_code
from navkg.prose.tokens import estimate_tokens
from navkg.prose.words import joined_terms
from navkg.search.question import telling_terms

_MOST_TURNS = 14
_MOST_BETWEEN = 2  # turns that settle nothing, between two that do
_LEADING_TURNS = 2
_FURTHER_RULING, _MOST_FURTHER = 0.3, 4
_TOKENS, _CLOSING_TOKENS, _LEADING_TOKENS = 680, 320, 130  # which leaves room, in 900, for the frame and the files
_LABEL_TOKENS = 4
_SENTENCE_CHARACTERS = 700
_SHORT_ANSWER_WORDS = 12
_OPTIONS_CHARACTERS = 500
_RULE_CHARACTERS = 240
_RESTATED, _RESTATING_CHARACTERS = 4, 240  # an agent that sums up has so many of the matter's terms
_MOST_RULES, _MOST_FILES = 4, 4
_INDEXED_CHARACTERS, _ANSWERED_TERMS, _DEFINED_TERMS = 6_000, 150, 30
_DEFINED = r"\b(?:def|fn|fun|func|function) (\w{1,80})[(<]"
_INSTRUCTION_FILES = (
    "agents.md",
    "claude.md",
    "gemini.md",
    "claude.local.md",
    "copilot-instructions.md",
    ".cursorrules",
)


class Matter:
    """Turns that rule on one subject, after the `leading` ones that brought it up."""

    def __init__(self, leading: Sequence[Turn]) -> None:
        self.leading = list(leading)
        self.turns: list[tuple[Turn, float]] = []

    def takes(self, turn: Turn) -> bool:
        if not self.turns:
            return True
        since_ruling = next(at for at, (_, weight) in enumerate(reversed(self.turns)) if weight >= rulings.KEPT)
        if _is_written_down(turn):
            return True
        if not turn.words or since_ruling > _MOST_BETWEEN or len(self.turns) == _MOST_TURNS:
            return False
        return _goes_on(turn, [each for each, _ in self.turns[-_MOST_BETWEEN - 1 :]])

    def finish(self) -> list[Turn]:
        """Returns the turns after the last ruling, but for a short answer that led to the closing words."""
        last = max(at for at, (_, weight) in enumerate(self.turns) if weight >= rulings.KEPT)
        after = [turn for turn, _ in self.turns[last + 1 :]]
        confirms = bool(after and question_before(after[0]) and _is_short(after[0]) and after[0].reply)
        self.turns = self.turns[: last + 1 + confirms]
        return after[confirms:]


class Matters:
    """Those of a conversation. Turns before the offset `settled` were dealt with, and can only lead up to one.

    Afterwards, `resume` and `settled` say from where the conversation must be read when it has grown.
    """

    def __init__(self, turns: Iterable[Turn], resume: int = 0, settled: int = 0) -> None:
        self._turns, self.resume, self.settled = turns, resume, settled

    def __iter__(self) -> Iterator[Matter]:
        matter, settled = Matter([]), self.settled
        for turn in self._turns:
            turn.is_first &= not settled
            weight = rulings.weight(turn) if turn.offset >= settled else -math.inf
            if matter.turns and _is_written_down(turn):
                weight = rulings.KEPT
            if not matter.takes(turn):
                rest = matter.finish()
                yield matter
                matter = Matter(rest[-_LEADING_TURNS:])
            if matter.turns or weight >= rulings.KEPT:
                matter.turns.append((turn, weight))
            else:
                matter.leading = [*matter.leading, turn][-_LEADING_TURNS - 1 :]
            # The last turn may yet prove a ruling, once its reply has come.
            self.settled = matter.turns[0][0].offset if matter.turns else max(settled, turn.offset)
            self.resume = matter.leading[0].offset if matter.leading else self.settled
        if matter.turns:
            matter.finish()
            yield matter


def _goes_on(turn: Turn, earlier: Sequence[Turn]) -> bool:
    """Whether it is still about the same thing."""
    if rulings.answers_the_agent(turn) or not (terms := telling_terms(turn.words)):
        return True
    known = telling_terms(" ".join(f"{each.words} {each.reply[-_OPTIONS_CHARACTERS * 2 :]}" for each in earlier))
    if rulings.is_conceded(turn) and len(known & telling_terms(turn.first_reply[:_RESTATING_CHARACTERS])) >= _RESTATED:
        return True
    is_just_begun = earlier[-1].is_first and not earlier[-1].edited
    least = 1 if len(terms) <= 2 or is_just_begun else 2
    return len(terms & known) >= least or (bool(turn.redone) and _is_short(turn))


def _is_short(turn: Turn) -> bool:
    return rulings.length_in_words(turn.words) <= _SHORT_ANSWER_WORDS


def exchange_of(matter: Matter, conversation: str, folders: Sequence[str], unknown_time: float) -> Exchange | None:
    """None where the rule went into an instruction file. Paths are kept from the first of `folders` that has them."""
    weighed = _not_written_down(matter.turns)
    ruled = [(turn, weight) for turn, weight in weighed if weight >= rulings.KEPT]
    if not ruled:
        return None
    turns = [turn for turn, weight in weighed if weight >= rulings.KEPT or rulings.statements(turn.words)]
    _withhold_echoes([*matter.leading[-_LEADING_TURNS:], *(turn for turn, _ in matter.turns)])
    best, weight = max(ruled, key=lambda pair: pair[1])
    first = matter.turns[0][0]
    leading = [turn for turn in matter.leading[-_LEADING_TURNS:] if turn.words and _leads_to(turn, first)]
    opening = _kept(" ".join(turn.words for turn in leading), turns, _LEADING_TOKENS)
    rules = _rules(turn for turn, _ in ruled)
    edited = [path for turn in turns for path in turn.redone] + [path for turn in turns for path in turn.edited]
    edited = edited or first.edited_before * first.stopped
    files = list(dict.fromkeys(filter(None, (_inside(path, folders) for path in edited))))[:_MOST_FILES]
    summary, lines = _summary(best), _lines(turns, _TOKENS - _cost(opening))
    by_user = [_by_sentence(text) for speaker, text in [*[(USER, opening)] * bool(opening), *lines] if speaker == USER]
    by_agent = [_by_sentence(text) for speaker, text in [*lines, (AGENT, " ".join(files))] if speaker == AGENT]
    # A resumed or forked conversation repeats its turns, with their times.
    key = f"correction:{digest(f'{first.time or conversation} {redacted(first.words)}')}"
    return Exchange(
        id=id_for(key),
        key=key,
        conversation=digest(conversation),
        at=seconds(ruled[-1][0].time) or unknown_time,
        weight=round(weight + _FURTHER_RULING * min(len(ruled) - 1, _MOST_FURTHER), 1),
        summary=summary,
        rules=rules,
        leading=opening,
        lines=lines,
        asked=joined_terms(
            without_addresses(redacted("\n".join(turn.words for turn in (*leading, *turns))))[:_INDEXED_CHARACTERS]
        ),
        answered=_commonest_terms([*leading, *turns]),
        files=files,
        by_user=list(chain(*by_user)),
        by_agent=list(chain(*by_agent)),
        opening=len(by_user[0]) if by_user else 0,
        is_firm=any(map(rulings.is_firm, rules)),
        subjects={rule: sorted(rulings.subject_of(rule)) for rule in (summary, *rules)},
    )


def _by_sentence(text: str) -> list[str]:
    return [" ".join(sorted(telling_terms(without_addresses(each)))) for each in all_sentences(text)]


def _withhold_echoes(turns: Sequence[Turn]) -> None:
    """A password that one turn gives, or is, goes from them all."""
    for password in passwords_in((turn.before, turn.words) for turn in turns):
        for turn in turns:
            texts = (turn.words, turn.before, turn.first_reply, turn.reply)
            turn.words, turn.before, turn.first_reply, turn.reply = (text.replace(password, WITHHELD) for text in texts)


def _leads_to(turn: Turn, first: Turn) -> bool:
    return len(telling_terms(turn.words)) > 1 and (turn.is_first or first.stopped or _goes_on(first, [turn]))


def _not_written_down(weighed: list[tuple[Turn, float]]) -> list[tuple[Turn, float]]:
    """Without a turn that had a rule put into the host's instructions, and the ruling before, which it may mean."""
    kept: list[tuple[Turn, float]] = []
    for turn, weight in weighed:
        if _is_written_down(turn):
            del kept[max((at for at, (_, each) in enumerate(kept) if each >= rulings.KEPT), default=len(kept)) :]
        else:
            kept.append((turn, weight))
    return kept


def _is_written_down(turn: Turn) -> bool:
    """Where only the prompts are known, asking for it must do."""
    said = turn.words.lower()
    if not turn.reply:
        return any(name in said for name in _INSTRUCTION_FILES)
    edited = (os.path.basename(with_slashes(path)).lower() for path in turn.edited)
    return any(name in _INSTRUCTION_FILES and name.removesuffix(".md").lstrip(".") in said for name in edited)


def _summary(turn: Turn) -> str:
    """Its most rule-like sentence or, for a short answer, that with its question."""
    said = all_sentences(redacted(turn.words))
    best = max(said, key=lambda each: (not rulings.is_question(each), rulings.rule_weight(each), len(each) > 20))
    if _is_short(turn) and (question := question_before(turn)):
        best = f"{redacted(question)} {' '.join(said)}"
    return shortened(one_line(best), _RULE_CHARACTERS)


def _rules(turns: Iterable[Turn]) -> list[str]:
    """The sentences that could stand alone as a rule. Those of a terse turn come first."""
    found = {}
    for turn in turns:
        if turn.chosen and _is_short(turn):  # an option of a dialog means nothing without its question
            continue
        for sentence in rulings.statements(redacted(turn.words)):
            weight = rulings.rule_weight(sentence) + rulings.RULE * (turn.stopped and bool(turn.edited_before))
            stands_alone = len(sentence) <= _RULE_CHARACTERS and sentence[-1] != ":" and rulings.subject_of(sentence)
            if weight >= rulings.RULE and stands_alone and not rulings.describes(sentence):
                found[one_line(sentence)] = weight - len(sentence) / _RULE_CHARACTERS - len(turn.words) / 1_000
    return sorted(found, key=lambda sentence: -found[sentence])[:_MOST_RULES]


def _commonest_terms(turns: Sequence[Turn]) -> str:
    """Of the agent's replies, which name the code that the user only describes. Of code, only what it defines."""
    replies = redacted("\n".join(without_code(turn.reply) for turn in turns))
    counts = Counter(joined_terms(without_addresses(replies)).split())
    texts = (text for turn in turns for text in (turn.first_reply, turn.reply) if "```" in text)
    defined = joined_terms(redacted(" ".join(sorted({name for text in texts for name in re.findall(_DEFINED, text)}))))
    commonest = (" ".join([term] * min(count, 3)) for term, count in counts.most_common(_ANSWERED_TERMS))
    return " ".join([*commonest, *defined.split()[:_DEFINED_TERMS]])


def _lines(turns: Sequence[Turn], tokens: int) -> list[tuple[str, str]]:
    closed = next((turn for turn in reversed(turns) if turn.reply), None)
    closing = _closing(closed, turns) if closed else ""
    lines: list[tuple[str, str]] = []
    for turn in turns:
        if not (lines and lines[-1][0] == AGENT) and (asked := _asked(turn)):
            lines.append((AGENT, asked))
        lines.append((USER, redacted(turn.words)))
        if turn is closed and closing:
            lines.append((AGENT, closing))
    return _fitted(lines, closing, tokens - _cost(closing))


def _closing(closed: Turn, turns: Sequence[Turn]) -> str:
    """An agent says what it has understood before it sets to work, or when it has done. The rest is a report."""
    subject = {term for turn in turns for term in telling_terms(turn.words)}
    text = without_code("\n".join(dict.fromkeys((closed.first_reply, closed.reply))))
    if _cost(text) > _CLOSING_TOKENS:
        text = "\n".join(each for each in all_sentences(text) if not subject.isdisjoint(telling_terms(each)))
    return _kept(text, turns, _CLOSING_TOKENS)


def _asked(turn: Turn) -> str:
    """What the turn replies to: all of a short text. Of a long one, a short answer needs the question or options."""
    text = without_code(turn.before)
    if len(text) > _OPTIONS_CHARACTERS:
        question = question_before(turn) if _is_short(turn) else ""
        needs_options = question and len(telling_terms(question)) < 4
        text = " ".join(all_sentences(text[-_OPTIONS_CHARACTERS:])[1:]) if needs_options else question
    return one_line(redacted(text))


def _kept(text: str, turns: Sequence[Turn], tokens: int) -> str:
    """Of a text around the user's words, as many sentences as fit: those that have the most of those words."""
    subject = Counter(term for turn in turns for term in telling_terms(turn.words))
    said = [each for each in all_sentences(redacted(text)) if any(map(str.isalnum, each))]
    return " ".join(filter(None, _within(said, subject, tokens)))


def _fitted(lines: list[tuple[str, str]], closing: str, tokens: int) -> list[tuple[str, str]]:
    """A long exchange loses the agent's earlier words first, and then the sentences that stray from its subject."""
    if sum(_cost(text) + _LABEL_TOKENS for _, text in lines if text is not closing) <= tokens:
        return lines
    following = [*(text for _, text in lines[1:]), ""]
    lines = [
        (speaker, text)
        for (speaker, text), answer in zip(lines, following, strict=True)
        if speaker == USER or text is closing or rulings.length_in_words(answer) <= _SHORT_ANSWER_WORDS
    ]
    mentions = Counter(term for _, text in lines for term in telling_terms(text))
    pieces = list(_pieces(lines, closing))
    said = [" ".join(piece.values()) for piece in pieces]
    fitting = _within(said, mentions - Counter(set(mentions)), tokens - _LABEL_TOKENS * len(lines))
    kept: list[list[str]] = [[text] * (text is closing) for _, text in lines]
    for piece in compress(pieces, fitting):
        for at, text in piece.items():
            kept[at].append(shortened(one_line(text), _SENTENCE_CHARACTERS))
    return [(speaker, " ".join(parts)) for (speaker, _), parts in zip(lines, kept, strict=True) if parts]


def _pieces(lines: list[tuple[str, str]], closing: str) -> Iterator[dict[int, str]]:
    """What stays or goes as one, by line: a sentence, or a short answer with its question.

    Without its answer, a question would seem to be answered by the user's next words.
    """
    for at, (speaker, text) in enumerate(lines):
        if speaker == USER and at and lines[at - 1][0] == AGENT and lines[at - 1][1] is not closing:
            yield {at - 1: shortened(lines[at - 1][1], _OPTIONS_CHARACTERS), at: text}
        elif speaker == USER:
            yield from ({at: each} for each in all_sentences(text))


def _within(said: list[str], subject: Counter[str], tokens: int) -> list[str]:
    """Each sentence, or "" for one that found no room."""
    said = [shortened(one_line(each), _SENTENCE_CHARACTERS) for each in said]
    costs = list(map(_cost, said))
    if sum(costs) <= tokens:
        return said

    def worth(at: int) -> float:
        on_subject = sum(math.sqrt(subject[term]) for term in telling_terms(said[at]))
        return on_subject / math.sqrt(costs[at] + 1) + max(0.0, rulings.rule_weight(said[at])) / 2

    kept = [""] * len(said)
    for at in sorted(range(len(said)), key=worth, reverse=True):
        if costs[at] <= tokens:
            kept[at], tokens = said[at], tokens - costs[at]
    return kept


def _cost(text: str) -> int:
    """In tokens, also for a model that needs more of them for plain prose."""
    return max(estimate_tokens(text), len(text) // 4 + 1)


def _inside(path: str, folders: Sequence[str]) -> str:
    """From the project's root, or "" for a file elsewhere."""
    path = with_slashes(path)
    if not (path.startswith("/") or path[1:3] == ":/"):
        path = os.path.normpath(f"{folders[-1]}/{path}")
    roots = (f"{with_slashes(folder).rstrip('/')}/" for folder in folders if folder)
    inside = next((path.removeprefix(root) for root in roots if path.startswith(root)), "")
    return inside if inside.isprintable() and len(inside) < _RULE_CHARACTERS // 2 else ""


def seconds(stamp: str) -> float | None:
    try:
        return min(datetime.fromisoformat(stamp).timestamp(), time.time())
    except (ValueError, OverflowError, OSError):
        return None
