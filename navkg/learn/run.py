"""One run of `learn`: gather the leads, read the best of them closely, and offer what is new."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from navkg.anchors.evidence.wording import stems
from navkg.anchors.tree import PARSED_BYTES, WorkingTree
from navkg.base.record import Record
from navkg.git.publishing import kept_private
from navkg.inbox import store
from navkg.inbox.proposal import Proposal, id_for, key_of
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.learn.comments import Comments
from navkg.learn.commits import Commits
from navkg.learn.decisions import decisions
from navkg.learn.history import History
from navkg.learn.lead import Lead, ReadLead, own_files
from navkg.project import with_progress
from navkg.symbols.read import Symbol, enclosing, outline

BEST = 100  # how many are kept waiting; a later run brings the next best
_LEAST_SCORE = 0.05
_READ_AT_ONCE = 40
_MOST_READ = 600  # a history that says one thing over and over would otherwise be read to its end
_BODY_CHARACTERS = 1_500
_MOST_ANCHORS = 4
_LEAST_SHARED = 3
_MOSTLY = 0.7
_ALMOST_WHOLLY = 0.9  # for statements about different files, where one word may be the whole point
_COMMIT_ID = re.compile(r"\b[0-9a-f]{7,64}\b")

Reader = Callable[[Sequence[Lead]], Iterator[ReadLead]]


class Learned(Record):
    """`added` are the new proposals, best first, and `waiting` counts all that the inbox has with them.

    `commits_read` leaves out what an earlier run has read.
    """

    added: tuple[Proposal, ...]
    waiting: int
    commits_read: int
    dry_run: bool


def learn(cache: Cache, since: str | None, *, dry_run: bool) -> Learned:
    project, tree = cache.project, WorkingTree(cache.project)
    files = own_files(tree)
    history = History(project, since, files, dry_run=dry_run)
    changed = None if since is None else history.changed_files()
    commits, comments = Commits(history, tree), Comments(tree, history.heat)
    choice = _Choice(cache, history)
    of_commits = list(commits.leads())
    public = files - kept_private(project.root, files).keys()
    of_comments = list(comments.leads(public if changed is None else public & changed))
    chosen = choice.best({commits.read: of_commits, comments.read: of_comments}, decisions(cache, history, changed))
    if len(history.newly_read) < len(history.known):  # what has happened since the last run gets its turn
        recent = set(history.newly_read)
        chosen += choice.best({commits.read: [lead for lead in of_commits if lead.source in recent]}, ())
    added = store.offer(cache, _with_symbols(tree, chosen), dry_run=dry_run)
    waiting = min(store.MOST_PROPOSALS, len(choice.waiting) + len(added))
    return Learned(added=tuple(added), waiting=waiting, commits_read=len(history.newly_read), dry_run=dry_run)


class _Choice:
    """Takes findings best first, without those that repeat a memory, a proposal or each other."""

    def __init__(self, cache: Cache, history: History) -> None:
        self._project, self._history = cache.project, history
        self._accepted = cache.field_values("origin")
        self.waiting = {proposal.key: proposal for proposal in store.waiting(cache)}
        self._said = _Said()
        for _, summary, body in cache.openings(Scope(kinds=("memory",)), _BODY_CHARACTERS):
            self._said.add_memory(summary, body)
        for proposal in self.waiting.values():
            self._remember(proposal)
        # A rebase or a cherry-pick gives the same message another id.
        digests = {key_of(id): row.digest for id, row in history.known.items() if row.worth}
        self._digests = {digest for key, digest in digests.items() if self._is_in_use(key) or self._is_closed(key)}

    def best(self, leads: dict[Reader, list[Lead]], ready: Iterable[ReadLead]) -> list[ReadLead]:
        """The new ones among the `BEST`. A lead is read only once its ceiling is above all that has been read."""
        unread = [(lead, reader) for reader, some in leads.items() for lead in some if lead.ceiling >= _LEAST_SCORE]
        unread = [(lead, reader) for lead, reader in unread if self._is_worth_reading(lead)]
        unread.sort(key=lambda one: (one[0].ceiling, one[0].key))
        del unread[: -_MOST_READ - sum(self._is_closed(lead.key) for lead, _ in unread)]
        ready = list(ready)
        keys = {lead.key for some in leads.values() for lead in some} | {one.proposal.key for one in ready}
        queue = [_queued(ReadLead(self.waiting[key], (), {})) for key in keys & self.waiting.keys()]
        queue += [_queued(one) for one in ready if not self._is_in_use(one.proposal.key)]
        heapq.heapify(queue)
        chosen: list[ReadLead] = []
        taken = 0
        while taken < BEST and (queue or unread):
            self._project.progress("Choosing the best", taken, BEST)
            if unread and (not queue or unread[-1][0].ceiling > -queue[0][0]):
                batch, unread = unread[-_READ_AT_ONCE:], unread[:-_READ_AT_ONCE]
                for reader in leads:
                    for finding in reader([lead for lead, its in batch if its == reader]):
                        heapq.heappush(queue, _queued(finding))
                continue
            *_, finding = heapq.heappop(queue)
            if finding.proposal.key in self.waiting:
                taken += 1
            elif self._take(finding):
                taken += 1
                chosen.append(finding)
        self._project.progress("Choosing the best", BEST, BEST)
        return chosen

    def _is_in_use(self, key: str) -> bool:
        return key in self.waiting or key in self._accepted

    def _is_closed(self, key: str) -> bool:
        return store.is_closed(self._project, id_for(key))

    def _is_worth_reading(self, lead: Lead) -> bool:
        """One that was dismissed is read again, so that its near-repeats don't take its place."""
        row = self._history.rows.get(lead.source)
        is_settled = row is not None and (row.digest in self._digests or self._said.cites(lead.source))
        return not self._is_in_use(lead.key) and (not is_settled or self._is_closed(lead.key))

    def _remember(self, proposal: Proposal) -> None:
        """With its text, since a fix often leaves a comment that says the same."""
        for statement in (proposal.summary, proposal.text[:_BODY_CHARACTERS]):
            self._said.add(statement, _files(proposal))

    def _take(self, finding: ReadLead) -> bool:
        proposal, files = finding.proposal, _files(finding.proposal)
        if proposal.score < _LEAST_SCORE or any(self._said.has(statement, files) for statement in finding.statements):
            return False
        self._remember(proposal)
        if self._is_closed(proposal.key):
            return False
        if proposal.commit is None:
            return True
        digest = self._history.rows[proposal.commit].digest
        is_new = digest not in self._digests
        self._digests.add(digest)
        return is_new


def _files(proposal: Proposal) -> frozenset[str]:
    """Of a commit. A comment that was copied and adapted is one lesson, wherever it stands."""
    return frozenset(anchor.partition("::")[0] for anchor in proposal.anchors if proposal.commit)


def _queued(finding: ReadLead) -> tuple[float, str, int, ReadLead]:
    return -finding.proposal.score, finding.proposal.key, id(finding), finding


def _with_symbols(tree: WorkingTree, findings: Sequence[ReadLead]) -> list[Proposal]:
    """With their anchors narrowed from files to the symbols that hold their lines."""
    paths = {path for one in findings for path in one.proposal.anchors if one.lines.get(path)}
    outlines = {
        path: outline(path, data)
        for path in with_progress(tree.project, "Finding symbols", sorted(paths))
        if (data := tree.read(path)) and len(data) <= PARSED_BYTES
    }
    return [one.proposal.replace(anchors=_anchors(one, outlines)) for one in findings]


def _anchors(finding: ReadLead, outlines: dict[str, list[Symbol]]) -> tuple[str, ...]:
    anchors = []
    for path in finding.proposal.anchors:
        holders = (enclosing(outlines.get(path, []), line) for line in finding.lines.get(path, ()))
        names = _main_symbols(Counter(symbol.name for symbol in holders if symbol and not _is_inline_test(symbol)))
        anchors += [f"{path}::{name}" for name in names] or [path]
    return tuple(anchors[:_MOST_ANCHORS])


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
