"""The steps of `init`. On a terminal every question comes first, then the work, then an answer from the project."""

import os
import re
import sys
from collections.abc import Sequence

import click

import navkg.install as hosts
from navkg.base.errors import NavkgError
from navkg.base.record import Record
from navkg.cli.common import emit, say
from navkg.importers.discover import Importable, is_of_an_unused_host
from navkg.install.hosts import HOSTS
from navkg.kb import KnowledgeBase
from navkg.model import OFFERED_KINDS, Note, symptoms_of
from navkg.render import inbox as render_inbox
from navkg.render import notes as render_notes
from navkg.render import setup as render
from navkg.render.notes import plural
from navkg.setup.find import Documents
from navkg.setup.start import Setup

_QUESTION_WORDS = range(3, 13)


class Choices(Record):
    """`formats` are those to import, `without` some files. `take_over` brings Navigator's graph up to date."""

    documents: tuple[Documents, ...] = ()
    formats: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    take_over: bool = False
    hosts: tuple[str, ...] = ()
    conversations: bool = False


def ask(base: KnowledgeBase, plan: Setup, detected: Sequence[str], importable: Sequence[Importable]) -> Choices:
    """Changes nothing, so that Ctrl-C leaves no trace."""
    rows = {
        f"Index {line}": Choices(documents=tuple(groups))
        for line, groups in render.by_kind((*plan.included, *plan.offered)).items()
    }
    unused = tuple(source.path for source in importable if is_of_an_unused_host(base.root, source.path))
    if sources := _worth_importing(base, importable, unused):
        line = f"Import as memories: {render.some_of([source.path for source in sources])}"
        rows[line] = Choices(formats=tuple(dict.fromkeys(source.format for source in sources)))
    if plan.from_navigator:
        rows["Take over Navigator's graph.json, keeping all that it holds"] = Choices(take_over=True)
    try:
        taken = [rows[line] for line in _pick("This project has knowledge to start from:", list(rows), "Go ahead?")]
        wiring = _wiring(base, detected)
        wired = _pick("These agents can be given the right note at the right time:", list(wiring), "Wire them?")
        past = [f"{plural(count, 'transcript')} of this project"] if (count := len(base.transcripts())) else []
        is_wanted = bool(_pick(f"{render_inbox.WHAT_IS_KEPT}\nIt can start from:", past, "Read them?"))
    except (click.Abort, KeyboardInterrupt):
        say("\nNothing was changed.")
        raise
    return Choices(
        documents=tuple(group for row in taken for group in row.documents),
        formats=tuple(format for row in taken for format in row.formats),
        without=unused,
        take_over=plan.from_navigator and any(row.take_over or row.formats for row in taken),  # as any write does
        hosts=tuple(wiring[line] for line in wired),
        conversations=is_wanted,
    )


def carry_out(base: KnowledgeBase, choices: Choices) -> list[str]:
    """Returns the hosts that got wired. Each step is whole or absent, and one that is refused costs only itself."""
    wired = []
    if choices.take_over:
        base.upkeep.build()
        emit(None, "Took over graph.json. Turn Navigator's knowledge graph off: only one of them may write to it.")
    for name in choices.hosts:
        try:
            wiring = hosts.install(name, base.root)
        except NavkgError as error:
            say(f"navkg: {HOSTS[name].title} can't be wired: {error}")
        else:
            wired.append(name)
            emit(None, "\n".join([f"Wired {HOSTS[name].title}. {HOSTS[name].next_step}", *wiring.notices]))
    added = skipped = 0
    for format in choices.formats:
        try:
            result = base.imports.path(format=format, without=choices.without)
        except NavkgError as error:
            say(f"navkg: nothing in the format {format} was imported: {error}")
        else:
            added, skipped = added + len(result.added), skipped + len(result.skipped)
    if choices.formats:
        left = f"; `navkg import --dry-run` says why {skipped:,} were skipped" if skipped else ""
        emit(None, f"Imported {plural(added, 'memory', 'memories')}{left}.")
    if choices.conversations:
        try:
            emit(None, render_inbox.conversations(base.learn_conversations()).partition("\n\n")[0])
        except NavkgError as error:
            say(f"navkg: the conversations were not read: {error}")
    if choices.take_over and (defects := sum(one.severity == "defect" for one in base.upkeep.health().findings)):
        emit(None, f"It came with {plural(defects, 'defect')}; `navkg health` gives the command that mends each.")
    return wired


def fill_inbox(base: KnowledgeBase, setup: Setup) -> int:
    """How many proposals wait. A history that can't be read is no reason for `init` to fail."""
    try:
        return base.learn(fetch=False).waiting if setup.in_repository else 0
    except NavkgError as error:
        say(f"navkg: warning: the inbox was not filled from git's history (`navkg learn` tries again): {error}")
        return 0


def next_steps(base: KnowledgeBase, setup: Setup, unwired: Sequence[str], importable: Sequence[Importable]) -> str:
    """Decision records that are read where they lie need no import."""
    records = [f"{source.path}/" for source in importable if source.format == "adr"]
    paths = [note.path or "" for note in base.list(kind="system")] if records else []
    in_place = {folder for folder in records if any(path.startswith(folder) for path in paths)}
    left = [source.path for source in importable if f"{source.path}/" not in in_place]
    steps = {f"navkg install {name}": f"give {HOSTS[name].title} the right note at the right time" for name in unwired}
    if not unwired and not hosts.wired(base.root):
        first, *others = HOSTS
        steps[f"navkg install {first}"] = f"or {', '.join(others)}: wire in your agent"
    return render.next_steps(setup, steps, left)


def example(base: KnowledgeBase) -> str:
    """A query in the project's own words, and its answer."""
    notes = [note for note in base.list() if note.kind in OFFERED_KINDS]
    asked = [(note, _first_clause(text)) for note in notes for text in symptoms_of(note) or [note.summary]]
    for _, words in sorted(asked, key=lambda pair: _worth_showing(*pair), reverse=True)[:1]:
        question = " ".join(words[: _QUESTION_WORDS[-1]])
        if question and (hits := base.query(question, limit=1)):
            return f'Try it:\n$ navkg query "{question}" --limit 1\n{render_notes.grouped(hits)}'
    return ""


def _first_clause(text: str) -> list[str]:
    """Its words, without anything that a shell would read."""
    clause = re.split(r"[,;(—]|\. | (?:-|because|until|unless|when|if|so|after) ", text, maxsplit=1)[0]
    return re.findall(r"\w[\w./:-]*", clause)


def _worth_showing(note: Note, words: list[str]) -> tuple[bool | str, ...]:
    """A question that needs no cutting reads best, and a failure that finds its cure shows the most."""
    is_symptom = bool(symptoms_of(note))
    is_failure = is_symptom and any(re.search(r"(error|exception|fails|failed)\b", word, re.I) for word in words)
    is_own_memory = note.kind == "memory" and "source_digest" not in note.fields
    kind = (is_failure, is_symptom, note.type == "pitfall", is_own_memory)
    return len(words) in _QUESTION_WORDS, *kind, note.created or "", note.kind != "memory"


def _worth_importing(base: KnowledgeBase, importable: Sequence[Importable], unused: Sequence[str]) -> list[Importable]:
    """Decision records are read in place, and what lies outside the project is personal."""
    sources = [one for one in importable if one.format != "adr" and not one.path.startswith(("~", "/"))]
    sources = [one for one in sources if one.path not in unused]
    if not base.exists:
        return sources
    formats = {source.format for source in sources}
    with_news = {format for format in formats if base.imports.path(format=format, without=unused, dry_run=True).added}
    return [source for source in sources if source.format in with_news]


def _wiring(base: KnowledgeBase, detected: Sequence[str]) -> dict[str, str]:
    """Each host's line, with the files that would change. One that is merely installed counts where no other does."""
    shown = [name for name in detected if any(os.path.exists(os.path.join(base.root, s)) for s in HOSTS[name].signs)]
    lines = {}
    for name in shown or detected:
        try:
            paths = ", ".join(file.path for file in hosts.install(name, base.root, dry_run=True).files)
            lines[f"{HOSTS[name].title}: {paths}"] = name
        except NavkgError as error:
            say(f"navkg: {HOSTS[name].title} can't be wired: {error}")
    return lines


def _pick(heading: str, lines: list[str], question: str) -> list[str]:
    """Enter takes them all."""
    if not lines:
        return []
    numbers = {str(number): line for number, line in enumerate(lines, 1)}
    say("\n".join([heading, *(f"  {number}. {line}" for number, line in numbers.items())]))
    ways = "Y/n, or the numbers to take" if lines[1:] else "Y/n"
    while True:
        # Not `input`, which can miss a Ctrl-C that comes just after its prompt.
        click.echo(f"{question} [{ways}] ", nl=False, err=True)
        if not (answer := sys.stdin.readline()):
            raise click.Abort
        words = set(answer.lower().replace(",", " ").split())
        if words <= {"y", "yes"} or words <= {"n", "no"} or words <= numbers.keys():
            say("")
            return lines if words <= {"y", "yes"} else [line for number, line in numbers.items() if number in words]
