"""Exchanges as the doors give them: as notes and as proposals, unless the team's notes or the host say the same."""

import time
from collections.abc import Callable

from navkg.base.hints import Any
from navkg.conversations import store
from navkg.conversations.said import Rule, is_in_instructions, memory_saying
from navkg.inbox.proposal import Proposal
from navkg.index.cache import Cache
from navkg.index.exchanges import Exchange
from navkg.index.scope import Scope
from navkg.model import EXCHANGE, Hit, hit
from navkg.project import Project

_MOST_AT_START = 5
_RULE_CHARACTERS = 200
_SEARCHED = 40
_LEAST_SCORE, _SCORE_PER_WEIGHT, _MOST_SCORE = 0.1, 0.2, 0.95  # in the inbox, where a sure ruling comes first


def as_given(
    cache: Cache, scope: Scope, fields: dict[str, Any], reasons: dict[str, str], loaded: list[str]
) -> tuple[list[Hit], dict[str, str]]:
    """A chosen exchange, the memory that says it, or nothing if the host has `loaded` it; and the reasons then."""
    found = Exchange(**fields)
    rules = [Rule(text, found.subjects[text]) for text in found.rules or [found.summary]]
    if is_in_instructions(rules, loaded):
        return [], {found.id: "loaded by the host"}
    if memory := memory_saying(cache, scope, rules, found.at):
        return [memory], {memory.id: f"it says what the earlier exchange {found.id} settled, which was called for"}
    with store.harmless(cache.project), store.opened(cache.project) as kept:
        store.mark_given(cache.project, kept, [found.id])
    return [as_note(found)], dict(reasons)


def at_start_up(cache: Cache, scope: Scope, loaded: Callable[[], list[str]]) -> list[str]:
    """A line for each of the rules that the user has had to repeat."""
    lines: list[str] = []
    with store.harmless(cache.project), store.live(cache.project) as (kept, is_live):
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

    with store.harmless(project), store.live(project) as (kept, is_live):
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
    with store.harmless(cache.project), store.live(cache.project) as (kept, is_live):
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
    with store.harmless(project), store.live(project) as (kept, is_live):
        return next(map(as_note, kept.with_ids([id])), None) if is_live(id) else None
    return None


def day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))
