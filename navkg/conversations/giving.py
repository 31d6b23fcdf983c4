"""Which earlier exchange a prompt or a file calls for. Most call for none."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from navkg.base.hints import NamedTuple
from navkg.conversations.likeness import Rarity, is_one_matter, likeness
from navkg.conversations.prompts import without_addresses
from navkg.index.exchanges import USER, Exchange, Exchanges
from navkg.prose.words import split, terms
from navkg.search.question import Asked, read

_CANDIDATES = 12
_RARE = 3
_USUAL_TERMS = 100
_RIVALS = 3
_PHRASE, _NAME = 0.5, 2.5
# What speaks for an exchange, against the bar. The weights come from a search over 620 model-labelled pairs of a prompt
# and an exchange. The bar lets the benchmark's decisions pass; a closer match is no more often of use, so a higher one
# only loses replies.
_SCORE, _RIVALRY, _IN_WORDS, _OF_A_RULE, _LENGTH, _OPENING, _SURENESS = 1.2, 1.4, 0.15, 1.5, 0.45, 1.0, 0.3
_MOST_IN_WORDS, _MOST_TERMS, _SURE = 4.0, 12, 1.0
_BAR = 3.9
_NO_RULE = 0.7  # an exchange with no sentence that stands as a rule is half as often of use
_SHORT_OF_THE_BAR = 1.5 * _OF_A_RULE  # the most that a rule can add
# The likeness of a later exchange on the same matter. Less will do where the prompt calls for it nearly as much.
_SAME_MATTER, _SAME_MATTER_IF_NEAR = 0.4, 0.22
_FILE_WEIGHT, _MOST_ON_A_FILE, _MOST_FILES = 1.5, 2, 2

Eligible = Callable[[Exchange], bool]


class Match(NamedTuple):
    """`margin` is by how much it passes the bar, and `words` are those of the prompt that it has, the best first.

    `near` has the ids of the next best.
    """

    exchange: Exchange
    margin: float
    words: Sequence[str] = ()
    near: Sequence[str] = ()


def nearest(kept: Exchanges, prompt: str, is_eligible: Eligible, *, opens: bool) -> Match | None:
    """The best match for a user's words. It is called for if its margin is not negative.

    A prompt that `opens` its conversation needs less: a later one mostly speaks of what the agent has before it.
    """
    match, rivals = _best(kept, prompt, is_eligible, opens)
    if match and match.margin >= 0:
        from navkg.conversations.stock import without_stock

        if len(split(rest := without_stock(prompt, rivals))) < len(split(prompt)):
            match, _ = _best(kept, rest, is_eligible, opens)
    return match


def _best(kept: Exchanges, prompt: str, is_eligible: Eligible, opens: bool) -> tuple[Match | None, list[Exchange]]:
    """With all that were compared."""
    asked = read(without_addresses(prompt))
    sought = {word.term: word for word in asked.words if not word.everyday}
    if len(sought) < 2:
        return None, []
    rarity = Rarity(kept, sought)
    candidates = list(filter(is_eligible, kept.likeliest(rarity.rarest(sought), _CANDIDATES)))
    scored = sorted(((*_score(asked, one, rarity), one) for one in candidates), key=lambda found: -found[0])
    if not scored or len(scored[0][1]) < 2:
        return None, []
    (score, shared, best), others = scored[0], scored[1:]
    ruled = set(terms(best.users_words))
    if ruled <= set(terms(prompt)):  # the user is saying it all again
        return None, []
    # The nearest other conversation may be on the same matter. Those after it show what chance gives.
    by_chance = [each for each, _, other in others if other.conversation != best.conversation][1 : _RIVALS + 1]
    in_words = sum(map(rarity, sought.keys() & ruled))
    margin = _SCORE * score - _RIVALRY * sum(by_chance) / _RIVALS + _IN_WORDS * min(in_words, _MOST_IN_WORDS) - _BAR
    margin += _LENGTH * math.log(min(len(sought), _MOST_TERMS)) + _OPENING * opens + _SURENESS * (best.weight >= _SURE)
    margin -= _NO_RULE * (not best.rules)
    if margin > -_SHORT_OF_THE_BAR:
        margin += _OF_A_RULE * _part_of_a_rule(kept, best, set(sought))
    near = [other.id for _, _, other in others[:2]]
    return Match(best, margin, [sought[term].typed for term in shared], near), candidates


def _part_of_a_rule(kept: Exchanges, exchange: Exchange, sought: set[str]) -> float:
    """How much of one of its rules the prompt names; up to half as much again for one in strong words."""
    from navkg.conversations.rulings import rule_weight, subject_of

    subjects = {rule: subject_of(rule) for rule in (exchange.summary, *exchange.rules)}
    rarity = Rarity(kept, set().union(*subjects.values()))
    parts = {rule: sum(map(rarity, one & sought)) / (sum(map(rarity, one)) + 0.5) for rule, one in subjects.items()}
    return max(part * (0.5 + min(max(rule_weight(rule), 0), 2) / 2) for rule, part in parts.items())


def _score(asked: Asked, exchange: Exchange, rarity: Rarity) -> tuple[float, list[str]]:
    """How much of the prompt it has, and the terms that they share."""
    in_order, sought = exchange.asked.split(), {word.term: word for word in asked.words if not word.everyday}
    around = [*exchange.answered.split(), *terms(" ".join(exchange.files))]
    if not exchange.leading and sum(speaker == USER for speaker, _ in exchange.lines) == 1:
        # A lone prompt is an order for one task. Only its rules outlast that.
        in_order, around = terms(" ".join(dict.fromkeys((exchange.summary, *exchange.rules)))), []
    said, answered = Counter(in_order), Counter(around)
    mentions = {term: times for term in sought if (times := said[term] + answered[term] / 2)}
    evidence = {term: rarity(term) * 2 * times / (times + 1) for term, times in mentions.items()}
    phrases = (pair for pair in set(pairwise(in_order)) & asked.neighbours.keys() if sought.keys() >= set(pair))
    names = [term for term in evidence if sought[term].parts and rarity.counts.get(term, 0) <= _RARE]
    total = sum(evidence.values()) + _PHRASE * sum(min(map(rarity, pair)) for pair in phrases)
    total += _NAME * max(map(rarity, names), default=0)
    # A long prompt and a long exchange both share more by chance.
    spread = math.hypot(1, *map(rarity, sought)) * max(1, (len(said) + len(answered)) / _USUAL_TERMS) ** 0.25
    return total / spread if len(evidence) > 1 else 0.0, sorted(evidence, key=lambda term: -evidence[term])


def on_file(kept: Exchanges, path: str, is_eligible: Eligible) -> Match | None:
    """A sure ruling that changed little but this file. A file that many exchanges changed calls for none of them."""
    found = kept.on_file(path, _MOST_ON_A_FILE + 1)
    sure = [one for one in found if one.weight >= _FILE_WEIGHT and one.rules and len(one.files) <= _MOST_FILES]
    last = max(filter(is_eligible, sure), key=lambda one: one.at, default=None)
    return Match(last, 0.0) if last and len(found) <= _MOST_ON_A_FILE else None


def latest(kept: Exchanges, match: Match, is_eligible: Eligible) -> Exchange:
    """The last ruling on its matter."""
    from navkg.conversations.rulings import subject_of

    exchange = match.exchange
    subject, ruled = subject_of(exchange.text), subject_of(exchange.summary)
    rarity = Rarity(kept, subject)
    alike = kept.likeliest(rarity.rarest(term for term in subject if rarity.counts.get(term, 0) > 1), _CANDIDATES)
    later = [one for one in (*alike, *kept.with_ids(match.near)) if one.at > exchange.at and is_eligible(one)]
    for one in sorted(later, key=lambda one: -one.at):
        least = _SAME_MATTER_IF_NEAR if one.id in match.near else _SAME_MATTER
        has_rule = any(is_one_matter(kept, ruled, subject_of(rule)) for rule in (one.summary, *one.rules))
        if has_rule or likeness(kept, subject, subject_of(one.text)) >= least:
            return one
    return exchange
