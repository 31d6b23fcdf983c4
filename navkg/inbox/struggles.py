"""Follow a conversation's failures, and propose the errors that came back or were hard to be rid of."""

from collections.abc import Sequence

from navkg.inbox.journal import Entry, Journal, open_struggles
from navkg.inbox.masks import MASK, Masked, kept_line, masked_line
from navkg.inbox.proposal import Proposal
from navkg.project import Project
from navkg.shell.purpose import is_look, is_retry, program

_NAMED_CHARACTERS = 60
_MOST_STEPS = 12
_MOST_ANCHORS = 3
_COMMAND_LABELS = ("failed", "ran", "succeeded")


class Struggles:
    """`conversation` is a digest that names it, and `call` the host's name for the tool call in hand, if it has one."""

    def __init__(self, project: Project, conversation: str, call: str) -> None:
        self._project, self._conversation, self._call = project, conversation, call
        self._journal = Journal(project, conversation)

    def failed(self, command: str, output: str) -> Proposal | None:
        from navkg.inbox.errors import failure_of  # a command that succeeds is spared its patterns

        masked = masked_line(self._project.root, command)
        whole = failure_of(command, output)  # a mask may hide the words that show its kind
        if not (whole and (failure := failure_of(command, masked.without_echoes(output)))):
            return None
        facts = {
            "key": failure.key,
            "symptom": kept_line(failure.symptom),
            "needs": whole.tries,
            "recurs": whole.recurs,
        }
        self._journal.add(call=self._call, failed=kept_line(masked.text), **facts)
        record = self._record(failure.key)
        if self._conversation in _conversations(record.entries()):
            return None
        record.add(conversation=self._conversation, failed=kept_line(masked.text), **facts)
        return _proposal(record.entries())

    def edited(self, paths: Sequence[str]) -> None:
        if open_struggles(self._journal.entries()):
            self._journal.add(call=self._call and f"{self._call} edit", edited=list(paths))

    def succeeded(self, command: str) -> Proposal | None:
        entries = self._journal.entries()
        if is_look(command) or not (struggles := open_struggles(entries)):
            return None
        kept = kept_line(masked_line(self._project.root, command).text)
        retried = [steps for steps in struggles if any(is_retry(each, kept) for each in _failed_commands(steps))]
        self._journal.add(call=self._call, ran=kept, ends=[steps[0]["key"] for steps in retried])
        proposals = [self._ended(steps, kept) for steps in retried]
        return next(filter(None, reversed(proposals)), None)

    def _ended(self, steps: list[Entry], command: str) -> Proposal | None:
        record = self._record(steps[0]["key"])
        told = [*filter(None, map(_told, steps[1:])), f"succeeded: {command}"]
        record.add(
            call=self._call,
            conversation=self._conversation,
            tries=len(_failed_commands(steps)),
            steps=list(dict.fromkeys(reversed(told)))[:_MOST_STEPS][::-1],
            files=list(dict.fromkeys(path for step in reversed(steps) for path in step.get("edited", ()))),
        )
        return _proposal(record.entries())

    def _record(self, key: str) -> Journal:
        return Journal(self._project, key.replace(":", "-"))


def _failed_commands(steps: list[Entry]) -> list[str]:
    return [step["failed"] for step in steps if step.get("key") == steps[0]["key"]]


def _told(step: Entry) -> str:
    if "edited" in step:
        return f"edited: {', '.join(step['edited'][:5])}"
    return f"ran: {step['ran']}" if "ran" in step else f"failed: {step['failed']}"


def _conversations(record: list[Entry]) -> set[str]:
    return {entry["conversation"] for entry in record}


def _proposal(record: list[Entry]) -> Proposal | None:
    """From all that is known of one error, if that is enough."""
    if not (first := next((entry for entry in record if "key" in entry), None)):
        return None
    times = len(_conversations(record))
    endings = [entry for entry in record if "tries" in entry]
    # A long fight shows what doesn't work. Failing that, the shortest way out shows the cure best.
    ending = min(endings, key=lambda entry: (entry["tries"] < first["needs"], len(entry["steps"])), default={})
    has_recurred = first["recurs"] and times > 1
    was_hard = ending.get("tries", 0) >= first["needs"]
    if not (has_recurred or was_hard):
        return None
    reasons = [f"came in {times} conversations"] * has_recurred + [f"took {ending.get('tries')} tries"] * was_hard
    text = [f"This error {' and '.join(reasons)}:", first["symptom"], f"failed: {first['failed']}"]
    command = first["failed"].removesuffix(" 2>&1")
    named = command if len(command) <= _NAMED_CHARACTERS else program(command)
    return Proposal(
        key=first["key"],
        origin="error",
        summary=f"`{named}` fails with: {first['symptom']}" if named else first["symptom"],
        text="\n".join(dict.fromkeys([*text, *ending.get("steps", ())])),
        anchors=tuple(ending.get("files", ())[:_MOST_ANCHORS]),
        symptoms=(first["symptom"],),
        score=0.9 if ending else 0.7,
    )


def remasked(root: str, proposal: Proposal) -> Proposal:
    """An error's proposal with its commands masked, as those that an older navkg stored or logged are not."""
    commands: list[Masked] = []

    def mask(command: str) -> str:
        commands.append(Masked(root, command))
        return commands[-1].text

    def without_echoes(line: str) -> str:
        for command in commands:
            line = command.without_echoes(line)
        return line

    lines = [line.partition(": ") for line in proposal.text.split("\n")]
    text = [
        f"{label}: {mask(rest)}" if label in _COMMAND_LABELS else label + colon + rest for label, colon, rest in lines
    ]
    text[1:2] = map(without_echoes, text[1:2])  # the error's line
    named, fails_with, symptom = proposal.summary.rpartition("` fails with: ")
    start = f"`{mask(named[1:])}{fails_with}" if fails_with else ""
    return proposal.replace(
        summary=start + without_echoes(symptom),
        text="\n".join(text),
        symptoms=tuple(filter(_is_telling, map(without_echoes, proposal.symptoms))),
    )


def remasked_entry(root: str, entry: Entry) -> Entry:
    """The same for an entry of a log."""
    for name in entry.keys() & {"failed", "ran"}:
        entry[name] = kept_line((masked := Masked(root, entry[name])).text)
        if "symptom" in entry:
            entry["symptom"] = kept_line(masked.without_echoes(entry["symptom"]))
    for at, (label, colon, rest) in enumerate(step.partition(": ") for step in entry.get("steps", ())):
        entry["steps"][at] = label + colon + (kept_line(Masked(root, rest).text) if label in _COMMAND_LABELS else rest)
    return entry


def _is_telling(symptom: str) -> bool:
    """With its one name masked, it would match every error of its kind."""
    from navkg.failures.lines import is_specific, phrase

    return MASK not in symptom or is_specific(phrase(symptom))
