"""Which earlier exchange a prompt or a file calls for. Most call for none."""

from collections.abc import Callable, Sequence
from itertools import chain

from navkg.base.record import Record
from navkg.base.text import one_line
from navkg.conversations.likeness import Rarity, is_alike, is_one_matter
from navkg.conversations.store import Choice, Listener
from navkg.index.exchanges import Exchange, Exchanges
from navkg.index.shown import word_marks

_CANDIDATES = 12
# The likeness of a later exchange on the same matter. Less will do where the prompt calls for it nearly as much, or
# where it says that it overrules something.
_SAME_MATTER, _SAME_MATTER_IF_NEAR, _SAME_MATTER_IF_OVERRULING = 0.4, 0.22, 0.15
_OVERRULING = ("amend", "supersed", "revisit", "reconsid", "overrul")  # as terms
_OF_THE_LIKEST = 0.6
_AMENDING_WEIGHT, _AMENDED_TERMS = 1.0, 3
_NEAR, _MOST_NEAR = -0.8, 3  # the margin that a file of the exchange makes up for
_MOST_ON_A_FILE, _MOST_ON_A_FILE_ALONE = 5, 2
_FILE_WEIGHT, _MOST_FILES = 1.5, 2

Eligible = Callable[[Exchange], bool]


class Match(Record):
    """`margin` is by how much it passes the bar, and `words` are those of the prompt that it has, the best first."""

    exchange: Exchange
    margin: float
    words: Sequence[str] = ()
    next_best: Sequence[str] = ()  # their ids


def called_for(
    kept: Exchanges, is_live: Callable[[str], bool], listener: Listener, words: str, paths: Sequence[str]
) -> Choice:
    def is_earlier(one: Exchange) -> bool:
        return one.conversation != listener.conversation and is_live(one.id)

    ranked = _ranked(kept, words, is_earlier, listener) if words else None
    near = None if ranked is None else [one.exchange.id for one in ranked[:_MOST_NEAR] if one.margin >= _NEAR]
    by_words = [_whole_matter(ranked)] if ranked else []
    matches = chain(by_words, (_on_file(kept, path, is_earlier, listener.near) for path in paths))
    if not (match := next((match for match in matches if match and match.margin >= 0), None)):
        missed = {one.exchange.id: f"under the floor by {-one.margin:.2f}; {_why(one, listener)}" for one in by_words}
        return Choice(reasons=missed, near=near)
    found = _latest(kept, match, lambda one: is_live(one.id))
    if not is_earlier(found):
        return Choice(reasons={found.id: "this conversation has settled it anew"}, near=near)
    is_same = found.id == match.exchange.id
    reason = _why(match, listener) if is_same else f"it is the last ruling on the matter of {match.exchange.id}"
    return Choice(exchange=vars(found), reasons={found.id: reason}, near=near)


def _why(match: Match, listener: Listener) -> str:
    if not match.words:
        return "it is a ruling that changed this file" + ", and the last prompt came near it" * bool(listener.near)
    from navkg.prose.words import terms

    return f"the prompt has its words {word_marks(term for word in match.words for term in terms(word)[:1])}"


def _ranked(kept: Exchanges, words: str, is_eligible: Eligible, listener: Listener) -> list[Match] | None:
    """The best first. One is called for if its margin is not negative. None if the words are about nothing."""
    from navkg.conversations.bearing import Prompt, margins  # the file hook is spared the stemmer

    prompt = Prompt(kept, words, listener)
    candidates = list(filter(is_eligible, kept.likeliest(prompt.rarest, _CANDIDATES)))
    found = sorted(margins(prompt, candidates), key=lambda one: -one[0])
    matches = [Match(exchange=one, margin=margin, words=prompt.words_in(one)) for margin, one in found]
    return matches if len(prompt.terms) > 1 else None


def _whole_matter(ranked: list[Match]) -> Match:
    """An aside may split one matter in two, and the later part has what it came to."""
    parts = [one for one in ranked if one.margin >= 0 and one.exchange.conversation == ranked[0].exchange.conversation]
    best = max(parts, key=lambda one: one.exchange.at, default=ranked[0])
    return best.replace(next_best=[other.exchange.id for other in ranked[:_MOST_NEAR] if other is not best])


def _on_file(kept: Exchanges, path: str, is_eligible: Eligible, near: Sequence[str] | None) -> Match | None:
    """One that changed this file, and that the prompt came `near`: alone, neither says that it bears on the work.

    With no prompt to go by, a sure ruling that changed little else. A file that many changed calls for none of them.
    """
    most = _MOST_ON_A_FILE if near else _MOST_ON_A_FILE_ALONE
    found = kept.on_file(path, most + 1)
    wanted = filter(_is_sure if near is None else lambda one: one.id in near, found)
    last = max(filter(is_eligible, wanted), key=lambda one: one.at, default=None)
    return Match(exchange=last, margin=0.0) if last and len(found) <= most else None


def _is_sure(exchange: Exchange) -> bool:
    return exchange.weight >= _FILE_WEIGHT and bool(exchange.rules) and len(exchange.files) <= _MOST_FILES


def _latest(kept: Exchanges, match: Match, is_eligible: Eligible) -> Exchange:
    """The last ruling on its matter."""
    exchange = match.exchange
    subject, ruled = exchange.shown_terms, set(exchange.subjects[exchange.summary])
    rarity = Rarity(kept, subject)
    alike = _alike(kept, rarity)
    later = [one for one in (*alike, *kept.with_ids(match.next_best)) if one.at > exchange.at and is_eligible(one)]
    weights = {term: rarity(term) for term in subject}
    for one in sorted(later, key=lambda one: -one.at):
        new_rules = _new_rules(one, exchange)
        if any(is_one_matter(kept, ruled, theirs) for theirs in new_rules):
            return one
        least = _SAME_MATTER_IF_NEAR if one.id in match.next_best else _SAME_MATTER
        if _overrules(one, exchange):
            is_on_it = is_alike(kept, weights, one.shown_terms, _SAME_MATTER_IF_OVERRULING)
            if is_on_it and not _overrules_another(kept, one, exchange):
                return one
        elif is_alike(kept, weights, one.shown_terms, least) and _may_amend(one, exchange, new_rules):
            return one
    return exchange


def _alike(kept: Exchanges, rarity: Rarity) -> list[Exchange]:
    """By the rarest of its terms that another exchange has too."""
    return kept.likeliest(rarity.rarest(term for term, count in rarity.counts.items() if count > 1), _CANDIDATES)


def _overrules(later: Exchange, earlier: Exchange) -> bool:
    is_a_new_ruling = later.conversation != earlier.conversation and not later.is_lone
    return is_a_new_ruling and not later.shown_terms.isdisjoint(_OVERRULING)


def _overrules_another(kept: Exchanges, later: Exchange, earlier: Exchange) -> bool:
    """An amendment is of the ruling that it is most like. It shares a few words with many."""
    rarity = Rarity(kept, subject := later.shown_terms)
    both = (later.conversation, earlier.conversation)
    rivals = (one for one in _alike(kept, rarity) if one.at < later.at and one.conversation not in both)
    own, *others = (sum(map(rarity, subject & one.shown_terms)) for one in (earlier, *rivals))
    return own < _OF_THE_LIKEST * max(others, default=0)


def _new_rules(later: Exchange, earlier: Exchange) -> list[set[str]]:
    """The subjects of those that were not said before in the very same words."""
    said = one_line(earlier.text)
    return [set(later.subjects[rule]) for rule in later.rules if rule not in said or _contradicts(rule, earlier)]


def _may_amend(later: Exchange, earlier: Exchange, new_rules: list[set[str]]) -> bool:
    """Most later talk on a matter is the next step of the work, or the same order again, and overrules nothing."""
    if later.conversation == earlier.conversation:
        return any(_contradicts(rule, earlier) for rule in later.subjects)
    is_on_it = any(len(rule & earlier.shown_terms) >= _AMENDED_TERMS for rule in new_rules)
    return is_on_it or (later.weight >= _AMENDING_WEIGHT and not later.is_lone) or _contradicts(later.summary, earlier)


def _contradicts(rule: str, earlier: Exchange) -> bool:
    from navkg.conversations.rulings import contradict  # seldom needed

    return any(contradict(rule, other) for other in earlier.subjects)
