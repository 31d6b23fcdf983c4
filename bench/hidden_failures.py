"""How well the shell hook tells a failure from its output, on real conversations. Prints a markdown table.

    python -m bench.hidden_failures REPOSITORY... [--list]

Each error that a failed command names becomes a pitfall for every later command. `--list` prints the commands that
exited 0 with such an error in their output, to be labelled.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from typing import Any

from bench.transcripts import conversations
from navkg.failures.cues import cues_of
from navkg.failures.lines import error_lines, is_specific, phrase
from navkg.failures.reading import Cue, FailedOutput
from navkg.hook.failures import ran_command
from navkg.hook.hosts import Call

_TAIL_LINES = 40


def replay(payloads: Iterable[dict[str, Any]], *, listing: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    known: dict[Cue, str] = {}
    for payload in payloads:
        if not (ran := ran_command(Call("shell", "claude", payload))):
            continue
        command, output, failed = ran
        symptom = next((line for line in error_lines(output)[:1] if is_specific(phrase(line))), "") if failed else ""
        if "error" in payload:
            end = "\n".join(output.split("\n")[-_TAIL_LINES:])
            if symptom and symptom in end:
                counts["failed with an error"] += 1
                counts["still seen behind `| tail`"] += _fails(f"({command}\n) 2>&1 | tail -{_TAIL_LINES}", end)
        else:
            reading = FailedOutput(command, output)
            match = next((line for cue, line in known.items() if cue.key in reading.keys and reading.holds(cue)), "")
            counts["exited 0"] += 1
            counts["taken for failed"] += failed
            counts["hold a known error"] += bool(match)
            counts["get its pitfall"] += bool(match and failed)
            if match and listing:
                print(
                    "note" if failed else "none", repr(command[-100:]), repr(match[:80]), repr(output[-70:]), sep="\t"
                )
        if symptom:
            known |= dict.fromkeys(cues_of([symptom], "", ""), symptom)
    return counts


def _fails(command: str, output: str) -> bool:
    payload = {"tool_input": {"command": command}, "tool_response": {"stdout": output}}
    return bool((ran := ran_command(Call("shell", "claude", payload))) and ran[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for repository in options.repositories:
        payloads = (payload for events in conversations(repository) for hook, payload in events if hook == "shell")
        total += replay(payloads, listing=options.list)
    print("| Commands | Number |\n|---|---|", *(f"| {name} | {count:,} |" for name, count in total.items()), sep="\n")


if __name__ == "__main__":
    main()
