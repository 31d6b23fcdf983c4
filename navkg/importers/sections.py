"""Free markdown, as in Cline's memory bank and Serena's memories: a memory a section."""

import re
from collections.abc import Iterator

from navkg.importers.candidate import ImportItem, SourceFile, context_of, lasting_candidate, name_from, summarised
from navkg.model import Link
from navkg.notes.markdown.document import parse
from navkg.write.capture import Draft

_TYPE_WORDS = {
    "pitfall": r"pitfalls?|gotchas?|issues?|bugs?|problems?|warnings?|caveats?|troubleshooting",
    "decision": r"decisions?",
    "pattern": r"patterns?|conventions?|style|guidelines?|rules?|commands?|checklist|techniques?|methods?|principles?",
    "learning": r"learnings?|lessons?|insights?|ideas?",
}
_SERENA_REFERENCE = re.compile(r"\bmem:(\w[\w/-]*)")


def type_named_by(*labels: str) -> str | None:
    """The type of memory that the first telling heading or category speaks of."""
    named = (
        name for label in labels for name, words in _TYPE_WORDS.items() if re.search(rf"(?i)\b(?:{words})\b", label)
    )
    return next(named, None)


def read_sections(source: SourceFile) -> Iterator[ImportItem]:
    document = parse(source.text)
    file_title = name_from(source.stem)
    is_titled = document.title and not any(document.title in section.trail for section in document.sections)
    names: tuple[str, ...] = (f"mem:{source.name.rpartition('memories/')[2].removesuffix('.md')}",)
    for section in document.sections:
        text = section.text()
        context = context_of(document.title if is_titled else file_title, *section.trail[-2:])
        draft = Draft(
            summary=summarised(context, text),
            type=type_named_by(*reversed(section.trail), file_title) or "learning",
            body=text,
            links=tuple(Link(to=f"mem:{name}", type="references") for name in _SERENA_REFERENCE.findall(text)),
        )
        yield lasting_candidate(
            source, "\n".join(section.trail), draft, line=section.blocks[0].line, section=context, names=names
        )
        names = ()  # a reference to the file leads to its first section
