"""The page's data, which js/data.js reads: an index that the first paint needs, and compressed blocks of the rest."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from navkg.anchors.verify import CheckedAnchor
from navkg.dates import today
from navkg.git.commits import Commit
from navkg.index.links import Targets
from navkg.inert import json_for_terminal
from navkg.model import Entry, anchor_text
from navkg.render.anchors import why_doubted
from navkg.secrets import withheld
from navkg.upkeep.findings import NOTICE, Finding
from navkg.view.data import ViewData

_BLOCK_CHARACTERS = 1_000_000
_MAX_FINDINGS = 200  # of one kind
_MAX_FINDINGS_ON_A_NOTE = 5
_COPIED = (
    "id", "kind", "type", "summary", "path", "confidence", "resolved", "status", "created", "last_validated",
    "resolved_date", "resolved_reason", "superseded_by", "broken_link", "aliases", "entity", "aspect", "importance",
    "entity_label", "agent",
)  # fmt: skip
_SHOWN_ELSEWHERE = ("name", "description")


def data_blocks(survey: ViewData) -> tuple[str, str]:
    """The elements that go before the page's scripts, and those that go after.

    A page gets passed around, so every text in it that holds a secret is withheld.
    """
    writer = _Writer(survey)
    starts: list[int] = []
    blocks = []
    for start, block in _in_blocks(withheld(writer.details(note)) for note in writer.nodes):
        packed = b64encode(zlib.compress(block.encode(errors="replace"), 4)).decode()
        blocks.append(f'<script type="text/plain" id="details-{len(starts)}">{packed}</script>')
        starts.append(start)
    # With no `<` in it, the JSON can't end its element.
    index = json_for_terminal(_json({**withheld(writer.index()), "blocks": starts})).replace("<", "\\u003c")
    return f'<script type="application/json" id="index">{index}</script>', "\n".join(blocks)


def _in_blocks(items: Iterator[dict[str, Any]]) -> Iterator[tuple[int, str]]:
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
        self.nodes = survey.chart.nodes

    def index(self) -> dict[str, Any]:
        survey, past = self.survey, self.survey.past
        nodes = list(map(self._summary, self.nodes))
        for tag in survey.chart.tags:
            nodes[tag.source].setdefault("concepts", []).append(tag.target)
        return {
            "name": survey.name,
            "made": today(),
            "branch": past.branch,
            "commit": past.commit,
            "shallow": past.shallow,
            "activity": past.activity.to_json(),
            "health": {"score": survey.health.score, "ok": survey.health.ok, "groups": list(self._groups())},
            "nodes": nodes,
            "links": [link[:3] for link in survey.chart.links],
        }

    def details(self, note: Entry) -> dict[str, Any]:
        survey, findings = self.survey, self._findings(note)
        mentioned = ((mention, self.targets.mentioned(mention, note.path)) for mention in note.mentions)
        fields = withheld(note.fields)  # while each value still has its key
        checked = survey.verified.get(note.id)
        return _given(
            body="" if self._has(note, "secret") else survey.bodies.get(note.path or ""),
            fields=[(name, _plain(value)) for name, value in fields.items() if name not in _SHOWN_ELSEWHERE],
            mentions={mention: self.positions[target] for mention, target in mentioned if target},
            changes=checked and list(map(_change, checked.anchors)),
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

    def _summary(self, note: Entry) -> dict[str, Any]:
        survey = self.survey
        summary = _given(**{name: getattr(note, name) for name in _COPIED})
        if note.kind == "memory" and note.created is None and (moments := survey.past.timelines.get(note.path or "")):
            summary |= _given(created=not survey.past.shallow and moments[0].commit.date[:10])
        if note.anchors:
            summary["anchors"] = [_given(path=anchor.path, symbol=anchor.symbol) for anchor in note.anchors]
        if checked := survey.verified.get(note.id):
            for shown, anchor in zip(summary.get("anchors", ()), checked.anchors, strict=True):
                shown |= _given(freshness=anchor.freshness, doubted=bool(anchor.reason))
            summary |= _given(freshness=checked.freshness, doubted=checked.doubted, reason=checked.reason)
        return summary | _given(live=note.kind == "concept" or note.id in survey.live, stale=self._has(note, "stale"))

    def _groups(self) -> Iterator[dict[str, Any]]:
        for (severity, code), members in groupby(self.findings, lambda found: (found.severity, found.code)):
            found = list(members)
            listed = [{**one.to_json(), "node": self.positions.get(one.id or "")} for one in found[:_MAX_FINDINGS]]
            yield {"severity": severity, "code": code, "count": len(found), "findings": listed}

    def _findings(self, note: Entry) -> list[Finding]:
        found = self.about.get(note.id, [])
        return [one for one in found if one.path == note.path] if note.kind == "concept" else found

    def _has(self, note: Entry, code: str) -> bool:
        return any(found.code == code for found in self._findings(note))


def _change(anchor: CheckedAnchor) -> dict[str, Any]:
    now = anchor.moved_to and anchor_text(anchor.moved_to)
    lost = [line.before for line in anchor.lost]
    lines = [f"  {line}" for line in anchor.evidence if line not in lost]
    lines += why_doubted(anchor) if lost or anchor.diff else []
    return _given(lines=lines, now=now, commits=list(map(_commit, anchor.commits)))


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
