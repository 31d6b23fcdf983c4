"""Exchanges as the doors give them: as notes and as proposals, unless the team's notes or the host say the same."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from navkg.base.hints import TYPE_CHECKING
from navkg.conversations import store
from navkg.conversations.store import Listener
from navkg.inbox.proposal import Proposal
from navkg.index.cache import Cache
from navkg.index.exchanges import Exchange, Exchanges
from navkg.index.scope import Scope
from navkg.index.shown import word_marks
from navkg.model import EXCHANGE, Hit, hit
from navkg.project import Project

if TYPE_CHECKING:
    from navkg.conversations.giving import Match

_MOST_AT_START = 5
_RULE_CHARACTERS = 200
_SEARCHED = 40
_LEAST_SCORE, _SCORE_PER_WEIGHT, _MOST_SCORE = 0.1, 0.2, 0.95  # in the inbox, where a sure ruling comes first


def called_for(
    cache: Cache,
    scope: Scope,
    words: str,
    paths: Sequence[str],
    listener: Listener,
    loaded: Callable[[], list[str]],
    reasons: dict[str, str] | None = None,
) -> list[Hit]:
    """The one exchange that a user's words or some files call for, or the memory that says it.

    `loaded` gives the texts that the host loads by itself. `reasons` gets, by id, why the nearest was given or not.
    """
    from navkg.conversations import giving  # start-up is spared the stemmer

    reasons = {} if reasons is None else reasons

    with store.harmless(cache.project), _live(cache.project) as (kept, is_live):

        def is_earlier(one: Exchange) -> bool:
            return one.conversation != listener.conversation and is_live(one.id)

        by_words = [giving.nearest(kept, words, is_earlier, listener)] if words else []
        matches = chain(by_words, (giving.on_file(kept, path, is_earlier) for path in paths))
        if not (match := next((match for match in matches if match and match.margin >= 0), None)):
            reasons |= {
                one.exchange.id: f"under the floor by {-one.margin:.2f}; {_why(one)}" for one in by_words if one
            }
            return []
        from navkg.conversations.said import Rule, is_in_instructions, memory_saying  # most calls end above

        found = giving.latest(kept, match, lambda one: is_live(one.id))
        rules = [Rule(text, found.subjects[text]) for text in found.rules or [found.summary]]
        if not is_earlier(found) or is_in_instructions(rules, loaded()):
            reasons[found.id] = "loaded by the host" if is_earlier(found) else "this conversation has settled it anew"
            return []
        if memory := memory_saying(cache, scope, rules, found.at):
            reasons[memory.id] = f"it says what the earlier exchange {found.id} settled, which was called for"
            return [memory]
        is_same = found.id == match.exchange.id
        reasons[found.id] = _why(match) if is_same else f"it is the last ruling on the matter of {match.exchange.id}"
        store.mark_given(cache.project, kept, [found.id])
        return [as_note(found)]
    return []


def _why(match: "Match") -> str:
    from navkg.prose.words import terms

    shared = word_marks(term for word in match.words for term in terms(word)[:1])
    return f"the prompt has its words {shared}" if match.words else "it is a ruling that changed this file"


def at_start_up(cache: Cache, scope: Scope, loaded: Callable[[], list[str]]) -> list[str]:
    """A line for each of the rules that the user has had to repeat."""
    from navkg.conversations.said import Rule, is_in_instructions, memory_saying

    lines: list[str] = []
    with store.harmless(cache.project), _live(cache.project) as (kept, is_live):
        for one in kept.repeated():
            rules = [Rule(one.rule, one.subject)]
            if len(lines) == _MOST_AT_START or not is_live(one.ids[0]) or is_in_instructions(rules, loaded()):
                continue
            if not (memory := memory_saying(cache, scope, rules, one.at)):
                last = f"last on {day(one.at)}; {one.ids[0]}"
                lines.append(f'- "{one.rule}" ({one.conversations} conversations, {last})')
                store.mark_given(cache.project, kept, one.ids)
            elif memory.type != "constraint":
                lines.append(f"- {memory.summary[:_RULE_CHARACTERS]} (as the team has it, in {memory.id})")
    return lines


def matching(project: Project, text: str, limit: int, since: str | None, *, explain: bool) -> list[Hit]:
    """For a search, with scores that can be compared with those of notes."""
    from navkg.index.text_index import Fields
    from navkg.prose.words import joined_terms
    from navkg.search.excerpts import excerpt, word_starts
    from navkg.search.question import read, weigh
    from navkg.search.scoring import best_first, judge

    with store.harmless(project), _live(project) as (kept, is_live):
        asked = read(text)
        question = weigh(asked, kept.statistics(word.term for word in asked.words))
        found = kept.likeliest((word.term for word in question.words), max(limit, _SEARCHED))
        scored = best_first(
            judge(question, as_note(one), Fields(summary=joined_terms(one.summary), body=f"{one.asked} {one.answered}"))
            for one in found
            if is_live(one.id) and day(one.at) >= (since or "")
        )
        starts = word_starts(text)
        hits = (hit(one.note, one.score, why=one.why() if explain else ()) for one in scored[:limit])
        return [one.replace(excerpt=excerpt(one.fields["text"], starts, one.summary)) for one in hits]
    return []


def as_proposals(cache: Cache) -> list[Proposal]:
    """All that are kept, also where no more are to be, so that they can be dismissed."""
    settled = cache.field_values("origin")
    with store.harmless(cache.project), _live(cache.project) as (kept, is_live):
        return [as_proposal(one) for one in kept.every() if is_live(one.id) and one.key not in settled]
    return []


def as_proposal(exchange: Exchange) -> Proposal:
    return Proposal(
        key=exchange.key,
        origin="correction",
        summary=exchange.summary,
        text=f"Said on {day(exchange.at)}.\n{exchange.text}",
        anchors=tuple(exchange.files),
        type="pattern",
        score=min(_MOST_SCORE, _LEAST_SCORE + _SCORE_PER_WEIGHT * exchange.weight),
    )


def as_note(exchange: Exchange) -> Hit:
    fields = {"text": exchange.text}
    return Hit(id=exchange.id, kind=EXCHANGE, summary=exchange.summary, created=day(exchange.at), fields=fields)


def note_with_id(project: Project, id: str) -> Hit | None:
    with store.harmless(project), _live(project) as (kept, is_live):
        return next(map(as_note, kept.with_ids([id])), None) if is_live(id) else None
    return None


def day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))


@contextmanager
def _live(project: Project) -> Iterator[tuple[Exchanges, Callable[[str], bool]]]:
    """With the test for those that were not closed in a sandbox, and have not expired since the last start-up."""
    with store.opened(project) as kept:
        over = store.closed_ids(project).union(kept.unused_since(time.time() - store.KEPT_SECONDS))
        yield kept, lambda id: id not in over
