"""How often the check for secrets refuses real text, and how many of another tool's shapes it misses.

    pip install detect-secrets rstr
    python bench/secret_shapes.py FOLDER...

Each markdown file in the folders, also in a .tar.xz, and each line of a .jsonl or .jsonl.xz, is one text.
"""

import json
import lzma
import random
import re
import sys
import tarfile
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from rstr.xeger import Xeger

from navkg.base.secrets import find_secrets

PLUGINS = (
    "artifactory aws azure_storage_key discord github_token gitlab_token mailchimp npm openai pypi_token sendgrid "
    "slack square_oauth stripe telegram_token twilio"
)
SAMPLES = 100


def texts(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("*")):
        if path.name.endswith(".tar.xz"):
            with tarfile.open(path) as archive:
                for member in archive:
                    if member.name.endswith(".md") and (file := archive.extractfile(member)):
                        yield file.read().decode(errors="replace")
        elif path.name.endswith((".jsonl", ".jsonl.xz")):
            data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
            yield from ("\n".join(map(str, json.loads(line).values())) for line in data.splitlines())
        elif path.suffix == ".md":
            yield path.read_text(errors="replace")


def refusals(folders: list[str]) -> None:
    corpus = [text for folder in folders for text in texts(Path(folder))]
    start = time.process_time()
    refused = [found for found in map(find_secrets, corpus) if found]
    seconds = time.process_time() - start
    for name, secret in sorted({(name, secret) for found in refused for name, _, secret in found}):
        print(f"  {name}: {secret[:70]!r}")
    print(f"{len(refused)} of {len(corpus):,} texts refused; {sum(map(len, corpus)) / 1e6:.1f} MB in {seconds:.1f} s")


def rules() -> Iterator[tuple[str, re.Pattern[str]]]:
    for plugin in PLUGINS.split():
        for detector in vars(import_module(f"detect_secrets.plugins.{plugin}")).values():
            if isinstance(patterns := getattr(detector, "denylist", None), list | tuple):
                yield from ((plugin, pattern) for pattern in patterns)


def misses() -> None:
    generator = Xeger(random.Random(1))
    counts = []
    for plugin, pattern in rules():
        counts.append(sum(bool(find_secrets(f"It is {generator.xeger(pattern)} now")) for _ in range(SAMPLES)))
        print(f"  {counts[-1]:3} of {SAMPLES}  {plugin}  {pattern.pattern[:50]}")
    print(
        f"{sum(count >= 0.95 * SAMPLES for count in counts)} of {len(counts)} rules are found at least 95% of the time"
    )


if __name__ == "__main__":
    refusals(sys.argv[1:])
    misses()
