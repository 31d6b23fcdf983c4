"""The project's concepts, what each spelling of one means, and which of them a text names."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate, compress, pairwise

from navkg.base.text import canonical
from navkg.model import DEFAULT_WEIGHT, Entry, Note, name_key

# Navigator's short forms. One applies only where the project uses what it stands for.
_SHORT_FORMS = {
    "authentication": "auth authn",
    "authorization": "authz",
    "database": "db",
    "frontend": "fe ui",
    "backend": "be",
    "documentation": "docs",
    "performance": "perf latency",
    "security": "sec vuln",
    "configuration": "config env",
    "testing": "verify verification",
    "theory of mind": "tom profile",
    "skills": "execution implementation code-generation code-writing",
    "workflow": "task-mode loop loop-mode iteration autonomous autonomous-completion autonomous-mode "
    "finish-protocol orchestration workflow-orchestration",
}
_NEAR_FROM = 60
_SHORTEST_PART = 3  # one or two letters are inside almost any word
_PART_WEIGHT = 0.74  # just under a four-letter word with two letters swapped
_SHORTEST_WITH_PLURAL = 4
_MAX_CONCEPTS = 3
_TITLE_WEIGHT = 5
# Left as text, so that a hook compiles only what it uses.
_NAME_WORD = r"[^\W_]+(?:[+#]+(?!\w))?"
_TAG_WORD = r"[a-z\w][a-z\w+#]*+"  # `re` tests a range far sooner than a class
_UNSPACED_SCRIPT = "[\u3040-\u30ff\u3400-\u9fff]"


class Vocabulary:
    """`concepts` are the registered ones; `in_use` the tags on notes, registered or not."""

    def __init__(self, concepts: Iterable[Entry], in_use: Iterable[str] = ()) -> None:
        self.concepts = {concept.id: concept for concept in sorted(concepts, key=lambda concept: concept.id)}
        self.in_use = {name_key(name): name for name in in_use}
        self._registered = {name_key(name): name for name in self.concepts}
        for concept in self.concepts.values():
            for alias in concept.aliases:
                self._registered.setdefault(name_key(alias), concept.id)

    def registered(self, term: str) -> str | None:
        """The concept that has `term` as its name or as an alias."""
        return self._registered.get(name_key(term))

    def may_open_a_name(self, word: str) -> bool:
        """False only if no concept's name or alias starts with it."""
        return f"\n{name_key(word)}" in self._keys

    @cached_property
    def _keys(self) -> str:
        return "\n".join(["", *self._registered])

    def resolve(self, term: str) -> str | None:
        """What `term` means here, if anything: a concept, a tag in use, or what it is short for."""
        key = name_key(term)
        if found := self._known(key):
            return found
        full = next((name for name, forms in _SHORT_FORMS.items() if key in map(name_key, forms.split())), "")
        return self._known(name_key(full))

    def spellings(self, term: str) -> set[str]:
        """The keys of every tag that means the same as `term`."""
        meant = self.resolve(term) or term
        aliases = self.concepts[meant].aliases if meant in self.concepts else ()
        return set(map(name_key, (term, meant, *(alias for alias in aliases if self.resolve(alias) == meant))))

    def priority(self, note: Note) -> float:
        """What a note counts for among its entity's: the mean of its importance and its aspect's weight."""
        if not note.entity:
            return DEFAULT_WEIGHT
        entity = self.concepts.get(self.registered(note.entity) or "")
        aspects = entity.aspects if entity and note.aspect else ()
        weight = next((its for name, its in aspects if name_key(name) == name_key(note.aspect or "")), DEFAULT_WEIGHT)
        return ((DEFAULT_WEIGHT if note.importance is None else note.importance) + weight) / 2

    def terms(self) -> dict[str, str]:
        """The words that name a concept in a text: the vocabulary with its aliases or, without one, the tags in use."""
        if not self.concepts:
            return {name: name for name in self.in_use.values()}
        return {
            name: self.registered(name) or concept.id
            for concept in self.concepts.values()
            for name in (concept.id, *concept.aliases)
        }

    def nearest(self, term: str) -> str | None:
        """The concept that `term` is most likely a misspelling or a part of."""
        from rapidfuzz import fuzz

        def likeness(name: str) -> float:
            pair = term.casefold(), name.casefold()
            contained = fuzz.partial_ratio(*pair) if min(map(len, pair)) >= _SHORTEST_PART else 0
            return max(fuzz.ratio(*pair), _PART_WEIGHT * contained)

        terms = self.terms()
        best = max(terms, key=likeness, default="")
        return terms[best] if likeness(best) >= _NEAR_FROM and best else None

    def _known(self, key: str) -> str | None:
        return self._registered.get(key) or self.in_use.get(key)


def concepts_named_in(vocabulary: Vocabulary, text: str) -> set[str]:
    """The concepts and tags that `text` names as whole words, in any case, spacing and punctuation, or as a plural."""
    words = _name_words(text)
    run, ends = "".join(words), {0, *accumulate(map(len, words))}

    def is_named(name: str) -> bool:
        key = name.lower() if name.isascii() and name.isalnum() else "".join(_name_words(name))
        at = run.find(key) if key else -1
        while at >= 0:
            end = at + len(key)
            plural = len(key) >= _SHORTEST_WITH_PLURAL and run[end : end + 1] == "s" and end + 1 in ends
            if at in ends and (end in ends or plural):
                return True
            at = run.find(key, at + 1)
        return False

    names = {**{name: name for name in vocabulary.in_use.values()}, **vocabulary.terms()} if words else {}
    return {meant for name, meant in names.items() if is_named(name)}


def _name_words(text: str) -> list[str]:
    if not text.isascii():
        from unicodedata import normalize

        # Chinese, Japanese and Korean join a word to its neighbours, so any of their characters may end a name.
        text = "".join(f" {char} " if char >= "\u2e80" else char for char in normalize("NFKC", text))
    return re.findall(_NAME_WORD, text.casefold())


def words_of(text: str) -> list[str]:
    return re.findall(_TAG_WORD, canonical(text).casefold())


class Tagger:
    """The concepts that an untagged text is about. They depend on no other text, so one edit retags one document.

    Unlike `concepts_named_in`, it takes no plurals or other spacing: that would change committed graph.json files.
    """

    def __init__(self, terms: Mapping[str, str]) -> None:
        self._words: dict[str, list[str]] = {}
        self._phrases: dict[tuple[str, str], list[tuple[int, list[str], str]]] = {}  # by their first two words
        self._unspaced = {
            term.casefold(): concept for term, concept in terms.items() if re.search(_UNSPACED_SCRIPT, term)
        }
        for number, (term, concept) in enumerate(terms.items()):
            words = words_of(term)
            if len(term) < 2 or term.isdigit() or term.casefold() in self._unspaced:
                continue
            if len(words) == 1:
                self._words.setdefault(words[0], []).append(concept)
            elif words:
                self._phrases.setdefault((words[0], words[1]), []).append((number, words, concept))

    def concepts(self, title: str, text: str) -> tuple[str, ...]:
        in_title, in_text = self._count(title), self._count(text)
        ranks = {name: -math.log2(1 + count) for name, count in in_text.items()}
        ranks |= {name: ranks.get(name, 0) - _TITLE_WEIGHT for name in in_title}
        return tuple(name for _, name in sorted(zip(ranks.values(), ranks, strict=True))[:_MAX_CONCEPTS])

    def _count(self, text: str) -> dict[str, int]:
        found: defaultdict[str, int] = defaultdict(int)
        if not (self._words or self._phrases or self._unspaced):
            return found
        words = words_of(text)
        for word, count in Counter(filter(self._words.__contains__, words)).items():
            for concept in self._words[word]:
                found[concept] += count
        ends: dict[int, int] = {}  # by a phrase's number: said twice in a row, it counts once
        for at in compress(range(len(words)), map(self._phrases.__contains__, pairwise(words))):
            for number, phrase, concept in self._phrases[words[at], words[at + 1]]:
                if words[at : at + len(phrase)] == phrase and at > ends.get(number, -1):
                    ends[number] = at + len(phrase)
                    found[concept] += len(phrase)  # a phrase says more than a word
        joined = " ".join(words) if self._unspaced else ""
        for term, concept in self._unspaced.items():
            if count := joined.count(term):
                found[concept] += count
        return found
