"""Read the transcripts that exist already: those given, or else this repository's from each host."""

import glob
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record, recast
from navkg.conversations import store
from navkg.conversations.commands import commands
from navkg.conversations.failing import Failing
from navkg.conversations.offers import as_proposal, day
from navkg.conversations.reading import News, keep, news_of
from navkg.conversations.transcripts import events, head
from navkg.inbox.proposal import Proposal
from navkg.project import Project, find_root, with_progress
from navkg.project.identity import home

# The variable that moves each host's folder, its usual place, and its transcripts there.
_HOSTS = (
    ("CLAUDE_CONFIG_DIR", "~/.claude", "projects/*/*.jsonl"),
    ("CODEX_HOME", "~/.codex", "*sessions/**/rollout-*.jsonl"),
    ("GEMINI_CLI_HOME", "~", ".gemini/tmp/*/chats/session-*.json*"),
    ("COPILOT_HOME", "~/.copilot", "session-state/*/events.jsonl"),
)
_BATCH = 25  # transcripts for each write: a hook waits for one, and Ctrl-C loses no more


class RepeatedRule(Record):
    """In the user's latest words, which are from the day `last` and the exchange `id`."""

    rule: str
    conversations: int
    last: str
    id: str


class FailingCommand(Record):
    """`fails` and `works` are masked commands in backticks, with their folders where those are what differs."""

    fails: str
    symptom: str
    works: str
    conversations: int
    id: str


class LearnedConversations(Record):
    """Of the `transcripts` found, `read` had something new. `added` are the new exchanges, the surest first."""

    transcripts: int
    read: int
    added: tuple[Proposal, ...]
    repeated: tuple[RepeatedRule, ...]
    failing: tuple[FailingCommand, ...]
    dry_run: bool


def learn_conversations(project: Project, given: Sequence[str], *, dry_run: bool) -> LearnedConversations:
    if not store.is_on(project):
        raise InvalidInputError(
            "conversations are not kept here: the setting remember_conversations or auto_capture_corrections is false"
        )
    paths = list(dict.fromkeys(path for typed in given for path in _files(typed))) if given else transcripts_of(project)
    closed, read, added, failing = store.closed_ids(project), 0, [], Failing(project)
    with store.opened(project, copy=dry_run) as kept:
        batch: list[News] = []
        for path in with_progress(project, "Reading conversations", paths):
            try:
                news, has_commands_read = news_of(project, kept, path), failing.read(path)
                batch += filter(None, [news])
                read += bool(news or has_commands_read)
            except OSError as error:
                project.warn(f"{path} is skipped: {error.strerror}")
            if len(batch) == _BATCH or path == paths[-1]:
                added += keep(kept, batch, closed)
                batch = []
        if added:
            with kept.writing():
                kept.compact_terms()
        repeated = [
            RepeatedRule(rule=one.rule, conversations=one.conversations, last=day(one.at), id=one.ids[0])
            for one in kept.repeated()
        ]
    proposals = tuple(map(as_proposal, sorted(added, key=lambda exchange: -exchange.weight)))
    return LearnedConversations(
        transcripts=len(paths),
        read=read,
        added=proposals,
        repeated=tuple(repeated),
        failing=tuple(recast(FailingCommand, one, id=one.id) for one in failing.keep(dry_run=dry_run)),
        dry_run=dry_run,
    )


def _files(given: str) -> list[str]:
    if os.path.isdir(given):
        found = [os.path.join(folder, name) for folder, _, names in os.walk(given) for name in names]
        return sorted(path for path in found if path.endswith((".jsonl", ".json")) and os.path.isfile(path))
    if not os.path.isfile(given):
        raise InvalidInputError(f"{given} is neither a file nor a folder")
    about = head(given)
    is_named = about.conversation != os.path.basename(given)  # as one is that ended before its first turn
    if not (about.delegated or is_named or any(events(given)) or any(commands(given))):
        raise InvalidInputError(f"{given} is no transcript of Claude Code, Codex, Gemini CLI or Copilot CLI")
    return [given]


def transcripts_of(project: Project) -> list[str]:
    """Those of conversations in this project, in any of its worktrees."""
    is_ours = cache(partial(_is_in, home(project.root)))
    found = []
    for path in _all_transcripts():
        with suppress(OSError):
            found += [path] * (not (about := head(path)).delegated and is_ours(about.folder))
    return sorted(found)


def _all_transcripts() -> Iterator[str]:
    for variable, usual, pattern in _HOSTS:
        folder = os.environ.get(variable) or os.path.expanduser(usual)
        yield from glob.iglob(os.path.join(glob.escape(folder), pattern), recursive=True)


def _is_in(root: str, folder: str) -> bool:
    """A folder that has gone, such as a worktree inside the project, belongs to what was around it."""
    return os.path.isabs(folder) and home(find_root(folder)) == root
