"""Wording that a user puts into many prompts. It matches their earlier ones well, and says nothing of the matter."""

from collections.abc import Sequence
from itertools import pairwise

from navkg.conversations.rulings import RULE, all_sentences, rule_weight
from navkg.index.exchanges import Exchange
from navkg.prose.words import split

_LEAST_PAIRS, _WORD_FOR_WORD = 3, 0.75


def without_stock(prompt: str, earlier: Sequence[Exchange]) -> str:
    """Without the rules that it states again, and the sentences that two conversations had.

    Where nothing in it is new, it is the same task once more, and only the rules go.
    """
    known = [(one.conversation, _pairs(f"{one.leading} {one.users_words}")) for one in earlier]
    task, unusual, is_new = [], [], False
    for sentence in all_sentences(prompt):
        pairs = _pairs(sentence)
        least = max(_LEAST_PAIRS, _WORD_FOR_WORD * len(pairs))
        times = len({conversation for conversation, said in known if len(pairs & said) >= least})
        is_new |= not times and len(pairs) >= _LEAST_PAIRS
        if not times or rule_weight(sentence) < RULE:
            task.append(sentence)
            unusual += [sentence] * (times < 2)
    return "\n".join(unusual if is_new else task)


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(split(text.lower())))
