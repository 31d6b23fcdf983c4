"""How the hooks keep what a conversation settles, and choose the earlier exchange that it calls for.

A prompt only notes where its conversation's transcript is. That is read when the turn ends or, since an interrupted
turn has no such event and hosts write late, when the next conversation begins.
"""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

from navkg.base.hints import TYPE_CHECKING
from navkg.base.text import storable
from navkg.conversations import store
from navkg.conversations.choosing import choose
from navkg.hook.continuity import conversation_of, subagent, transcript
from navkg.hook.hosts import Call, as_object
from navkg.inbox.place import inbox_path, make_private
from navkg.inbox.proposal import digest
from navkg.project import Project

if TYPE_CHECKING:
    from navkg.index.exchanges import Exchanges

    Opener = Callable[[], Exchanges]

_UNDER_WAY_SECONDS = 3600
_SETTLED_SECONDS = 2  # until then, a further write may leave a file's time as it is
_PROMPT_CHARACTERS = 4_000
_PROMPTS_BYTES = 256 * 1024


class Remembering:
    """Where a host has no transcript to read, the prompts and the edited paths are written to one for a day."""

    def __init__(self, project: Project, call: Call) -> None:
        self._project, self._call = project, call

    def catch_up(self) -> None:
        with self._reading() as kept:
            store.erase_what_is_over(self._project)
            folder = inbox_path(self._project, store.LIVE)
            for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
                with suppress(FileNotFoundError):  # another hook has been here
                    self._catch_up_with(kept, os.path.join(folder, name))

    def prompt(self) -> store.Choice:
        """The exchange that it calls for. Only the project that the agent works in remembers it."""
        from navkg.conversations.prompts import own_words, typed

        if not (prompt := typed(storable(self._call.text("prompt")))):
            return store.Choice(reasons={})
        words, listener = "" if subagent(self._call) else own_words(prompt), self._listener()
        if listener.is_at_start and not self._project.is_elsewhere:  # the host may have sent no start-up
            self.catch_up()
        choice = self._choose(listener, words, ())
        if self._is_on() and not self._project.is_elsewhere:
            self._note(words)
        return choice

    def files(self, paths: Sequence[str]) -> store.Choice:
        """The exchange that they call for, after what the user last asked."""
        if not store.exists(self._project):
            return store.Choice(reasons={})
        from navkg.index.shown import open_shown

        with open_shown(self._project, conversation_of(self._call, with_the_user=True)) as shown:
            near = shown.near()
        return self._choose(self._listener().replace(near=near), "", paths)

    def _choose(self, listener: store.Listener, words: str, paths: Sequence[str]) -> store.Choice:
        is_wanted = self._project.config.auto_surface_relevant
        return choose(self._project, listener, words, paths) if is_wanted else store.Choice(reasons={})

    def _listener(self) -> store.Listener:
        has_begun = os.path.exists(self._path("")) or os.path.exists(self._prompts())
        return store.Listener(conversation=digest(self._call.session), is_at_start=not has_begun)

    def _note(self, words: str) -> None:
        with self._reading() as kept:
            path = transcript(self._call)
            if path and not os.path.exists(self._path("")):
                self._append(self._path(""), {"conversation": self._call.session, "transcript": os.path.abspath(path)})
            if words and not os.path.isfile(path):
                from navkg.inbox.redact import redacted

                self._add("user", redacted(words)[:_PROMPT_CHARACTERS])
            if words and not path:  # such a host may not say when a turn ends
                from navkg.conversations.rulings import may_rule

                if may_rule(words):
                    self._read(kept, self._prompts())

    def edit(self, paths: Sequence[str]) -> None:
        if paths and self._is_on() and os.path.exists(self._prompts()) and not os.path.isfile(transcript(self._call)):
            calls = [
                {"type": "tool_use", "name": "Edit", "input": {"file_path": self._project.path(one)}} for one in paths
            ]
            with store.harmless(self._project):
                self._add("assistant", calls)

    def stop(self) -> None:
        if self._is_on():
            with self._reading() as kept:
                last_words = self._call.text("last_assistant_message", "prompt_response")
                self._read_conversation(kept, self._call.session, transcript(self._call), self._prompts(), last_words)

    @contextmanager
    def _reading(self) -> Iterator["Opener"]:
        """The exchanges are opened once, and only for a transcript to read."""
        with store.harmless(self._project), ExitStack() as stack:
            yield cache(lambda: stack.enter_context(store.opened(self._project)))

    def _catch_up_with(self, kept: "Opener", path: str) -> None:
        """Once its transcript has been read, the file is dated a moment before that one, so later hooks pass it by."""
        noted_at, budget = os.stat(path).st_mtime_ns, self._project.budget.indexing
        if path.endswith(store.PROMPTS_SUFFIX):
            if time.time() - noted_at / 1e9 > store.DAY_SECONDS:
                os.unlink(path)
        elif not budget.is_spent():
            with open(path, "rb") as file:
                noted = as_object(file.readline().decode(errors="replace"))
            source = str(noted.get("transcript"))
            written_at = os.stat(source).st_mtime_ns if os.path.isfile(source) else 0
            idle = time.time() - (written_at or noted_at) / 1e9
            is_over = idle > _UNDER_WAY_SECONDS
            if must_read := store.is_on(self._project) and (is_over or noted_at != written_at - 1):
                self._read_conversation(kept, str(noted.get("conversation")), source, path + store.PROMPTS_SUFFIX)
            if is_over and not budget.is_spent():
                os.unlink(path)
            elif must_read and written_at and idle > _SETTLED_SECONDS and not budget.is_spent():
                os.utime(path, ns=(written_at, written_at - 1))

    def _read_conversation(
        self, kept: "Opener", conversation: str, path: str, prompts: str, last_words: str = ""
    ) -> None:
        if os.path.isfile(path):
            self._read(kept, path, conversation, last_words)
            with suppress(FileNotFoundError):  # the host had not yet made its file at the first prompt
                os.unlink(prompts)
        elif os.path.isfile(prompts):
            self._read(kept, prompts, conversation, last_words)

    def _read(self, kept: "Opener", path: str, conversation: str = "", last_words: str = "") -> None:
        from navkg.conversations.reading import keep, news_of

        if news := news_of(self._project, kept(), path, conversation, last_words):
            keep(kept(), [news], store.closed_ids(self._project))

    def _add(self, role: str, content: object) -> None:
        """In the form of Claude Code's transcript."""
        now = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime()) + f".{time.time_ns() % 10**9 // 1000:06}Z"
        record = {"type": role, "message": {"content": content}, "timestamp": now}
        self._append(self._prompts(), record | {"sessionId": self._call.session, "cwd": self._project.root})

    def _append(self, path: str, record: object) -> None:
        make_private(os.path.dirname(path))
        with open(path, "ab") as file:
            if file.tell() > _PROMPTS_BYTES:
                file.truncate(0)
            file.write(json.dumps(record).encode() + b"\n")

    def _is_on(self) -> bool:
        """A subagent's prompts are its parent's words."""
        return bool(self._call.session) and store.is_on(self._project) and not subagent(self._call)

    def _prompts(self) -> str:
        return self._path(store.PROMPTS_SUFFIX)

    def _path(self, suffix: str) -> str:
        return inbox_path(self._project, store.LIVE, digest(self._call.session) + suffix)
