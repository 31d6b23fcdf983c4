"""What a sentence does, by its wording: gives a cause, names harm, lays down a rule, or only lists a change."""

import re
from typing import NamedTuple

from navkg.learn.prose import length_in_words
from navkg.prose.word_classes import INSISTING, LINKING, NEGATED_VERBS, OBLIGING, POINTING_BACK, any_of, either

_CAUSE = any_of("""
    because caused_by root_cause cause: reason: the_(?:cause|reason|problem|issue|bug|culprit)_(?:is|was)
    turn(?:s|ed)_out otherwise or_else due_to owing_to without_(?:this|it|that) since_(?:the|it|we|they|a|an|this|that)
    weil porque perché parce_que omdat eftersom потому_что из-за
""")
_CAUSE_UNSPACED = re.compile("因为|由于|导致|否则|原因|ため|ので|때문")
_EFFECT = any_of("""
    caus(?:es?|ed|ing) lead(?:s|ing)?_to led_to result(?:s|ed|ing)?_in as_a_result which_(?:mean[st]|ma[dk]es?|left)
    th(?:is|at)_mean[st] meaning therefore hence thus end(?:s|ed)?_up leaving making so(?!_that|_far|_on|_we_can)
    since to_(?:avoid|prevent) or_(?:it|we|the|they|you)_\\w+
""")
_GRAVE = any_of("""
    crash* deadlock* races? racy racing leak* hangs? hung hanging corrupt* overflow* underflow* panic* segfault*
    data_loss silent* use.after.free double.(?:free|charg|count|bill)* infinite forever oom out_of_memory starv*
    vulnerab* inject(?:ion) bypass* freez* froze* stall* stuck exhaust* unsound* undefined_behavio* twice clobber*
    logged_out logs_\\w+_out
""")
_HARM = any_of("""
    fail(?:s|ed|ing|ures?)? br(?:eaks?|oke|oken|eaking|eakage) wrong* incorrect* stale los[et]s? losing drop(?:s|ped)
    reject(?:s|ed) ignore[sd] time[sd]?_?outs? timing_out regress* mismatch* invalid* truncat* overwr[io]t* throw[sn]
    threw raise[sd] errors? exception missed skip(?:s|ped) duplicate[sd] flak* slow(?:er|s|down)? unexpected* blocks
    blocked garb* inconsistent* swallow* discard(?:s|ed) spurious* expire[sd] off.by.one too_(?:early|late|many|large)
    [45]\\d\\d
""")
_RULE = any_of(INSISTING, OBLIGING, NEGATED_VERBS, """
    must* require[sd]? expects assum(?:es|ed|ption) guarantee* rel(?:y|ies|ied)_on (?:does|did|is|are|will)_not didn't
    only not_(?:\\w+.)?safe unsafe invariant
""")  # fmt: skip
_ACTION = re.compile(
    r"(?:[\w./-]{1,40}(?: \w{1,20}){0,3}(?:\([^)]{0,40}\))?!?: )??"
    r"(?:also,? |now,? |instead,? |this (?:\w+ )?|we (?:now )?|let's |i )?"
    r"(?:add|fix|us|updat|remov|mak|mov|renam|replac|chang|switch|implement|introduc|refactor|extract|improv|ensur"
    r"|handl|support|allow|enabl|disabl|bump|clean|simplif|set|pass|check|convert|creat|delet|drop|keep|wrap|skip|test"
    r"|document|address|resolv|restor|revert|appl|adjust|rewrit|split|guard|prevent|avoid|return|includ|increas|reduc"
    r"|correct|cover|verif|extend|pin|treat|stop|log|upgrad|register|reject|refresh|rais|clear|call|validat|normaliz"
    r"|preserv|reset|track|wait|catch|pars|read|writ|stor|run|show|hid|migrat|defer|retr|sanitiz|configur)"
    r"(?:e|es|ed|s|y|ies|ied|ped)? (?!(?:was|were|is|are|of|had|has) )"
)
_REMEDY = any_of("now the_(?:fix|solution|new) fix: solution: this_(?:change|commit|patch|pr|fixes) no_longer")
# About the change and its making, and not about the code.
_ASIDE = any_of("""
    (?:regression|unit|new|existing|added|all)_tests? tests?_(?:pass|cover|add)* (?:un|not_)(?:changed|affected) thanks?
    (?:found|reported|detected|spotted|discovered|verified|tested|noticed|suggested)_(?:by|with|while|on|via) follow.?up
    i_(?:think|thought|guess|believe|hope) not_sure hopefully maybe as_discussed behavio*_change afai[uk]
    testing_this (?:stress|manual)_test*
""")
_NARRATIVE = any_of("was were had did \\w{2,}ed when if without unless until")
_NEEDS_CONTEXT = re.compile(
    r"(?:\S+ ){1,2}(?:this|these|it)\b|note that|worse|"
    rf"(?:{either(LINKING, POINTING_BACK)}|this|that|it|which|as a result|hence|instead|another|both|here"
    r"|the (?:same|latter|former|result|fix)|in (?:this|that)|without (?:this|it))\b"
)
_PASSING = any_of("""
    typos? spelling lint* eslint clippy ruff mypy pyright prettier whitespace (?:compiler|build)_warnings? unused
    coverage readability cosmetic nits? doctests? docstrings? (?:doc|type)_(?:comments?|examples?) documentation
    review_(?:comments?|feedback|findings?|issues) (?:code|pr)_review changelog
""")


class SentenceCues(NamedTuple):
    """`cause` is 1 for a stated reason, and less for a consequence, which only implies one.

    `action` is for what the change does, and `recounts` for any other sentence that tells how things went.
    """

    cause: float
    harm: float
    rule: bool
    action: bool
    recounts: bool

    @property
    def weight(self) -> float:
        """From 0 to 1. A cause and its harm in one sentence are a whole lesson."""
        stated = 0.25 * self.cause + 0.15 * self.harm + 0.2 * min(self.cause, self.harm)
        return (stated + 0.12 * self.rule + 0.1 * self.recounts) * (0.5 if self.action else 1)


def cues_of(sentence: str) -> SentenceCues:
    text = _plain(sentence)
    is_aside = _ASIDE.search(text) is not None
    states_cause = not is_aside and (_CAUSE.search(text) or (not text.isascii() and _CAUSE_UNSPACED.search(text)))
    action = bool(is_aside or _ACTION.match(text) or (_REMEDY.search(text) and not states_cause))
    return SentenceCues(
        cause=1 if states_cause else 0.7 if _EFFECT.search(text) else 0,
        harm=1 if _GRAVE.search(text) else 0.7 if _HARM.search(text) else 0,
        rule=_RULE.search(text) is not None,
        action=action,
        recounts=not action and length_in_words(text) >= 8 and _NARRATIVE.search(text) is not None,
    )


def stands_alone(sentence: str) -> bool:
    """Whether it can be read without the sentence before it."""
    return length_in_words(sentence) >= 6 and not _NEEDS_CONTEXT.match(_plain(sentence)) and sentence[-1] != ":"


def is_housekeeping(text: str) -> bool:
    return _PASSING.search(_plain(text)) is not None


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
