"""What tells a rule from a description: the words of a sentence, and of the heading above it. They are English."""

import re

from navkg.prose.sentences import sentences
from navkg.prose.word_classes import ADVISING, INSISTING, OBLIGING, OCCASIONS, any_of, either

# These start an order wherever they stand.
_ORDERING = """always never do don't dont avoid prefer use keep ensure make follow favor favour remember ask be please
    only run put stick adhere refrain prioritize prioritise treat leave stop beware"""
# These also start the description of a feature or a function: "Create a product".
_VERBS = """abort accept add adjust aim align allow annotate answer append apply assert assign assume await begin bind
    bump break build cache call cap capture catch centralize change check choose cite clean clear close co-locate
    colocate combine comment commit communicate compare configure confirm consider consult convert copy cover create
    debounce declare default defer define delegate delete deploy deprecate derive describe design destructure disable
    dispose document double-check drop edit eliminate emit employ enable encapsulate end enforce escape establish
    exclude execute explain export expose express extend extract fail fetch find finish fix flag focus format gate
    generate get give go group guard handle hash hide hold identify ignore implement import include indent initialize
    inject inspect install invoke isolate justify lean let leverage limit link lint list load log look maintain mark
    match measure memoize mention merge migrate minimize mirror mock modify monitor move name no normalize note obey
    omit open optimize order organize pass pick pin place plan prefix prepare present preserve prevent profile propagate
    propose protect provide publish pull push query queue quote raise re-export re-run reach read rebase rebuild record
    reduce refactor refer reference regenerate register reject rely remove rename replace reply report reproduce require
    rerun reset resolve respect respond restart restrict retry return reuse review rotate route run sanitize save say
    scope search send separate set show sign simplify skip sort specify split squash start state stay store strive
    structure submit suffix suggest switch sync tag take target tell test think throw time track trust try turn type
    understand update upgrade utilize validate verify wait warn watch work wrap write"""
_OPENERS, _ALL_OPENERS = set(_ORDERING.split()), {*_ORDERING.split(), *_VERBS.split()}
_BINDING = re.compile(
    rf"(?i)\b(?:{either(INSISTING, OBLIGING, ADVISING)}|should(?:n't)?|shall|may not|make sure|preferred"
    r"|(?:is|are) (?:\w+ly |not )?(?:required|mandatory|forbidden|banned|prohibited|allowed|permitted)"
    r"|instead of|we use|belongs? in|go(?:es)? (?:in|into|through|under))\b"
    r"|^\W*(?:prioriti[sz]e|important|critical|warning|caution|gotcha|rule|mandatory|required|forbidden)\W*:"
    r"|\b(?:may|(?:you|we) can)\b[^.]{0,80}\b(?:only|unless|provided)\b"
    r"|\b(?:if|when|unless|until|once) (?:all|both|each|one|any) of (?:these|the following)\b"
    r"|[❌🚫⛔⚠]|(?-i:, NOT\b)"
)
_CONVENTION = re.compile(
    r"(?i)^(?:all|every|each|new)\b.{1,80}\b(?:uses?|follows?|gets?|needs?|via|through|lives?|requires?)\b"
    r"|\b(?:tests?|specs?) (?:lives?|sits?) (?:next to|beside|alongside|(?:in|under) (?=.{0,50}$))|\bare named\b"
)
_NOT_NEEDED = re.compile(r"(?i)\bno (?:more\b|[^.;:]{1,60} (?:needed|required|necessary)\b)")
_LABEL_END = re.compile(r": |[—–→]| - ")
_CONDITION = re.compile(rf"(?i)\W*{either(OCCASIONS, 'whenever to once where')}\b")
_NOT_AN_OBJECT = re.compile(r"(?i)[:(/&]| [-—–(/&]| (?:is|are|was|has|have|of|cases?|\w+ed|lives?|runs|uses)\b|$")
_CODE = re.compile(r"`[^`\n]*`")

INSISTS = any_of(INSISTING, flags=re.I)  # the few words that no description has
RULES_HEADING = re.compile(
    r"(?i)\b(?:rules?|tenets|guidance|principles|guidelines?|conventions?|requirements|standards?|practices?|style"
    r"|naming|polic(?:y|ies)"
    r"|constraints?|non-negotiables?|invariants?|boundaries|guardrails|gotchas?|pitfalls?|caveats?"
    r"|preferences?|do['’]?s?"
    r"|must|always|checklist|placement|organi[sz]ation|formatting|etiquette|expectations"
    r"|definition of done|important|critical)\b"
)
DESCRIBING_HEADING = re.compile(
    r"(?i)\b(?:overview|about|introduction|purpose|background|summary|description|features?|architecture|structure"
    r"|layout|stack|technolog\w+|(?:data|request) flow|how (?:it|this) works|what (?:this|it|is)|map|endpoints"
    r"|(?:key|core|main|important) (?:files|components|functions|modules|classes|directories)|schema|glossary"
    r"|references?|resources|links|examples?|why|status|goals?|(?:this|it) (?:will|does|runs))\b"
    r"|\b(?:contains|includes|provides|supports|has|uses|consists of)$"
)
PASSING_HEADING = re.compile(
    r"(?i)\b(?:roadmap|to-?do|future|planned|next steps|(?:version|change) history|recent(?:ly)?"
    r"|completed|backlog|licen[sc]e"
    r"|(?:current|project|implementation) (?:status|state|focus)|contents|credits|benefits|why (?:this|it) matters)\b"
)
SLOGAN_HEADING = re.compile(r"(?i)\b(?:philosophy|mission|motto|vision|values|mantra|tagline|slogan|ethos)\b")
ABOUT_ITSELF = re.compile(
    r"(?i)(?:this|the following|these) (?:file|document|guide|section|instructions|guidelines|rules)\b"
    r"|you(?: are|'re) (?:an?|the|working|helping)\b|act as\b|(?:guidance|instructions) (?:for|to)\b"
    r"|(?:read|follow) this (?:first|file|document)\b"
)
_ENGLISH = re.compile(r"(?i)\b(?:the|and|with|for|of|to|is|are|when|in)\b")
_OTHER_LANGUAGE = re.compile(
    r"(?i)\b(?:de|que|para|con|com|los|las|les|des|und|der|die|nicht|pour|het|een|och|att|di|yang"
    r"|dan)\b|[^\W\x00-\u024f]{2,4}"
)


def gives_order(text: str, *, plainly: bool = False) -> bool:
    """Whether one line of text says what to do. With `plainly`, a verb that could start a description isn't enough."""
    said = sentences(_NOT_NEEDED.sub("", _CODE.sub("`code`", text.replace("’", "'"))))
    if plainly:
        return any(_BINDING.search(one) or _has_imperative(one, _OPENERS) or one.startswith("No ") for one in said)
    return any(_BINDING.search(one) or _has_imperative(one, _ALL_OPENERS) or _CONVENTION.search(one) for one in said)


def has_imperative(text: str) -> bool:
    return any(_has_imperative(sentence, _ALL_OPENERS) for sentence in sentences(text))


def binds(text: str) -> bool:
    """Whether it has a word such as "must" or "never"."""
    return bool(_BINDING.search(_CODE.sub("`code`", text.replace("’", "'"))))


def is_english(text: str) -> bool:
    prose = _CODE.sub("", text)
    return len(_OTHER_LANGUAGE.findall(prose)) <= len(_ENGLISH.findall(prose))


def _has_imperative(sentence: str, openers: set[str]) -> bool:
    if sentence.startswith(("`", "[")) and _LABEL_END.search(sentence):  # "`save()`: Write the file" describes `save`
        openers = _OPENERS
    for part in sentence.split("; "):
        clauses = _LABEL_END.split(part)
        for at, clause in enumerate(clauses, 1):
            # "Test runner: …" starts with a label, and no verb.
            is_label = at < len(clauses) and clause.count(" ") <= 2 and "`" not in clause
            after_condition = clause.split(", ")[1:] if _CONDITION.match(clause) else []
            if any(_starts_with(one, _OPENERS if is_label else openers) for one in (clause, *after_condition)):
                return True
    return False


def _starts_with(clause: str, openers: set[str]) -> bool:
    match = re.match(
        r"(?i)[^\w`]*+(?:(?:then|first|also|just|\w{3,20}(?<!pp)(?<!ep)ly),? )?(?<!\[)([a-z][a-z'-]*+)(?!\w)", clause
    )
    return bool(match and match[1].lower() in openers and not _NOT_AN_OBJECT.match(clause, match.end()))
