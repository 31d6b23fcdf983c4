"""The rules that a user has given in more than one conversation, and has not taken back since."""

from navkg.base.hints import NamedTuple
from navkg.conversations.likeness import is_one_matter
from navkg.conversations.rulings import RULE, contradict, is_firm, is_lasting, rule_weight
from navkg.index.exchanges import Exchange, Exchanges, Repeated

_CANDIDATES, _MOST_PAIRS = 12, 4
_MOST_LISTED = 20
_SURE = 1.5


class Said(NamedTuple):
    at: float
    id: str
    conversation: str
    rule: str
    subject: str


def pair_up(kept: Exchanges, exchange: Exchange) -> bool:
    """Note which rules of other exchanges are about the same as its own. Whether any is."""
    has_pair = False
    for rule in exchange.rules:
        mine, subject = _said(exchange, rule), set(exchange.subjects[rule])
        alike = [
            _said(other, theirs)
            for other in kept.likeliest(subject, _CANDIDATES)
            for theirs in other.rules
            if other.id != exchange.id and is_one_matter(kept, subject, set(other.subjects[theirs]))
            # A request that is merely made again, in a new try at the same work, is no rule.
            if is_firm(rule) or is_firm(theirs) or min(exchange.weight, other.weight) >= _SURE
            if _is_a_repeat(mine, _said(other, theirs)) or contradict(rule, theirs)
        ]
        for said in sorted(alike, reverse=True)[:_MOST_PAIRS]:
            kept.put_pair(mine.id, said.id, [mine, said, contradict(rule, said.rule)])
            has_pair = True
    return has_pair


def _said(exchange: Exchange, rule: str) -> Said:
    return Said(exchange.at, exchange.id, exchange.conversation, rule, " ".join(exchange.subjects[rule]))


def _is_a_repeat(one: Said, other: Said) -> bool:
    """Both are worded as rules or, for a language whose words for that are unknown, in the same terms."""
    are_rules = one.subject == other.subject or min(rule_weight(one.rule), rule_weight(other.rule)) >= RULE
    return (
        (are_rules or (is_firm(one.rule) and is_firm(other.rule))) and is_lasting(one.rule) and is_lasting(other.rule)
    )


def list_repeated(kept: Exchanges) -> None:
    """Work out what `Exchanges.repeated` gives, which start-up has no time for."""
    groups: dict[str, set[Said]] = {}  # by subject, so that rules in the same words are one
    overruled: dict[Said, float] = {}
    for first, second, is_contrary in kept.pairs():
        earlier, later = sorted((Said(*first), Said(*second)))
        if is_contrary:
            overruled[earlier] = max(later.at, overruled.get(earlier, 0))
            continue
        group, other = (groups.setdefault(said.subject, set()) for said in (earlier, later))
        group |= {earlier, later}
        if other is not group:
            group |= other
            groups |= {said.subject: group for said in group}
    found = []
    for group in {id(group): group for group in groups.values()}.values():
        latest, conversations = max(group), len({said.conversation for said in group})
        if conversations > 1 and all(overruled.get(said, 0) < latest.at for said in group):
            ids = list(dict.fromkeys(said.id for said in sorted(group, reverse=True)))
            found.append(Repeated(latest.rule, conversations, latest.at, ids, latest.subject.split()))
    kept.put_repeated(sorted(found, key=lambda one: (-one.conversations, -one.at, one.rule))[:_MOST_LISTED])
