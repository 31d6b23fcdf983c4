"""One run of `learn`: gather the leads, read the best of them closely, and offer what is new."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from navkg.anchors.evidence.wording import stems
from navkg.anchors.tree import PARSED_BYTES, WorkingTree
from navkg.base.record import Record
from navkg.git.commits import read_commits
from navkg.inbox import store
from navkg.inbox.proposal import Proposal, id_for, key_of
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.learn.commits import Commits
from navkg.learn.history import History
from navkg.learn.lead import Lead, ReadLead, own_files
from navkg.learn.messages import read_message
from navkg.project import with_progress
from navkg.symbols.read import Symbol, enclosing, outline

BEST = 100  # how many are kept waiting; a later run brings the next best
_LEAST_SCORE = 0.02
_READ_AT_ONCE = 40
_MOST_READ = 600  # a history that says one thing over and over would otherwise be read to its end
_BODY_CHARACTERS = 1_500
_MOST_ANCHORS = 4
_FILES_ANCHORED = 3
_LEAST_SHARED = 3
_MOSTLY = 0.7
_ALMOST_WHOLLY = 0.9  # for statements about different files, where one word may be the whole point
_COMMIT_ID = re.compile(r"\b[0-9a-f]{7,64}\b")


class Learned(Record):
    """`added` are the new proposals, best first, and `waiting` counts all that the inbox has with them.

    `commits_read` leaves out what an earlier run has read.
    """

    added: tuple[Proposal, ...]
    waiting: int
    commits_read: int
    dry_run: bool


def learn(cache: Cache, since: str | None, *, dry_run: bool) -> Learned:
    """What waits of these commits is worked out again, since it may have recurred or been undone."""
    project, tree = cache.project, WorkingTree(cache.project)
    history = History(project, since, own_files(tree), dry_run=dry_run)
    waiting = store.waiting(cache)
    judged = [one for one in waiting if one.commits and set(one.commits) <= history.rows.keys()]
    choice = _Choice(cache, history, Commits(history, tree), [one for one in waiting if one not in judged])
    choice.take(choice.leads_with(id for one in judged for id in one.commits), store.MOST_PROPOSALS)
    choice.take(choice.leads_with(history.asked_for), BEST)
    if len(history.newly_read) < len(history.known):  # what has happened since the last run gets its turn
        choice.take(choice.leads_with(history.newly_read), BEST)
    added = store.offer(cache, _anchored(tree, choice.chosen), replacing=judged, dry_run=dry_run)
    count = min(store.MOST_PROPOSALS, len(waiting) - len(judged) + len(choice.chosen))
    return Learned(added=tuple(added), waiting=count, commits_read=len(history.newly_read), dry_run=dry_run)


class _Choice:
    """Takes leads in turn, without those that repeat a memory, a proposal that is closed or `kept`, or each other."""

    def __init__(self, cache: Cache, history: History, commits: Commits, kept: list[Proposal]) -> None:
        self._project, self._history, self._commits = cache.project, history, commits
        self._said = _Said()
        for _, summary, body in cache.openings(Scope(kinds=("memory",)), _BODY_CHARACTERS):
            self._said.add_memory(summary, body)
        for proposal in kept:
            self._said.add(proposal.summary)
        accepted, closed = cache.field_values("origin"), store.closed_ids(cache.project)
        over = {id for id in history.known if id_for(key_of(id)) in closed}
        for commit in read_commits(cache.project.root, sorted(over & history.rows.keys())):
            if lesson := read_message(commit.author, commit.message).lesson:
                self._said.add(lesson.gist, frozenset(history.files(commit.id)))
        over |= {id for id in history.known if key_of(id) in accepted} | {id for one in kept for id in one.commits}
        # A rebase or a cherry-pick gives the same message another id.
        self._digests = {history.known[id].digest for id in over if id in history.known} - {""}
        self._leads = commits.leads(
            lambda id: id in over or history.rows[id].digest in self._digests or self._said.cites(id), accepted
        )
        self.chosen: list[ReadLead] = []
        self._is_taken: dict[Lead, bool] = {}

    def leads_with(self, commits: Iterable[str]) -> list[Lead]:
        wanted = set(commits)
        return [lead for lead in self._leads if not wanted.isdisjoint(lead.ids)]

    def take(self, leads: list[Lead], most: int) -> None:
        """Until `most` of them are chosen, now or earlier."""
        leads, taken = [lead for lead in leads[:_MOST_READ] if lead.ceiling >= _LEAST_SCORE], 0
        while leads and taken < most:
            self._project.progress("Choosing the best", taken, most)
            size = min(_READ_AT_ONCE, most - taken)
            batch, leads = leads[:size], leads[size:]
            unread = [lead for lead in batch if lead not in self._is_taken]
            new = [one for one in self._commits.read(unread) if self._is_new(one)]
            self.chosen += new
            ids = {one.proposal.commit for one in new}
            self._is_taken.update((lead, not ids.isdisjoint(lead.ids)) for lead in unread)
            taken += sum(self._is_taken[lead] for lead in batch)
        self._project.progress("Choosing the best", most, most)

    def _is_new(self, finding: ReadLead) -> bool:
        """It is remembered, if so."""
        proposal, files = finding.proposal, frozenset(path for lines in finding.lines for path in lines)
        digests = {self._history.rows[id].digest for id in proposal.commits} - {""}
        if digests & self._digests or any(self._said.has(statement, files) for statement in finding.statements):
            return False
        self._digests |= digests
        for statement in finding.statements:
            self._said.add(statement, files)
        return True


def _anchored(tree: WorkingTree, findings: Sequence[ReadLead]) -> list[Proposal]:
    shared = [_shared_files(one.lines) for one in findings]
    outlines = {
        path: outline(path, data)
        for path in with_progress(tree.project, "Finding symbols", sorted({path for some in shared for path in some}))
        if (data := tree.read(path)) and len(data) <= PARSED_BYTES
    }
    return [
        one.proposal.replace(anchors=(one.proposal.anchors or _anchors(one.lines, files, outlines))[:_MOST_ANCHORS])
        for one, files in zip(findings, shared, strict=True)
    ]


def _shared_files(commits: list[dict[str, list[int]]]) -> list[str]:
    """Those that most of the commits changed."""
    counts = Counter(path for lines in commits for path in lines)
    return [path for path, count in counts.most_common(_FILES_ANCHORED) if 2 * count > len(commits)]


def _anchors(
    commits: list[dict[str, list[int]]], files: list[str], outlines: dict[str, list[Symbol]]
) -> tuple[str, ...]:
    """What most of the commits have in common: symbols, or else files, or else a folder."""
    if not files:
        firsts = tuple(dict.fromkeys(path for lines in commits for path in list(lines)[:1]))
        folder = posixpath.commonpath(firsts) if firsts else ""
        return (folder,) if folder else firsts
    anchors = []
    for path in files:
        names: Counter[str] = Counter()
        for lines in commits:
            holders = (enclosing(outlines.get(path, []), line) for line in lines.get(path, ()))
            names.update(_main_symbols(Counter(one.name for one in holders if one and not _is_inline_test(one))))
        anchors += [f"{path}::{name}" for name, count in names.items() if 2 * count > len(commits)] or [path]
    return tuple(anchors)


def _main_symbols(held: Counter[str]) -> list[str]:
    """None if the lines are spread all over the file. Not one that has only a stray line, nor one within the other."""
    top = held.most_common(2)
    if not top or 2 * sum(count for _, count in top) < held.total():
        return []
    (first, most), (second, count) = top[0], top[-1]
    are_nested = f"{first}.".startswith(f"{second}.") or second.startswith(f"{first}.")
    return [first] if are_nested or 4 * count < most else [first, second]


def _is_inline_test(symbol: Symbol) -> bool:
    """Rust keeps a file's tests in it, and a fix often writes more lines there than in the code."""
    return symbol.name.partition(".")[0] in ("test", "tests") and ("." in symbol.name or symbol.kind == "module")


class _Said:
    """Statements by their words. One is repeated by a text that has most of its words, or has few others."""

    def __init__(self) -> None:
        self._statements: list[tuple[int, frozenset[str]]] = []  # how many words, and about which files
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._cited: set[str] = set()

    def add(self, statement: str, files: frozenset[str] = frozenset()) -> None:
        words = stems(statement)
        for word in words:
            self._holders[word].append(len(self._statements))
        self._statements.append((len(words), files))

    def add_memory(self, summary: str, body: str) -> None:
        self.add(summary)
        self.add(f"{summary} {body}")
        self._cited.update(id[:7] for id in _COMMIT_ID.findall(f"{summary} {body}"))

    def cites(self, commit: str) -> bool:
        return commit[:7] in self._cited

    def has(self, statement: str, files: frozenset[str]) -> bool:
        words = stems(statement)
        for holder, shared in Counter(holder for word in words for holder in self._holders.get(word, ())).items():
            size, its_files = self._statements[holder]
            share = _ALMOST_WHOLLY if files and its_files and files.isdisjoint(its_files) else _MOSTLY
            short, long = sorted((len(words), size))
            # The last condition, because a few words are in many a long text by chance.
            if shared == long or (shared >= max(_LEAST_SHARED, share * short) and shared**2 >= long):
                return True
        return False
