"""What the name of a file or a folder says about the documents in it."""

import re

from navkg.base import paths

LESSONS, DECISIONS, RUNBOOKS, GUIDES = KINDS = ("lessons", "decisions", "runbooks", "guides")

# These mean the same wherever they are, in a product's site too.
_PLAIN_FOLDERS = {
    LESSONS: "lessons|lessons-learn(?:ed|t)|learnings|post-?mortems?|incident-reports|gotchas|pitfalls"
    r"|\.jules",
    DECISIONS: "adrs?|decisions|decision-(?:records|log)|(?:architectur(?:e|al)|design)-decisions?(?:-records)?",
    RUNBOOKS: "run-?books?|sops",
    GUIDES: "(?:agent|ai|dev|internal|contributor)-?docs",
}
# These are words of code and of products too, so they count only at the top, or among the documents.
_DOCS_FOLDERS = {
    LESSONS: "solutions|incidents|troubleshooting|known-issues|retros|retrospectives|til",
    DECISIONS: "rfcs?",
    RUNBOOKS: "playbooks?|ops|operations|on-?call",
    GUIDES: "guides?|how-?tos?|patterns|notes|handbook|knowledge|wiki|standards|guidelines|best-practices",
}
# In a site, these are for those who work on the product, and not for those who use it.
_MAKERS_FOLDERS = "internals?|architecture|design|conventions|contribut(?:e|ing|ors?)|dev|development|engineering"
_FILES = {
    LESSONS: "lessons|learnings|gotchas|pitfalls|napkin|mistakes|troubleshooting|known-issues|post-?mortem",
    DECISIONS: "decisions|decision-log",
    RUNBOOKS: "runbook|playbook|releasing|release-(?:process|procedure)|deploy(?:ing|ment)?|operations",
    GUIDES: "contribut(?:e|ing)|architecture|develop(?:ment|ers?|ing)|hacking|conventions|style-?guide|style|design"
    "|testing|internals|debugging|building|guidelines|standards|guide",
}
_NOT_OURS = "-?templates?|translated-docs|versioned-docs|-?archived?|old|deprecated|(?:issue|pull-request)-template"
_IMPORTED = r"\.(?:clinerules|ruler|serena)"
# The same, except among lessons, decisions and runbooks, where such a folder is a subject.
_NOT_GUIDES = (
    "external|deps|-?build|out|target|gen|coverage|snapshots|i18n|l10n|locales?"
    "|translations?|changelogs?|changes|release-notes|releases|licen[cs]es?|skills"
)
_PROMPTS = "agents|commands|prompts|rules|steering|workflows"  # in a tool's hidden folder
# Work that passes, and what is written for the public.
_PASSING = "plans?|brainstorms?|drafts?|todos?|tasks|research|(?:test-)?reports|sessions|logs|handoffs?|blog|posts|news"
_LANGUAGES = (
    "ar|bg|bn|ca|cn|cs|da|de|el|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|no|pl|pt|ro|ru|sk|sv|th|tr|tw|uk|vi|zh"
)
_LANGUAGE = rf"(?:{_LANGUAGES})(?:-(?:[a-z]{{2}}|han[st]))?"
_NO_KNOWLEDGE = (
    r"(?:change-?log|changes|release-?notes)(?:[-.](?:v?\d.*|old|archive))?|licen[cs]e(?:-[\w.]+)?|copying|notice"
    r"|history|news|releases|code-of-conduct|authors|contributors|maintainers|sponsors|thanks|credits|privacy"
    r"|[0nx-]{0,9}(?:[a-z]{1,20}-(?:[0nx]{1,9}-)?|pull-request-)?template(?:-bare|-minimal)*"
    r"|-?sidebar|.*\.generated|skill|(?:agents|claude|gemini)\.(?:local|override)"
    rf"|.*\.{_LANGUAGE}|(?:readme|contributing)-{_LANGUAGE}|.*-(?:zh|ja|ko|cn|pt-br|zh-[a-z]{{2,4}})"
)
INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md")
# A file that makes a site of the folder that it is in, or of the `docs` beside it.
_SITE_FILE = (
    r"mkdocs\.ya?ml|zensical\.toml|(?:docusaurus|astro|rspress)\.config\.\w+|(?:docs|mint)\.json|(?:book|hugo)\.toml"
    r"|conf\.py|_config\.yml|_sidebar\.md|navigation\.yml|\.gitbook\.yaml|CNAME|\.vitepress|\.vuepress"
)


def folder_kind(folder: str, *, in_site: bool) -> str | None:
    *above, name = _parts(folder)
    if kind := _kind(_PLAIN_FOLDERS, name):
        return kind
    is_in_tools_folder = len(above) == 1 and above[0].startswith(".")
    if above and not (is_in_tools_folder or any(paths.is_folder_of(part, paths.DOCS) for part in above[-2:])):
        return None
    if re.fullmatch(_MAKERS_FOLDERS, name):
        return GUIDES
    return None if in_site else _kind(_DOCS_FOLDERS, name)


def file_kind(path: str) -> str | None:
    """By the start or the end of its name: `TESTING.md`, `lessons-learned.md`, `db-runbook.md`."""
    name = _parts(path)[-1].rpartition(".")[0]
    return next((kind for kind, words in _FILES.items() if re.search(f"^(?:{words})(?:$|-)|-(?:{words})$", name)), None)


def is_docs(folder: str) -> bool:
    return paths.is_folder_of(_parts(folder)[-1], paths.DOCS)


def is_passing(folder: str) -> bool:
    return any(re.fullmatch(_PASSING, part) for part in _parts(folder))


def site_of(path: str) -> str | None:
    """The folder in which `path` shows that a documentation site is built; "" for the root."""
    match = re.search(rf"(?:^|/)(?:{_SITE_FILE})(?:/|$)", path)
    return path[: match.start()] if match else None


def is_unwanted_folder(folder: str) -> bool:
    """Whether it is, or is in, one that holds none of the project's own knowledge."""
    if paths.is_vendored(f"{folder}/") or paths.lies_in(f"{folder}/", paths.GENERATED, paths.TEST_DATA):
        return True
    has_subjects, above = False, ""
    for name, part in zip(folder.split("/"), _parts(folder), strict=True):
        if re.fullmatch(f"{_NOT_OURS}|{_IMPORTED}|{_LANGUAGE}", part):
            return True
        not_guides = f"{_NOT_GUIDES}|{_PROMPTS}" if above[:1] == "." else _NOT_GUIDES
        is_test_or_sample = paths.is_folder_of(name, paths.TESTS, paths.SAMPLES)
        if not has_subjects and (is_test_or_sample or re.fullmatch(not_guides, part)):
            return True
        has_subjects |= (_kind(_PLAIN_FOLDERS, part) or _kind(_DOCS_FOLDERS, part)) not in (None, GUIDES)
        above = part
    return False


def is_unwanted_file(name: str) -> bool:
    """The hosts load their instruction files by themselves."""
    return name in INSTRUCTIONS or bool(re.fullmatch(_NO_KNOWLEDGE, _parts(name)[0].rpartition(".")[0]))


def is_index(path: str) -> bool:
    return _parts(path)[-1].rpartition(".")[0] in ("readme", "index", "toc")


def is_prompts(folder: str) -> bool:
    return bool(re.fullmatch(rf"{_PROMPTS}|\..*", _parts(folder)[-1]))


def is_telling(path: str) -> bool:
    """Whether a file's name means the same outside the documents' folders."""
    telling = ("lessons", "learnings", "gotchas", "pitfalls", "napkin", "mistakes", "runbook", "architecture")
    return _parts(path)[-1].startswith(telling)


def _parts(path: str) -> list[str]:
    return path.lower().replace("_", "-").replace(" ", "-").split("/")


def _kind(names: dict[str, str], name: str) -> str | None:
    return next((kind for kind, words in names.items() if re.fullmatch(rf"\.?(?:{words})", name)), None)
