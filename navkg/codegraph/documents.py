"""The concepts that a document names (short headings and [[wikilinks]]), and the code that it mentions."""

import re

from navkg.codegraph.facts import Facts
from navkg.notes import markdown
from navkg.notes.frontmatter import read_header
from navkg.notes.markdown.links import wikilinks

SUFFIXES = frozenset({"md", "markdown", "mdx", "rst"})
_MAX_WORDS = 4
_CODE = re.compile(r"`~?([\w$][\w$./:-]{2,200})(?:\(\))?`")
_FURNITURE = re.compile(
    r"(?:table of )?contents|overview|introduction|summary|install(?:ation)?|usage|examples?|licen[sc]e|notes?|faq"
    r"|see also|references?|getting started|quick ?start|contributing|change ?log"
    r"|added|changed|fixed|removed|unreleased"
)


def concept_words(text: str) -> str:
    """Lower-case words with one space between them: the form in which concepts are named and looked for."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def read_document(text: str, suffix: str) -> Facts:
    header = read_header(text)
    text = (
        text[: header.opening] + "\n" * text.count("\n", header.opening, header.body_start) + text[header.body_start :]
    )
    lines = text.split("\n")
    if suffix != "rst":  # in reStructuredText, a fence's marks underline a heading
        for index in markdown.fenced_lines(lines):
            lines[index] = ""
    facts = Facts("document", "document", len(lines))
    section = 0
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if title := markdown.line_heading(line, below):
            section = _add_concept(facts, title, number)
        for name in wikilinks(line):
            _add_concept(facts, name[:80], number)
        facts.references += ((section, "mentions", name, number, -1) for name in _CODE.findall(line))
    facts.words = " \n ".join(map(concept_words, lines))
    return facts


def _add_concept(facts: Facts, title: str, line: int) -> int:
    """The scope of the concept, or that of the document if the title names none."""
    name = concept_words(re.sub(r"^[\d. ]+", "", title))
    if not name or name.count(" ") >= _MAX_WORDS or _FURNITURE.fullmatch(name) or re.search(r"`|\d\.\d|\]\(", title):
        return 0
    facts.scopes.append((name.replace(" ", "-"), "concept", line, line, 0, "", ""))
    return len(facts.scopes) - 1
