"""The concepts that a document names (short headings and [[wikilinks]]), and the code that it mentions."""

import re

from navkg.codegraph.facts import Facts

SUFFIXES = frozenset({"md", "markdown", "mdx", "rst"})
_MAX_WORDS = 4
_HEADING = re.compile(r"#{1,6}[ \t]+(.+)")
_UNDERLINE = re.compile(r"([=~^-])\1{2,}[ \t]*")
_CODE = re.compile(r"`~?([\w$][\w$./:-]{2,200})(?:\(\))?`")
_WIKILINK = re.compile(r"\[\[([^\[\]|#]{1,80})")
_FURNITURE = re.compile(
    r"(?:table of )?contents|overview|introduction|summary|install(?:ation)?|usage|examples?|licen[sc]e|notes?|faq"
    r"|see also|references?|getting started|quick ?start|contributing|change ?log"
    r"|added|changed|fixed|removed|unreleased"
)


def concept_words(text: str) -> str:
    """Lower-case words with one space between them: the form in which concepts are named and looked for."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def read_document(text: str) -> Facts:
    lines = re.sub(r"\A---\n.*?\n---\n", lambda header: "\n" * header[0].count("\n"), text, flags=re.S).split("\n")
    facts = Facts("document", "document", len(lines))
    section, fenced, prose = 0, False, []
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if line.lstrip().startswith("```"):
            fenced = not fenced
        if fenced:
            prose.append("")
            continue
        prose.append(concept_words(line))
        heading = _HEADING.match(line)
        if title := heading[1] if heading else line if _UNDERLINE.fullmatch(below) else "":
            section = _add_concept(facts, title, number)
        for name in _WIKILINK.findall(line):
            _add_concept(facts, name, number)
        facts.references += ((section, "mentions", name, number, -1) for name in _CODE.findall(line))
    facts.words = " \n ".join(prose)
    return facts


def _add_concept(facts: Facts, title: str, line: int) -> int:
    """The scope of the concept, or that of the document if the title names none."""
    name = concept_words(re.sub(r"^[\d. ]+", "", title))
    if not name or name.count(" ") >= _MAX_WORDS or _FURNITURE.fullmatch(name) or re.search(r"`|\d\.\d|\]\(", title):
        return 0
    facts.scopes.append((name.replace(" ", "-"), "concept", line, line, 0, "", ""))
    return len(facts.scopes) - 1
