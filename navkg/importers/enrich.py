"""What a new memory gets from the project rather than from its source: concepts, anchors and its task."""

import re

from navkg.anchors.pin import Pinner
from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.importers.candidate import Candidate
from navkg.index.cache import Cache
from navkg.index.lookup import find_kind
from navkg.model import Anchor, Link
from navkg.notes.vocabulary import Tagger, Vocabulary
from navkg.write.capture import Draft

_MAX_CITED = 5
# Navigator's keyword concepts, so that its inputs are tagged as they were there, though by whole words only.
_KEYWORDS = {
    "authentication": "auth login oauth jwt",
    "api": "endpoint rest graphql",
    "testing": "test spec e2e",
    "database": "db migration schema",
    "frontend": "component react vue",
    "backend": "server express",
    "deployment": "deploy ci cd",
    "code-style": "naming",
    "performance": "perf latency",
    "security": "vuln",
    "configuration": "config env",
}


class Enricher:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._pinner = Pinner(cache.project)
        self._own_terms = Tagger(cache.vocabulary().terms())
        self._keywords = _keyword_tagger(cache.vocabulary())

    def enriched(self, candidate: Candidate) -> Draft:
        draft = candidate.draft
        draft = draft.replace(anchors=draft.anchors or self._cited(candidate.evidence))
        # A guessed concept would narrow a constraint that was meant for the whole project.
        # The index guesses for a lasting memory, whose file must not depend on this branch's vocabulary.
        if not draft.concepts and draft.type != "constraint" and candidate.key is None:
            tagger = self._keywords if candidate.topic else self._own_terms
            draft = draft.replace(concepts=tagger.concepts(candidate.topic or draft.summary, ""))
        return self._with_task(draft, candidate.task) if candidate.task else draft

    def _cited(self, evidence: str) -> tuple[Anchor, ...]:
        """Evidence is one place, or prose that names some. A bare word such as `tests` is not taken for a folder."""
        words = (word.strip("`'\"()[].") for word in (evidence, *re.split(r"[\s,;]+", evidence)))
        pinned = (self._pinner.pin_if_there(word) for word in words if re.search(r"\w[./:]+\w", word))
        return tuple(dict.fromkeys(anchor for anchor in pinned if anchor and anchor.fingerprint))[:_MAX_CITED]

    def _with_task(self, draft: Draft, task: str) -> Draft:
        """A source names its task in free text, which becomes a link only if there is such a task."""
        try:
            return draft.replace(links=(Link(to=find_kind(self._cache, task, "task").id, type="learned-from"),))
        except (NotFoundError, InvalidInputError):
            return draft.replace(fields={**draft.fields, "task": task})


def _keyword_tagger(vocabulary: Vocabulary) -> Tagger:
    """The project's own terms outrank the keywords."""
    terms = {
        form: vocabulary.resolve(concept) or concept
        for concept, words in _KEYWORDS.items()
        for word in (concept, *words.split())
        for form in (word, f"{word}s")
    }
    return Tagger(terms | vocabulary.terms())
