"""How far an exchange bears on a prompt. A shared word says little: it counts where the exchange is about it."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from navkg.base.paths import is_document
from navkg.conversations.likeness import Rarity
from navkg.conversations.prompts import without_addresses
from navkg.conversations.store import Listener
from navkg.index.exchanges import Exchange, Exchanges
from navkg.prose.sentences import QUESTION_MARKS
from navkg.prose.shop_talk import SHOP_TALK
from navkg.prose.words import is_unspaced
from navkg.search.question import read

# There are two ways to bear on a prompt. The weights are rounded from fits to model-labelled pairs of a prompt and an
# exchange, and the benchmarks have the method.
# A rule holds however old it is, where the prompt takes up the subject that only its conversation had.
_AS_A_RULE = {
    "bar": -1.08,
    "on_it": 1.47,
    "said_often": 0.58,
    "in_rules": 0.8,
    "same_opening": 2.25,
    "has_opening": 1.05,
    "aimed": 2.87,
    "singular": 0.38,
    "crowded": -9.0,
    "report": -0.45,
    "report_on_code": -0.2,
    "says_it_again": -3.0,
    "lone": -0.74,
    "few": -0.22,
    "soft": -1.0,
    "later": -0.66,
}
# The choices for one piece of work matter while it goes on, and soon go stale.
_AS_THE_SAME_WORK = {
    "bar": -3.54,
    "said": 0.59,
    "in_rules": 0.1,
    "covers": 1.67,
    "singular": 0.48,
    "weight": 0.16,
    "known": 0.14,
    "asks": 0.16,
    "report_on_code": -0.06,
    "later": -0.3,
    "hours": -0.07,
    "old": -0.38,
}
_CROWDED = 0.15  # with closer rivals, the words are those of a whole area of work, and don't single out a rule
_FRESH_HOURS, _OLD_HOURS = 24, 200
_MOST_COVERED, _MOST_WEIGHT = 0.7, 5
_FEW_EXCHANGES, _MANY_EXCHANGES = 12, 150
_PRIOR = 8  # imagined conversations, so that a few real ones give usable weights
_RAREST, _SHOP_TALK_SHARE = 0.8, 0.3
_MOST_NAMES, _MOST_WITH_A_NAME = 2, 2
_LEAST_OF_A_SENTENCE, _MOST_OF_A_SENTENCE = 0.4, 1.5
_USERS_SAY = 2  # all the user's sentences count as so many of the agent's
_STOCK_TERMS, _STOCK_SHARE = 3, 0.75
_RIVALS = 3

Signs = dict[str, float]


class Prompt:
    """Its telling terms. One weighs the less, the more of the user's other conversations have it."""

    def __init__(self, kept: Exchanges, words: str, listener: Listener) -> None:
        self._words = {word.term: word for word in read(without_addresses(words)).words if not word.everyday}
        rarity = Rarity(kept, self._words)
        self.opens, self.asks = listener.is_at_start, any(mark in words for mark in QUESTION_MARKS)
        self.terms, self.exchanges = set(self._words), rarity.exchanges
        self.rarest = rarity.rarest(self.terms) if len(self.terms) > 1 else []
        names = self._names_of_code(words) if self.rarest else []
        names = names if len(names) <= _MOST_NAMES else []  # with more, it is about none in particular
        self.aims = {term for term in names if 0 < rarity.counts.get(term, 0) <= _MOST_WITH_A_NAME}
        talk = kept.talk_statistics(self.terms if self.rarest else (), listener.conversation)
        self._conversations = {term: max(1, talk.counts.get(term, 0)) for term in self.terms}
        total = talk.notes + _PRIOR
        self.weights = {
            term: math.log(total / (self._conversations[term] + 1), total / 2)
            * (_RAREST * word.share * (_SHOP_TALK_SHARE if term in SHOP_TALK else 1))
            for term, word in self._words.items()
        }

    def weight_of(self, terms: set[str]) -> float:
        return sum(self.weights[term] for term in terms & self.terms)

    def singularity(self, terms: set[str]) -> float:
        """Near 1 if only one conversation has those that it shares, and near 0 for the project's daily words."""
        own = sum(self.weights[term] / self._conversations[term] for term in terms & self.terms)
        return own / (self.weight_of(terms) + 0.1)

    def words_in(self, exchange: Exchange) -> list[str]:
        """As typed, the most telling first."""
        shared = sorted(self.terms & exchange.shown_terms, key=lambda term: (-self.weights[term], term))
        return [self._words[term].typed for term in shared]

    def _names_of_code(self, words: str) -> list[str]:
        """Unlike those of products and files."""
        names = [word for word in self._words.values() if word.parts and word.typed[0].islower()]
        parts = words.split() if names else ()  # most prompts have none
        plain = {part.strip("`'\".,:;()?!").partition("(")[0].removesuffix("'s") for part in parts}
        return [word.term for word in names if word.typed.removesuffix("'s") in plain]


def margins(prompt: Prompt, candidates: Sequence[Exchange]) -> Iterator[tuple[float, Exchange]]:
    """By how much each passes the bar."""
    stock = _stock(prompt, candidates)
    judged = [(one, signs) for one in candidates if (signs := _signs(prompt, one, stock))]
    for exchange, signs in judged:
        rivals = [theirs["on_it"] for other, theirs in judged if other.conversation != exchange.conversation]
        # The nearest other conversation may be on the same matter. Those after it show what chance gives.
        signs["crowded"] = max(0, sum(sorted(rivals, reverse=True)[1 : _RIVALS + 1]) / _RIVALS - _CROWDED)
        ways = (_AS_A_RULE, _AS_THE_SAME_WORK)
        yield max(sum(weight * signs[sign] for sign, weight in way.items()) for way in ways), exchange


def _stock(prompt: Prompt, candidates: Sequence[Exchange]) -> set[str]:
    """The sentences that the user puts into prompt after prompt. They match well, and say nothing of the matter."""
    again = {
        (sentence, one.conversation)
        for one in candidates
        for sentence in one.by_user
        if len(terms := sentence.split()) >= _STOCK_TERMS
        and len(prompt.terms.intersection(terms)) >= _STOCK_SHARE * len(terms)
    }
    return {sentence for sentence, times in Counter(sentence for sentence, _ in again).items() if times > 1}


def _signs(prompt: Prompt, exchange: Exchange, stock: set[str]) -> Signs:
    """Empty where they share less than two words, or the user is saying it all again."""

    def without_stock(sentences: Sequence[str]) -> list[set[str]]:
        return [set(sentence.split()) for sentence in sentences if sentence not in stock]

    by_user, opening = without_stock(exchange.by_user), without_stock(exchange.by_user[: exchange.opening])
    ruled = _all(by_user[len(opening) if exchange.leading else 0 :])
    by_agent = [set(sentence.split()) for sentence in exchange.by_agent if " " in sentence]  # not "Done."
    report = math.log1p(len(_all(by_agent)))  # the words of a long one match by chance
    if is_lone := exchange.is_lone:
        # It is an order for one task. Only its rules outlast that.
        by_user = opening = [ruled.intersection(subject) for subject in exchange.subjects.values()]
        in_rules = _all(by_user)
        by_agent = [in_rules & sentence for sentence in by_agent]
    user, agent = _all(by_user), _all(by_agent)
    aims = prompt.aims and prompt.aims.intersection(f"{exchange.asked} {exchange.answered}".split())
    task = prompt.terms.difference(*map(str.split, stock)) if stock else prompt.terms
    shared = (user | agent | aims) & task
    # An order that is given again, with another file or number in it, tells the agent nothing new.
    if _in_words(shared) < 2 or (ruled and len(ruled & prompt.terms) >= (_STOCK_SHARE if is_lone else 1) * len(ruled)):
        return {}
    # The agent's sentences have none of the user's habits, so they tell best what it was about.
    users_say = _USERS_SAY * _on_it(prompt, by_user) / (len(by_user) + 1)
    hours = max(0, time.time() - exchange.at) / 3600
    return {
        "bar": 1,
        "said": math.log1p(_on_it(prompt, [*by_user, *by_agent])),
        "said_often": math.log1p(sum(prompt.weight_of(terms) > _LEAST_OF_A_SENTENCE for terms in by_agent)),
        "in_rules": math.log1p(prompt.weight_of(task.intersection(chain(*exchange.subjects.values())))),
        "covers": min(_MOST_COVERED, prompt.weight_of(user | agent) / (prompt.weight_of(task) + 0.5)),
        "on_it": (_on_it(prompt, by_agent) + users_say) / (len(by_agent) + _USERS_SAY),
        "singular": prompt.singularity(user),
        "same_opening": _likeness(prompt, task, _all(opening)) if prompt.opens else 0,
        "has_opening": _share_in(prompt, _all(opening) - SHOP_TALK),
        "says_it_again": _share_in(prompt, ruled),
        "aimed": prompt.opens and not is_lone and bool(aims),
        "report": report,
        "report_on_code": report * (not all(map(is_document, exchange.files))),  # the code itself now shows that work
        "weight": min(exchange.weight, _MOST_WEIGHT),
        "known": math.log(min(max(prompt.exchanges, _FEW_EXCHANGES), _MANY_EXCHANGES)),
        "hours": math.log1p(min(hours, _FRESH_HOURS)),
        "old": min(1.0, math.log(max(1, hours / _FRESH_HOURS), _OLD_HOURS / _FRESH_HOURS)),
        "lone": is_lone,
        "few": len(shared) == 2,
        "soft": (not exchange.is_firm) * (1 + is_lone),
        "asks": prompt.asks,
        "later": not prompt.opens,  # such a prompt mostly speaks of what the agent has before it
    }


def _share_in(prompt: Prompt, terms: set[str]) -> float:
    return len(terms & prompt.terms) / (len(terms) + 1)


def _in_words(terms: set[str]) -> int:
    """The terms of a script without spaces are pairs of characters, and those of one word overlap."""
    ends = {term[-1] for term in terms if is_unspaced(term) and term[0] != term[-1]}
    return sum(term[0] not in ends for term in terms)


def _on_it(prompt: Prompt, sentences: Sequence[set[str]]) -> float:
    return sum(min(prompt.weight_of(terms), _MOST_OF_A_SENTENCE) for terms in sentences)


def _likeness(prompt: Prompt, task: set[str], terms: set[str]) -> float:
    """A cosine, damped for texts of very few terms."""
    size = 0.5 + sum(prompt.weights[term] ** 2 for term in task)
    return prompt.weight_of(task & terms) / math.sqrt(size * (len(terms) + 2))


def _all(sentences: Sequence[set[str]]) -> set[str]:
    return set[str]().union(*sentences)
