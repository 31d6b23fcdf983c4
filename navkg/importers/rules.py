"""CLAUDE.md, AGENTS.md, and the rule files of Claude Code, Cursor, Copilot and Cline: a memory a rule."""

import posixpath
import re
from collections.abc import Iterator

from navkg.importers.candidate import (
    Candidate,
    ImportItem,
    Skipped,
    SourceFile,
    context_of,
    lasting_candidate,
    summarised,
)
from navkg.model import Anchor
from navkg.notes.markdown.document import Block, Document, DocumentSection, parse, plain
from navkg.notes.values import is_set
from navkg.record import Record
from navkg.text import with_slashes
from navkg.write.capture import Draft

_GLOB_KEYS = ("paths", "globs", "applyto")
_EVERYWHERE = ("", ".", "*", "**", "**/*", "**/**", "**/*.*", "null", "~")
_TOOL_FOLDER = re.compile(r"(?:^|/)\.(?:claude|cursor|github|clinerules)(?:/.*)?$", re.S)
_DIRECTORY_WIDE = ("claude.md", "agents.md", "agents.override.md", "gemini.md")
_BOILERPLATE = re.compile(r"This (?:file|document) provides guidance to [^\n]*\Z|\[[^\]]*\]\(#[^)]*\)")
_INCLUSIONS = re.compile(r"(?:@[\w./~-]+\.\w+\s*)+")
_NEGATION = re.compile(r"(?i)\b(?:not|no|never|avoid|don['’]t|forbidden|except|only|unless)\b")
_STEPS = re.compile(r"(?i)\b(?:steps?|workflow|process|how to|set ?up|adding|creating|releas\w+)\b")
_RULES = re.compile(r"(?i)\b(?:rules|principles|guidelines|conventions|requirements|standards|practices)\b")
_SHORT_LEAD_IN = 120


class Rule(Record):
    """`lead_in` is the sentence that introduces the rule's list."""

    text: str
    line: int
    lead_in: str = ""


def read_rules(source: SourceFile) -> Iterator[ImportItem]:
    return _read(source, bare_globs_float=False)


def read_cursor_rules(source: SourceFile) -> Iterator[ImportItem]:
    """In Cursor, `*.ts` matches in every folder."""
    return _read(source, bare_globs_float=True)


def _read(source: SourceFile, *, bare_globs_float: bool) -> Iterator[ImportItem]:
    if source.name.lower().endswith(".clinerules/memory-bank.md"):
        yield Skipped(where=source.name, reason="it tells Cline how to keep its memory bank")
        return
    document = parse(source.text)
    anchors = _anchors(source, document, bare_globs_float)
    for section, rule in rules_of(document):
        if _INCLUSIONS.fullmatch(rule.text):
            reason = "it only includes another file, which can be imported by itself"
            yield Skipped(where=f"{source.name}:{rule.line}", reason=reason)
        else:
            yield rule_entry(source, document, section, rule, Draft(summary="", type="pattern", anchors=anchors))


def rules_of(document: Document) -> Iterator[tuple[DocumentSection, Rule]]:
    has_lists = any(block.items for block in document.blocks())
    for section in document.sections:
        for rule in _rules(section):
            for each in [rule] if has_lists else _by_line(rule):
                if re.search(r"[^\W\d_]", each.text) and not _BOILERPLATE.match(each.text):
                    yield section, each


def rule_entry(source: SourceFile, document: Document, section: DocumentSection, rule: Rule, draft: Draft) -> Candidate:
    """The heading goes into the summary, all that an agent may see: under "Don't", a rule means its opposite."""
    title = "" if document.title.lower().endswith(".md") else document.title
    lead_in = plain(rule.lead_in).rstrip(":\uff1a ")
    is_needed = len(lead_in) <= _SHORT_LEAD_IN or _NEGATION.search(lead_in)
    headings = context_of(*(section.trail[-2:] or [title]))
    context = ": ".join(filter(None, (headings, lead_in[-150:] if is_needed else "")))
    summary = summarised(context, rule.text)
    says_it_all = lead_in in context and " ".join(rule.text.replace("**", "").split()) in summary.replace("**", "")
    body = "" if says_it_all else "\n\n".join(filter(None, (rule.lead_in, rule.text)))
    draft = draft.replace(summary=summary, body=body)
    return lasting_candidate(source, plain(rule.text), draft, line=rule.line, section=context)


def _rules(section: DocumentSection) -> list[Rule]:
    """A paragraph or a list item, with the code or table that follows it. A procedure stays whole."""
    rules: list[Rule] = []
    previous = ""
    for block in section.blocks:
        introduced = previous == "paragraph" and _is_lead_in(rules[-1].text)
        if block.items and not _is_one_rule(block, rules[-1].text if introduced else "", section):
            lead_in = rules.pop().text if introduced else ""
            rules += [Rule(text=_unticked(item.text), line=item.line, lead_in=lead_in) for item in block.items]
        elif introduced or (rules and _illustrates(block, rules[-1], previous)):
            rules[-1] = rules[-1].replace(text=f"{rules[-1].text}\n\n{block.text}")
        else:
            rules.append(Rule(text=block.text, line=block.line))
        previous = block.kind
    return rules


def _illustrates(block: Block, rule: Rule, previous: str) -> bool:
    """A table below a list is not about its last item, unless that item introduces it."""
    if block.kind == "table":
        return not previous.endswith("_list") or _is_lead_in(rule.text)
    return block.kind in ("fence", "code_block")


def _is_lead_in(paragraph: str) -> bool:
    return paragraph.rstrip("*_ ").endswith((":", "\uff1a")) or bool(re.fullmatch(r"\*\*[^*\n.!]+\*\*", paragraph))


def _is_one_rule(listed: Block, lead_in: str, section: DocumentSection) -> bool:
    if all(re.fullmatch(r"[!-~]+", item.text) for item in listed.items):  # bare names, which say nothing alone
        return not listed.items[0].text.startswith(("@", "["))
    context = f"{''.join(section.trail[-1:])} {lead_in}"
    return listed.kind == "ordered_list" and not _RULES.search(context) and bool(lead_in or _STEPS.search(context))


def _unticked(item: str) -> str:
    return re.sub(r"^\[[ xX]\] ", "", item)


def _by_line(rule: Rule) -> list[Rule]:
    """Some files have no markup, and a rule on each line."""
    lines = rule.text.split("\n")
    if not all(line[:1].isupper() for line in lines):
        return [rule]
    return [Rule(text=text, line=number) for number, text in enumerate(lines, rule.line)]


def _anchors(source: SourceFile, document: Document, bare_globs_float: bool) -> tuple[Anchor, ...]:
    """The rule's globs, else the folder that a nested file speaks for."""
    folder = posixpath.dirname(source.name) if source.in_project else ""
    speaks_for_folder = _TOOL_FOLDER.search(folder) or source.file_name.lower() in _DIRECTORY_WIDE
    base = _TOOL_FOLDER.sub("", folder) if speaks_for_folder else ""
    typed = next((document.typed[key] for key in _GLOB_KEYS if key in document.typed), "")
    globs = [] if is_set(document.header.get("alwaysapply")) else _globs(typed)
    if not globs or any(glob in _EVERYWHERE for glob in globs):
        return (Anchor(path=base),) if base else ()
    floated = (f"**/{glob}" if bare_globs_float and "/" not in glob and glob[0] == "*" else glob for glob in globs)
    return tuple(Anchor(path=posixpath.join(base, glob)) for glob in dict.fromkeys(floated))


def _globs(typed: str) -> list[str]:
    """Read from the text, since an unquoted `*.ts` is not YAML."""
    text = re.sub(r"(?m)(?:^|[ \t])#.*|^[ \t]*-[ \t]+", "", typed).strip()
    text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    parts = (part.strip(" \t\"'") for part in re.findall(r"(?:\{[^{}\n]*\}|[^,\n])+", text))
    globs = (with_slashes(part).removeprefix("./").strip("/") for part in parts if part)
    return [glob for glob in globs if not glob.startswith("!") and ".." not in glob.split("/")]
