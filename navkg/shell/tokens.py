"""Split a command into operators and words, and take the quotes off a word."""

import os
import re
from collections.abc import Mapping

from navkg.base.record import Record

NESTED = "\ue000"  # stands in a token for a substitution
UNKNOWN = "$()"  # and this in a word, for what it prints
_REDIRECTIONS = ("<", ">", ">>", ">|", "<>", "<<", "<<-", "<<<", "&>", "&>>", ">&", "<&")
_OPERATOR = r"\d?(?:<<[<-]?|>[>&|]?|<[&>]?)|&>>?|&&|\|[|&]?|;;&?|[;&()\n]"
_WORD = r"""\$'(?:\\.|[^'])*+'?|'[^']*+'?|"(?:\\[\s\S]|[^"])*+"?|\$\{[^}]*+\}?|\\[\s\S]|[^\s;&|()<>]"""
_HERE_STRING = r"""@'[\s\S]*?(?:\n'@|\Z)|@"[\s\S]*?(?:\n"@|\Z)"""
_POWERSHELL_WORD = r"""'[^']*+'?|"(?:`[\s\S]|[^"])*+"?|[^\s;&|(){}<>]"""
_TOKEN = rf"\\\n|#.*|({_OPERATOR})|((?:{_WORD})++)"
_POWERSHELL_TOKEN = rf"`\n|#.*|({_OPERATOR}|[{{}}])|({_HERE_STRING}|(?:{_POWERSHELL_WORD})++)"
_MOST_SUBSTITUTIONS = 200


class Word(str):
    """A word as the program gets it. A variable that the command doesn't set stays as it was typed."""

    quoted = False  # in whole or in part


class Token(Record):
    """An operator, or a word as it was typed. `scripts` are the substitutions in it."""

    text: str
    is_operator: bool = False
    scripts: tuple[str, ...] = ()
    heredoc: str | None = None

    @property
    def is_redirection(self) -> bool:
        return self.is_operator and self.text.lstrip("0123456789") in _REDIRECTIONS


def tokens(script: str, *, powershell: bool = False) -> list[Token]:
    """Without comments. A here-document is with its delimiter. A quote that never closes runs to the end."""
    script = script.replace(NESTED, "").replace("\r\n", "\n")
    pattern = re.compile(_POWERSHELL_TOKEN if powershell else _TOKEN)
    found: list[Token] = []
    scripts: list[str] = []
    at, line, left = 0, 0, 0 if powershell else _MOST_SUBSTITUTIONS
    while match := pattern.search(script, at):
        if left and match.lastindex and (start := _opening(script, match.start(), match.end())) is not None:
            end = _substitution(script, start, scripts)
            script, left = f"{script[:start]}{NESTED}{script[end:]}", left - 1
            continue
        at = match.end()
        if match.lastindex:
            found.append(Token(text=match[0], is_operator=bool(match[1]), scripts=tuple(scripts)))
            scripts = []
        if match[0] == "\n":
            for place in range(line, len(found) - 2):
                if found[place].text.lstrip("0") in ("<<", "<<-") and not found[place + 1].is_operator:
                    found[place + 1], at = _with_heredoc(found[place + 1], script, at)
            line = len(found)
    return found


def _opening(script: str, start: int, end: int, quote: str = "") -> int | None:
    """Where the first substitution in a token starts."""
    if script.startswith(("<(", ">("), start) and not quote:
        return start
    if "$(" not in script[start : end + 1] and "`" not in script[start:end]:
        return None
    for sign in re.compile(r"""\\[\s\S]|\$\(|[`'"]""").finditer(script, start, end + 1):
        if sign[0] in ("$(", "`") and quote != "'":
            return sign.start()
        if sign[0] == quote or (not quote and sign[0] in "'\""):
            quote = "" if quote else sign[0]
    return None


def _substitution(text: str, start: int, scripts: list[str]) -> int:
    """Adds its script, and returns its end."""
    if text[start] == "`":
        scripts.append(text[start + 1 :].partition("`")[0])
        return start + len(scripts[-1]) + 2
    inner = text[start + 2 :].partition(")")[0]
    # How agents give a commit's message.
    opening = re.match(r"""cat << ?['"]?(\w{1,40})['"]?\n""", inner) if inner.startswith("cat <<") else None
    if (
        opening
        and (end := text.find(f"\n{opening[1]}\n", start)) > 0
        and text.startswith(")", end + len(opening[1]) + 2)
    ):
        inner = text[start + 2 : end + len(opening[1]) + 2]
    elif inner.count("'") % 2 or inner.count('"') % 2 or any(sign in inner for sign in ("(", "<<", "\\", "#", "case ")):
        from navkg.shell.nested import substitution_length  # all others are spared the grammar

        inner = text[start + 2 : start + substitution_length(f"${text[start + 1 :]}")].removesuffix(")")
    if not (inner.startswith("(") and inner.endswith(")")):  # which is arithmetic
        scripts.append(inner)
    return start + len(inner) + 3


def _with_heredoc(delimiter: Token, script: str, start: int) -> tuple[Token, int]:
    """Also where the script goes on."""
    name = "".join(expanded(delimiter.text, {}))
    lines, at = [], start
    while at < len(script):
        end = script.find("\n", at) + 1 or len(script)
        line, at = script[at:end], end
        if line.lstrip("\t").removesuffix("\n") == name:
            break
        lines.append(line)
    text, scripts, place = "".join(lines), list[str](), 0
    while name == delimiter.text and len(scripts) < _MOST_SUBSTITUTIONS:  # a quoted one turns them off
        if (opening := _opening(text, place, len(text), "<<")) is None:
            break
        place = _substitution(text, opening, scripts)
    return delimiter.replace(heredoc=text, scripts=tuple(scripts)), at


def expanded(typed: str, variables: Mapping[str, str], *, powershell: bool = False) -> list[Word]:
    """One word, or as many as a variable outside quotes holds."""
    if not any(sign in typed for sign in f"'\"\\$`~{NESTED}"):
        return [Word(typed)]
    if powershell and typed.startswith(("@'", '@"')):
        typed = f"'{typed[2:-2].strip()}'"
    text = os.path.expanduser("~") if typed == "~" or typed.startswith("~/") else ""
    at, quote, quoted = int(bool(text)), "", False
    while at < len(typed):
        character, at = typed[at], at + 1
        if character == quote or (not quote and character in "'\""):
            quote, quoted = "" if quote else character, True
        elif quote == "'":
            text += character
        elif character == ("`" if powershell else "\\"):
            following, at, quoted = typed[at : at + 1], at + 1, True
            is_literal = quote and following not in '"\\$`\n'
            text += character + following if is_literal else following.strip("\n")
        elif character == "$" and (name := re.match(r"(?:env:)?(\w+)|\{(\w+)(?::?-([^}]*))?\}", typed[at : at + 200])):
            text += variables.get(name[1] or name[2], f"${name[0]}" if name[3] is None else name[3])
            at += name.end()
        elif character != "$" or quote or typed[at : at + 1] != "'":
            text += UNKNOWN if character == NESTED else character
    words = [Word(part) for part in ([text] if quoted else text.split())]
    for word in words:
        word.quoted = quoted
    return words
