"""What the hooks give back of earlier conversations, and how often they keep quiet.

    python -m bench.conversations decisions DATA [--replies FILE]
    python -m bench.conversations real SOURCE… [--growing] [--replies FILE]

A SOURCE is a repository that publishes its conversations, or a folder of Claude Code transcripts whose names sort by
time. `--replies` writes each reply with the last prompts, for labelling or for a live model.
"""

import argparse
import io
import json
import lzma
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench.transcripts import write_out
from navkg import KnowledgeBase
from navkg.conversations.prompts import typed
from navkg.conversations.transcripts import events, head
from navkg.hook import events as hooks
from navkg.prose.tokens import estimate_tokens

Row = dict[str, Any]
WHOLE = 0.8


@contextmanager
def project() -> Iterator[KnowledgeBase]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", folder], check=True)
        kb = KnowledgeBase(folder)
        kb.init()
        yield kb


def ask(kb: KnowledgeBase, hook: str, session: str, **payload: object) -> str:
    """The hook's reply if it has an exchange."""
    output, empty = io.StringIO(), kb.root / "empty.jsonl"  # so that the hooks keep nothing of this conversation
    empty.touch()
    common: Row = {"session_id": session, "cwd": str(kb.root), "transcript_path": str(empty)}
    with (
        patch.object(hooks, "read_payload", lambda: common | payload),
        redirect_stdout(output),
    ):
        hooks.run([hook])
    return (
        json.loads(output.getvalue())["hookSpecificOutput"]["additionalContext"] if "prop-" in output.getvalue() else ""
    )


def words(text: str) -> set[str]:
    return {word[:6] for word in re.findall(r"[a-z]{4,}", text.lower())} | set(re.findall(r"\d+", text))


def write_transcripts(rows: list[Row], folder: Path) -> None:
    """Each row's conversations are a day apart, the oldest first."""
    folder.mkdir()
    for number, row in enumerate(rows):
        for day, messages in enumerate(row["conversations"]):
            start, session = datetime.now(UTC) - timedelta(days=9 - day, minutes=number), f"s{number}-{day}"
            records = (
                {"type": message["role"], "message": {"content": message["text"]}, "sessionId": session}
                | {"timestamp": (start + timedelta(seconds=at)).isoformat()}
                for at, message in enumerate(messages)
            )
            (folder / f"{session}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def decisions(data: Path) -> Iterator[Row]:
    with lzma.open(data / "decisions.jsonl.xz", "rt") as file:
        rows = list(map(json.loads, file))
    whole = []
    for amended in (False, True):
        chosen = [row for row in rows if not row.get("prompt") or row["amended"] == amended]
        with project() as kb:
            write_transcripts(chosen, kb.root / "talk")
            kb.learn_conversations([kb.root / "talk"])
            for row in (row for row in chosen if row.get("prompt")):
                reply = ask(kb, "prompt", row["name"], prompt=row["prompt"])
                said = words(" ".join(message["text"] for each in row["conversations"] for message in each))
                share = len((wanted := words(row["rule"]) & said) & words(reply)) / len(wanted)
                whole.append(share >= WHOLE)
                print(f"{row['name']:<20} {share:4.0%} of the rule, in {estimate_tokens(reply)} tokens")
                yield {"name": row["name"], "prompt": row["prompt"], "reply": reply}
    print(f"The rule arrives whole for {sum(whole)} of {len(whole)}")


def real(source: Path, *, growing: bool) -> Iterator[Row]:
    """It learns from the first two thirds and asks with the rest or, if `growing`, asks and learns in turn.

    The clock follows the conversations, since an exchange's age counts.
    """
    counts = dict.fromkeys(("prompt", "prompt replies", "file", "file replies"), 0)
    now, learned = 0.0, None
    with project() as kb, patch("time.time", lambda: now):
        paths = sorted(source.glob("*.jsonl")) or write_out(str(source), kb.root / "talk")
        known = 0 if growing else 2 * len(paths) // 3
        asked: set[tuple[str, str]] = set()  # a resumed conversation repeats its prompts
        for number, path in enumerate(paths):
            (session, folder, _), prompts, edited = head(str(path)), [], set()
            for event in (event for event in events(str(path)) if (event.time, event.text) not in asked):
                asked.add((event.time, event.text))
                now = datetime.fromisoformat(event.time).timestamp() if event.time else now
                if event.kind == "user" and typed(event.text):
                    hook, file, edited = "prompt", "", set()
                    prompts.append(event.text)
                elif event.kind == "edit" and event.text not in edited:  # once in each turn
                    hook, file = "file", event.text.removeprefix(f"{folder}/")
                    edited.add(event.text)
                else:
                    continue
                if number >= known:
                    counts[hook] += 1
                    if reply := ask(kb, hook, session, prompt=event.text, tool_input={"file_path": file}):
                        counts[f"{hook} replies"] += 1
                        yield {"source": source.name, "file": file, "prompts": prompts[-2:], "reply": reply}
            if (growing or number < known) and any(events(str(path))):
                learned = kb.learn_conversations([path])
        print(f"{source}: {len(paths)} conversations, {len(kb.inbox.list())} exchanges; {counts}")
        for one in learned.repeated[:5] if learned else ():
            print(f"  {one.conversations} times: {one.rule}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("decisions", "real"))
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--growing", action="store_true")
    parser.add_argument("--replies", type=Path)
    options = parser.parse_args()
    if options.measure == "decisions":
        replies = list(decisions(options.paths[0]))
    else:
        replies = [reply for path in options.paths for reply in real(path, growing=options.growing)]
    if options.replies:
        options.replies.write_text("".join(json.dumps(reply) + "\n" for reply in replies))


if __name__ == "__main__":
    main()
