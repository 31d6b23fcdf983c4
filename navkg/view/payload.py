"""The page's data, which js/data.js reads: an index that the first paint needs, and compressed blocks of the rest."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from navkg.base.dates import today
from navkg.base.escaping import json_for_terminal
from navkg.base.record import recast
from navkg.base.secrets import holds_secret, withheld
from navkg.base.text import shortened
from navkg.git.commits import Commit
from navkg.index.links import Targets
from navkg.index.text_index import Fields, fields_of
from navkg.model import OPEN_STATUSES, Entry, name_key
from navkg.notes import markdown
from navkg.notes.live import live
from navkg.notes.markdown.document import plain
from navkg.render.anchors import why_doubted
from navkg.rules.check import Breach
from navkg.upkeep.findings import NOTICE, Finding
from navkg.view import terms
from navkg.view.attention import ShownAnchor
from navkg.view.data import ViewData

_BLOCK_CHARACTERS = 1_000_000
_MAX_FINDINGS = 200  # of one kind
_MAX_FINDINGS_ON_A_NOTE = 5
_MAX_COMMITS = 5  # under an anchor
_MAX_BREACHES = 20  # of one rule
_LEAD_CHARACTERS = 140
_COPIED = (
    "id", "kind", "type", "summary", "path", "confidence", "resolved", "status", "created", "last_validated",
    "resolved_date", "resolved_reason", "superseded_by", "broken_link", "aliases", "entity", "aspect", "importance",
    "entity_label", "agent",
)  # fmt: skip
_SHOWN_ELSEWHERE = ("name", "description")


def data_blocks(survey: ViewData) -> tuple[str, str]:
    """The elements that go before the page's scripts, and those that go after.

    A page gets passed around, so every secret in it is masked.
    """
    writer = _Writer(survey)
    details = [withheld(writer.details(note)) for note in writer.nodes]
    lexicon, run = terms.numbered(map(writer.searched_fields, range(len(details))))
    lexicon |= {"constants": terms.constants(), "shortForms": withheld(survey.short_forms)}
    starts: list[int] = []
    blocks = [_packed("lexicon", _json(lexicon).encode(errors="replace")), _packed("terms", run)]
    for start, block in _in_blocks(details):
        blocks.append(_packed(f"details-{len(starts)}", block.encode(errors="replace")))
        starts.append(start)
    # With no `<` in it, the JSON can't end its element.
    index = json_for_terminal(_json({**withheld(writer.index()), "blocks": starts})).replace("<", "\\u003c")
    return f'<script type="application/json" id="index">{index}</script>', "\n".join(blocks)


def _packed(id: str, data: bytes) -> str:
    return f'<script type="text/plain" id="{id}">{b64encode(zlib.compress(data, 4)).decode()}</script>'


def _in_blocks(items: list[dict[str, Any]]) -> Iterator[tuple[int, str]]:
    """JSON arrays of a bounded size, each with the position of its first item."""
    start, size, texts = 0, 0, []
    for text in map(_json, items):
        texts.append(text)
        if (size := size + len(text)) >= _BLOCK_CHARACTERS:
            yield start, f"[{','.join(texts)}]"
            start, size, texts = start + len(texts), 0, []
    if texts:
        yield start, f"[{','.join(texts)}]"


_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class _Writer:
    def __init__(self, survey: ViewData) -> None:
        self.survey, self.positions = survey, survey.chart.positions
        self.targets = Targets(survey.chart.nodes)
        # An agent's page leaves out the findings on the notes that it doesn't see.
        self.findings = [found for found in survey.health.findings if found.id not in survey.hidden]
        self.about: dict[str | None, list[Finding]] = {}
        for finding in self.findings:
            self.about.setdefault(finding.id, []).append(finding)
        self.breaches: dict[str, list[Breach]] = {}
        for breach in survey.breaches:
            self.breaches.setdefault(breach.id, []).append(breach)
        self.nodes = survey.chart.nodes

    def index(self) -> dict[str, Any]:
        survey, past = self.survey, self.survey.past
        nodes = list(map(self._summary, self.nodes, survey.searched))
        for tag in survey.chart.tags:
            nodes[tag.source].setdefault("concepts", []).append(tag.target)
        return {
            "name": survey.name,
            "made": today(),
            "branch": past.branch,
            "commit": past.commit and past.commit[:7],
            "shallow": past.shallow,
            "activity": past.activity.to_json(),
            "health": {"score": survey.health.score, "ok": survey.health.ok, "groups": list(self._groups())},
            "happened": survey.happened,
            "nodes": nodes,
            "links": [link[:3] for link in survey.chart.links],
        }

    def details(self, note: Entry) -> dict[str, Any]:
        survey, findings = self.survey, self._findings(note)
        mentioned = ((mention, self.targets.mentioned(mention, note.path)) for mention in note.mentions)
        fields = withheld(note.fields)  # while each value still has its key
        return _given(
            body=survey.bodies.get(note.path or ""),
            fields=[(name, _plain(value)) for name, value in fields.items() if name not in _SHOWN_ELSEWHERE],
            mentions={mention: self.positions[target] for mention, target in mentioned if target},
            findings=[
                _given(severity=found.severity, message=found.message, fix=found.fix)
                for found in findings[:_MAX_FINDINGS_ON_A_NOTE]
                if found.severity != NOTICE and found.code != "doubted"  # which has a callout of its own
            ],
            history=[
                ("present" if survey.past.shallow and not commit.parents else action, *_commit(commit))
                for action, commit in reversed(survey.past.timelines.get(note.path or "", []))
            ],
        )

    def searched_fields(self, position: int) -> tuple[Fields, bool]:
        """A node's terms, and whether the index counts it. The stored ones would spell out a secret in an anchor."""
        note, stored = self.nodes[position], self.survey.searched[position].fields
        if stored and not holds_secret(note):
            return stored, True
        return fields_of(withheld(note), self.survey.bodies.get(note.path or "", "")), stored is not None

    def _summary(self, note: Entry, searched: terms.Searched) -> dict[str, Any]:
        survey = self.survey
        summary = _given(**{name: getattr(note, name) for name in _COPIED})
        if note.kind == "memory" and note.created is None and (moments := survey.past.timelines.get(note.path or "")):
            summary |= _given(created=not survey.past.shallow and moments[0].commit.date[:10])
        if note.anchors:
            summary["anchors"] = [
                _given(path=one.path, symbol=one.symbol, excluded=list(one.excluded) or None) for one in note.anchors
            ]
        if checked := survey.verified.get(note.id):
            for shown, anchor in zip(summary.get("anchors", ()), checked.anchors, strict=True):
                shown |= _change(recast(ShownAnchor, anchor))
            summary |= _given(freshness=checked.freshness, doubted=checked.doubted, reason=checked.reason)
            if not any(anchor.reason for anchor in checked.anchors):  # only its source can have changed
                summary |= _given(fix=next((one.fix for one in self._findings(note) if one.code == "doubted"), None))
        if broken := self.breaches.get(note.id):
            lines = [_given(path=one.path, line=one.line, text=one.text) for one in broken[:_MAX_BREACHES]]
            summary |= {"broken": len(broken), "breaches": lines}
        if note.kind == "task" and note.status in OPEN_STATUSES and note.id not in survey.live:
            summary["status"] = "postponed" if note.stage == "postponed" else "archived"
        if (weight := terms.weight(note, searched.priority, bool(checked and checked.doubted))) != 1:
            summary["weight"] = weight
        return summary | _given(
            live=note.kind == "concept" or note.id in survey.live,
            lead=_is_titled_by_id(note) and _lead(survey.bodies.get(note.path or "", "")),
            stale=self._has(note, "stale"),
            registered=note.kind == "concept" and searched.fields is not None,
        )

    def _groups(self) -> Iterator[dict[str, Any]]:
        """Doubted notes are shown with their evidence instead."""
        others = (found for found in self.findings if found.code != "doubted")
        for (severity, code), members in groupby(others, lambda found: (found.severity, found.code)):
            found = list(members)
            listed = [{**one.to_json(), "node": self.positions.get(one.id or "")} for one in found[:_MAX_FINDINGS]]
            yield {"severity": severity, "code": code, "count": len(found), "findings": listed}

    def _findings(self, note: Entry) -> list[Finding]:
        found = self.about.get(note.id, [])
        return [one for one in found if one.path == note.path] if note.kind == "concept" else found

    def _has(self, note: Entry, code: str) -> bool:
        return any(found.code == code for found in self._findings(note))


def _is_titled_by_id(note: Entry) -> bool:
    if note.kind != "task" or not any(map(str.isdigit, note.id)):
        return False
    return name_key(note.summary).replace(name_key(note.id), "").strip(":#[]`*") in ("", "task", "issue")


def _lead(body: str) -> str:
    prose = markdown.without_code(live(body))
    first = markdown.labelled(prose).get("title") or markdown.first_paragraph(prose, least_words=2)
    return shortened(plain(first.partition("\n")[0]), _LEAD_CHARACTERS)


def _change(anchor: ShownAnchor) -> dict[str, Any]:
    lost = [line.before for line in anchor.lost]
    lines = [f"  {line}" for line in anchor.evidence if line not in lost]
    lines += why_doubted(anchor) if lost or anchor.diff else []
    return _given(
        freshness=anchor.freshness,
        doubted=bool(anchor.reason),
        lines=lines,
        no_diff=anchor.no_diff,
        now=anchor.moved_to and _given(path=anchor.moved_to.path, symbol=anchor.moved_to.symbol),
        commits=list(map(_commit, anchor.commits[:_MAX_COMMITS])),
    )


def _commit(commit: Commit) -> tuple[str, ...]:
    """No e-mail address: the page may be published."""
    return commit.date[:10], commit.author, commit.id[:7], commit.subject


def _given(**values: Any) -> dict[str, Any]:
    """Without what is empty, which most fields of most notes are. A zero is a value."""
    return {name: value for name, value in values.items() if value or (value == 0 and value is not False)}


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_plain(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        items = list(map(_plain, value))
        return ("\n" if any(" " in item for item in items) else ", ").join(items)
    return "" if value is None else str(value)
