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
_FILE_WEIGHT, _MOST_ON_A_FILE, _MOST_FILES = 1.5, 2, 2

Eligible = Callable[[Exchange], bool]


class Match(Record):
    """`margin` is by how much it passes the bar, and `words` are those of the prompt that it has, the best first.

    `near` has the ids of the next best.
    """

    exchange: Exchange
    margin: float
    words: Sequence[str] = ()
    near: Sequence[str] = ()


def called_for(
    kept: Exchanges, is_live: Callable[[str], bool], listener: Listener, words: str, paths: Sequence[str]
) -> Choice:
    def is_earlier(one: Exchange) -> bool:
        return one.conversation != listener.conversation and is_live(one.id)

    by_words = [_nearest(kept, words, is_earlier, listener)] if words else []
    matches = chain(by_words, (_on_file(kept, path, is_earlier) for path in paths))
    if not (match := next((match for match in matches if match and match.margin >= 0), None)):
        missed = {one.exchange.id: f"under the floor by {-one.margin:.2f}; {_why(one)}" for one in by_words if one}
        return Choice(reasons=missed)
    found = _latest(kept, match, lambda one: is_live(one.id))
    if not is_earlier(found):
        return Choice(reasons={found.id: "this conversation has settled it anew"})
    is_same = found.id == match.exchange.id
    reason = _why(match) if is_same else f"it is the last ruling on the matter of {match.exchange.id}"
    return Choice(exchange=vars(found), reasons={found.id: reason})


def _why(match: Match) -> str:
    if not match.words:
        return "it is a ruling that changed this file"
    from navkg.prose.words import terms

    return f"the prompt has its words {word_marks(term for word in match.words for term in terms(word)[:1])}"


def _nearest(kept: Exchanges, words: str, is_eligible: Eligible, listener: Listener) -> Match | None:
    """The best match for a user's words. It is called for if its margin is not negative."""
    from navkg.conversations.bearing import Prompt, margins  # the file hook is spared the stemmer

    prompt = Prompt(kept, words, listener)
    candidates = list(filter(is_eligible, kept.likeliest(prompt.rarest, _CANDIDATES)))
    if not (found := sorted(margins(prompt, candidates), key=lambda one: -one[0])):
        return None
    margin, best = found[0]
    # An aside may split one matter in two, and the later part has what it came to.
    parts = [one for theirs, one in found if theirs >= 0 and one.conversation == best.conversation]
    best = max(parts, key=lambda one: one.at, default=best)
    near = [other.id for _, other in found[:3] if other is not best]
    return Match(exchange=best, margin=margin, words=prompt.words_in(best), near=near)


def _on_file(kept: Exchanges, path: str, is_eligible: Eligible) -> Match | None:
    """A sure ruling that changed little but this file. A file that many exchanges changed calls for none of them."""
    found = kept.on_file(path, _MOST_ON_A_FILE + 1)
    sure = [one for one in found if one.weight >= _FILE_WEIGHT and one.rules and len(one.files) <= _MOST_FILES]
    last = max(filter(is_eligible, sure), key=lambda one: one.at, default=None)
    return Match(exchange=last, margin=0.0) if last and len(found) <= _MOST_ON_A_FILE else None


def _latest(kept: Exchanges, match: Match, is_eligible: Eligible) -> Exchange:
    """The last ruling on its matter."""
    exchange = match.exchange
    subject, ruled = exchange.shown_terms, set(exchange.subjects[exchange.summary])
    rarity = Rarity(kept, subject)
    alike = _alike(kept, rarity)
    later = [one for one in (*alike, *kept.with_ids(match.near)) if one.at > exchange.at and is_eligible(one)]
    weights = {term: rarity(term) for term in subject}
    for one in sorted(later, key=lambda one: -one.at):
        new_rules = _new_rules(one, exchange)
        if any(is_one_matter(kept, ruled, theirs) for theirs in new_rules):
            return one
        least = _SAME_MATTER_IF_NEAR if one.id in match.near else _SAME_MATTER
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
