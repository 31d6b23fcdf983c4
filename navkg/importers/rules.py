"""CLAUDE.md, AGENTS.md, and the rule files of the coding agents: a memory a rule."""

import posixpath
import re
from collections.abc import Iterator

from navkg.anchors.evidence.names import names_to_use
from navkg.anchors.excluding import excluding
from navkg.base.text import one_line, with_slashes
from navkg.importers import sifting, signs, wording
from navkg.importers.candidate import Candidate, ImportItem, Skipped, SourceFile, lasting_candidate
from navkg.importers.generated import generated_lines
from navkg.importers.pieces import Piece, pieces_of
from navkg.model import USES, Anchor
from navkg.notes.markdown.document import Block, Document, DocumentSection, parse, plain
from navkg.notes.markdown.passages import block_digests, part_digest
from navkg.notes.values import is_set, text_of
from navkg.prose.sentences import sentences
from navkg.prose.word_classes import is_ban
from navkg.write.capture import Draft

_GLOB_KEYS = ("paths", "globs", "applyto", "filematchpattern")
_ALWAYS = {"inclusion": "always", "trigger": "always_on"}  # Kiro's and Windsurf's; their globs then don't count
_FLOATING = re.compile(r"(?:^|/)\.(?:kiro|windsurf|devin|continue)/")  # there, `*.ts` matches in every folder
RULE_FOLDERS = (
    r"\.(?:claude|cursor|windsurf|devin|continue|cline|roo|kilocode|amazonq|augment|trae|agents?|rulesync)/rules"
    r"|\.(?:kiro/steering|clinerules|ruler)"
)
_EVERYWHERE = ("", ".", "*", "**", "**/*", "**/**", "**/*.*", "null", "~")
_RULES_FOLDER = re.compile(
    rf"(?:^|/)(?:(?:{RULE_FOLDERS}|\.github/instructions)(?:/.*)?|\.(?:claude|cursor|gemini|codex))$", re.S
)
_DIRECTORY_WIDE = ("claude.md", "agents.md", "agents.override.md", "gemini.md")
_HEADING_RULE_WORDS = 3
_GENERATED = "another tool generates it"


def speaks_for_its_folder(path: str) -> bool:
    return posixpath.basename(path).lower() in _DIRECTORY_WIDE


def read_rules(source: SourceFile, *, bare_globs_float: bool = False) -> Iterator[ImportItem]:
    if source.name.lower().endswith(".clinerules/memory-bank.md"):
        yield Skipped(where=source.name, reason="it tells Cline how to keep its memory bank")
        return
    file = RuleFile(source)
    draft = Draft(summary="", type="pattern", anchors=_anchors(source, file.document, bare_globs_float))
    english = signs.is_english(source.text)
    generated = generated_lines(source.text)
    foreign = {heading.text for heading in file.document.headings if heading.line in generated}
    foreign -= {heading.text for heading in file.document.headings if heading.line not in generated}
    foreign.add(source.file_name)  # as a heading, it says nothing of the rules below
    for whole, pieces in file.sections():
        section = whole.replace(trail=tuple(heading for heading in whole.trail if heading not in foreign))
        # A title such as "Coding rules for Shop" covers the whole file, descriptions too.
        title = (file.title,) if is_ban(file.title) or (not section.trail and file.is_one_section) else ()
        for piece, reason in zip(pieces, sifting.reasons(pieces, section.trail, title, english=english), strict=True):
            rule = file.entry(section, piece, draft).replace(left_out=_GENERATED if piece.line in generated else reason)
            names = names_to_use(rule.draft.summary)  # the samples in a body are full of made-up names
            yield rule.replace(draft=rule.draft.replace(fields={**draft.fields, USES: names})) if names else rule


class RuleFile:
    def __init__(self, source: SourceFile) -> None:
        self.source, self.document = source, parse(source.text)
        self.title = "" if self.document.title.lower().endswith(".md") else self.document.title
        self.is_one_section = len(self.document.sections) == 1
        self._digests = block_digests(self.document)

    def sections(self) -> Iterator[tuple[DocumentSection, list[Piece]]]:
        """A heading that gives an order, and has nothing below it, is a piece too."""
        by_line = not any(block.items for block in self.document.blocks())
        for section in self.document.sections:
            yield section, pieces_of(section, by_line=by_line)
        used = {heading for section in self.document.sections for heading in section.trail}
        for heading in self.document.headings:
            is_order = len(heading.text.split()) >= _HEADING_RULE_WORDS and signs.gives_order(heading.text)
            if is_order and heading.text not in used and not (used and heading.text == self.document.title):
                yield DocumentSection(trail=(), blocks=[]), [Piece(blocks=(heading,), text=heading.text)]

    def entry(self, section: DocumentSection, piece: Piece, draft: Draft) -> Candidate:
        """The heading goes into the summary: under "Don't", a rule means its opposite."""
        is_titled = section.blocks and (not section.trail or is_ban(self.title))
        context = wording.context((self.title, *section.trail) if is_titled else section.trail, piece)
        summary = wording.summary(context, piece)
        lead_in = piece.lead_in.text if piece.lead_in else ""
        is_introduced = piece.introduction.rstrip(":\uff1a. ") in context or not wording.lead_in(piece)
        says_it_all = is_introduced and one_line(piece.text.replace("**", "")) in summary.replace("**", "")
        body = "" if says_it_all else "\n\n".join(filter(None, (lead_in, piece.text)))
        blocks = (*piece.blocks, *([piece.lead_in] if piece.lead_in and wording.lead_in(piece) else ()))
        return lasting_candidate(
            self.source,
            plain(piece.text),
            draft.replace(summary=summary, body=body),
            line=piece.line,
            section=context,
            headings=(*filter(None, [self.document.title]), *section.trail),
            rests_on=tuple(digest for block in blocks for digest in self._digests_of(block)),
            former_keys=tuple(map(plain, piece.joined)),
        )

    def _digests_of(self, block: Block) -> list[str]:
        """A line is known by its sentences, which outlast joining it to the next."""
        return [self._digests[block]] if block in self._digests else list(map(part_digest, sentences(block.text)))


def _anchors(source: SourceFile, document: Document, bare_globs_float: bool) -> tuple[Anchor, ...]:
    """The rule's globs, else the folder that a nested file speaks for."""
    folder = posixpath.dirname(source.name) if source.in_project else ""
    if source.file_name.lower().endswith("instructions.md"):
        folder = re.sub(r"(^|/)\.github$", r"\1.github/instructions", folder)
    is_scoped = _RULES_FOLDER.search(folder) or speaks_for_its_folder(source.name)
    base = _RULES_FOLDER.sub("", folder) if is_scoped else ""
    typed = next((document.typed[key] for key in _GLOB_KEYS if key in document.typed), "")
    is_always = any((text_of(document.header.get(key)) or "").lower() == value for key, value in _ALWAYS.items())
    globs = [] if is_always or is_set(document.header.get("alwaysapply")) else _globs(typed)
    floats = bare_globs_float or _FLOATING.search(source.name)

    def placed(glob: str) -> str:
        return posixpath.join(base, f"**/{glob}" if floats and "/" not in glob and glob[0] == "*" else glob)

    excluded = [placed(rest) for glob in globs if glob[:1] == "!" and (rest := glob[1:].removeprefix("./").strip("/"))]
    globs = [glob for glob in globs if glob[:1] != "!"]
    if not globs or any(glob in _EVERYWHERE for glob in globs):
        paths = [base or "."] if base or excluded else []
    else:
        paths = list(dict.fromkeys(map(placed, globs)))
    return tuple(excluding(Anchor(path=path), excluded) for path in paths)


def _globs(typed: str) -> list[str]:
    """Read from the text, since an unquoted `*.ts` is not YAML."""
    text = re.sub(r"(?m)(?:^|[ \t])#.*|^[ \t]*-[ \t]+", "", typed).strip()
    text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    text = re.sub(r"@?\(([\w.-]++(?:\|[\w.-]++)++)\)", lambda choice: "{" + choice[1].replace("|", ",") + "}", text)
    parts = (part.strip(" \t\"'") for part in re.findall(r"(?:\{[^{}\n]*\}|[^,|\n])+", text))
    # Brackets and parentheses match themselves here, so their escapes go. Any other backslash is Windows' slash.
    unescaped = (re.sub(r"\\{1,2}([\[(])([^\\/]*)\\{1,2}([\])])", r"\1\2\3", part) for part in parts)
    globs = (with_slashes(part).removeprefix("./").strip("/") for part in unescaped if part)
    return [glob for glob in globs if ".." not in glob.removeprefix("!").split("/")]
