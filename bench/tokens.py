"""The token estimate against real tokenizers.

    python bench/tokens.py --tokenizer cl100k_base --tokenizer tokenizer.json 'Go=/src/**/*.go' 'Japanese=ja/*.txt'

A tokenizer is a tiktoken encoding (`pip install tiktoken`), a tokenizer.json, or a model on Hugging Face. Each sample
is NAME=GLOB of UTF-8 files, cut into pieces of whole lines. Packed contexts are always measured too.
"""

import argparse
import glob
import random
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from projects import CONCEPTS, sentences, table

from navkg import KnowledgeBase
from navkg.prose.tokens import estimate_tokens

_PIECE_CHARACTERS = 2_000
_MAX_PIECES = 200


def counter(name: str) -> Callable[[str], int]:
    if name.endswith("_base"):
        import tiktoken

        encoding = tiktoken.get_encoding(name)
        return lambda text: len(encoding.encode_ordinary(text))
    from tokenizers import Tokenizer

    if not name.endswith(".json"):
        from huggingface_hub import hf_hub_download

        name = hf_hub_download(name, "tokenizer.json")
    tokenizer = Tokenizer.from_file(name).compile()
    return lambda text: len(tokenizer.encode(text).ids)


def pieces(pattern: str) -> Iterator[str]:
    for path in sorted(glob.glob(pattern, recursive=True)):
        piece = ""
        for line in Path(path).read_text(encoding="utf-8", errors="replace").splitlines(keepends=True):
            piece += line
            if len(piece) >= _PIECE_CHARACTERS:
                yield piece
                piece = ""


def contexts() -> list[str]:
    """What `context` really prints, with its ids, paths and markup."""
    choose = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        kb = KnowledgeBase(folder)
        kb.init(here=True)
        for summary in choose.sample(sentences(), 200):
            kind = choose.choice(("pattern", "pitfall", "decision", "learning"))
            kb.capture(summary, kind, concepts=choose.sample(CONCEPTS, 2), body=choose.choice(sentences()))
        return [kb.context(concept).text for concept in CONCEPTS]


def error(texts: list[str], count: Callable[[str], int]) -> str:
    """The error of the total, and the size of error that 19 pieces in 20 stay within."""
    pairs = [(estimate_tokens(text), count(text)) for text in texts]
    overall = sum(guess for guess, _ in pairs) / sum(real for _, real in pairs) - 1
    sizes = [abs(guess / real - 1) for guess, real in pairs]
    return f"{overall:+.0%} ({statistics.quantiles(sizes, n=20, method='inclusive')[-1]:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tokenizer", action="append", required=True)
    parser.add_argument("samples", nargs="*", metavar="NAME=GLOB")
    arguments = parser.parse_args()
    samples = {"`context` output": contexts()}
    for name, _, pattern in (sample.partition("=") for sample in arguments.samples):
        found = list(pieces(pattern))
        if len(found) < 2:
            parser.error(f"{pattern} has too little text")
        samples[name] = random.Random(0).sample(found, min(len(found), _MAX_PIECES))
    counters = [counter(name) for name in arguments.tokenizer]
    rows = ([name, str(len(texts)), *(error(texts, count) for count in counters)] for name, texts in samples.items())
    print(table(["Text", "Pieces", *arguments.tokenizer], rows))


if __name__ == "__main__":
    main()
