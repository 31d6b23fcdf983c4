"""The simple commands that a command line would run. It is read, never run, and no text is an error."""

import os
from contextlib import suppress
from functools import lru_cache

from navkg.base.record import Record
from navkg.shell.tokens import Token, Word, expanded, tokens
from navkg.shell.wrappers import POWERSHELLS, is_assignment, layers, program_name, script_of

_CMDLETS = ("Get-", "Set-", "Select-", "Remove-Item", "New-Item", "Add-Content", "Out-File", "Invoke-", "$env:", ".\\")
_CLOSERS = {"(": ")", "{": "}", "if": "fi", "while": "done", "until": "done"}
_SKIPPED = ("then", "else", "elif", "do", "fi", "done", "esac", "}", "!")
_CD = ("cd", "pushd", "chdir", "set-location", "push-location", "sl")
_DECLARATIONS = ("export", "declare", "local", "readonly")
_MOST_REPEATS = 200  # commands, after which a loop's body is read only once
_MOST_SCRIPTS = 200
_LONGEST_VALUE = 4_000


class Command(Record):
    """`words` are the program and its arguments, and `wrappers` the same command with each layer around it still on.

    `folder` is where `cd` has led: absolute, or from where the line started, which is "". `then` is the operator after
    it. `stdin` is the text of a here-document or here-string. A failure that is `hidden` leaves the line's exit code 0.
    Output that is `captured` goes into a substitution.
    """

    words: tuple[Word, ...]
    wrappers: tuple[tuple[Word, ...], ...] = ()
    folder: str = ""
    redirections: tuple[tuple[str, Word], ...] = ()
    stdin: str | None = None
    then: str = ""
    hidden: bool = False
    captured: bool = False

    @property
    def program(self) -> str:
        """Without its folder. Empty for a bare redirection."""
        return program_name(self.words[0]) if self.words else ""

    @property
    def is_piped(self) -> bool:
        return self.then in ("|", "|&")


@lru_cache(maxsize=32)  # one hook asks several questions of one line
def simple_commands(line: str, *, powershell: bool = False) -> tuple[Command, ...]:
    """In the order in which they would start. Every branch counts, and a loop's body once for each listed value."""
    found: list[Command] = []
    with suppress(RecursionError):
        _Reader(line, found, {"PWD": "."}, "", [0], powershell=powershell or is_powershell(line)).read()
    return tuple(found)


def is_powershell(line: str) -> bool:
    """For a host that doesn't name its shell: whether a command starts as only PowerShell's do."""
    if not any(sign in line for sign in _CMDLETS):
        return False
    unquoted = line.partition("<<")[0].partition('"')[0].partition("'")[0]
    stages = unquoted.replace("&&", ";").replace("|", ";").replace("\n", ";").split(";")
    return any(stage.lstrip(" (").startswith(_CMDLETS) for stage in stages)


class _Reader:
    """`scripts` counts those read so far, by all readers of a line."""

    def __init__(
        self, script: str, found: list[Command], variables: dict[str, str], folder: str, scripts: list[int],
        *, powershell: bool,
    ) -> None:  # fmt: skip
        self._tokens, self._at = tokens(script, powershell=powershell), 0
        self._found, self._variables, self._folders = found, dict(variables), [folder]
        self._scripts, self._powershell = scripts, powershell
        self._errexit = self._pipefail = False

    def read(self, *closers: str) -> None:
        """Commands up to one of `closers`, which is passed."""
        start = len(self._found)
        while self._at < len(self._tokens) and self._next() not in closers:
            token = self._tokens[self._at]
            if token.text in _SKIPPED or (token.is_operator and not token.is_redirection and token.text not in "({"):
                self._at += 1
                continue
            if not self._errexit:
                self._change(start, hidden=True)
            start = len(self._found)
            self._chain()
        self._at += 1

    def _next(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead].text if self._at + ahead < len(self._tokens) else ""

    def _change(self, start: int, **changes: object) -> None:
        self._found[start:] = [command.replace(**changes) for command in self._found[start:]]

    def _chain(self) -> None:
        """Stages that pipes, `&&` and `||` join."""
        first = len(self._found)
        while True:
            start = len(self._found)
            self._stage()
            operator = self._next()
            if len(self._found) > start and operator in ("|", "|&", "&&", "||", "&", ";", "\n"):
                self._change(len(self._found) - 1, then=operator)
            if operator in ("|", "|&") and not self._pipefail:
                self._change(start, hidden=True)
            elif operator == "&" or (operator == "||" and self._next(1) not in ("exit", "false")):
                self._change(first, hidden=True)
                first = len(self._found)
            if operator not in ("|", "|&", "&&", "||"):
                return
            self._at += 1
            while self._next() in ("\n", "!"):
                self._at += 1

    def _stage(self) -> None:
        start, first = len(self._found), self._next()
        if first in ("time", "function") and self._next(1 + (first == "function")) in _CLOSERS:
            self._at += 1 + (first == "function")
        elif (self._next(1), self._next(2)) == ("(", ")"):  # a function, which is taken to be called
            self._at += 3
        elif first == "[[" or ((first, self._next(1)) == ("(", "(") and self._is_arithmetic()):
            self._words_until("]]" if first == "[[" else ")")
        elif first in _CLOSERS:
            self._at += 1
            outer = self._folders[:], dict(self._variables)
            self.read(_CLOSERS[first])
            if first == "(":
                self._folders, self._variables = outer
        elif first == "for":
            self._loop()
        elif first == "case":
            self._words_until("in")
            while self._words_until(")", "esac") and self._tokens[self._at - 1].text == ")":
                self.read(";;", ";;&", "esac")
                self._at -= self._tokens[min(self._at, len(self._tokens)) - 1].text == "esac"
        else:
            self._simple()
            return
        redirections: list[tuple[str, Word]] = []
        while self._at < len(self._tokens) and self._tokens[self._at].is_redirection:
            self._redirection(redirections)
        self._redirect(start, redirections)

    def _is_arithmetic(self) -> bool:
        following = [token.text for token in self._tokens[self._at + 2 : self._at + 20]]
        return ")" in following and following[following.index(")") + 1 :][:1] == [")"]

    def _redirect(self, start: int, outer: list[tuple[str, Word]]) -> None:
        self._found[start:] = [each.replace(redirections=(*outer, *each.redirections)) for each in self._found[start:]]

    def _words_until(self, *ends: str) -> list[Word]:
        words: list[Word] = []
        while self._at < len(self._tokens) and self._next() not in ends:
            words += self._word()
        self._at += 1
        return [*words, Word("")] if self._at <= len(self._tokens) else []

    def _loop(self) -> None:
        name = self._next(1)
        header = self._words_until("do")
        values = [word for word in header[3:] if word not in ("", ";", "\n")] if header[2:3] == ["in"] else []
        body = self._at
        for turn, value in enumerate(values or [f"${name}"]):
            if turn == 0 or len(self._found) + self._scripts[0] < _MOST_REPEATS:
                self._scripts[0] += turn > 0
                self._at, self._variables[name] = body, value
                self.read("done")

    def _word(self) -> list[Word]:
        token: Token = self._tokens[self._at]
        self._at += 1
        for script in token.scripts:
            start = len(self._found)
            self._inner(script, powershell=False)
            self._change(start, hidden=True, captured=True)
        return expanded(token.text, self._variables, powershell=self._powershell)

    def _inner(self, script: str, *, powershell: bool) -> None:
        self._scripts[0] += 1 + len(script) // _LONGEST_VALUE  # a long one counts for several
        if self._scripts[0] < _MOST_REPEATS + _MOST_SCRIPTS:
            _Reader(
                script, self._found, self._variables, self._folders[-1], self._scripts, powershell=powershell
            ).read()

    def _redirection(self, into: list[tuple[str, Word]]) -> str | None:
        """The text that it gives as input, if any."""
        operator = self._next()
        self._at += 1
        if self._at >= len(self._tokens) or self._tokens[self._at].is_operator:
            return None
        heredoc, target = self._tokens[self._at].heredoc, [*self._word(), Word("")][0]
        if "<<" in operator:
            return target if operator.endswith("<<<") else heredoc
        into.append((operator, target))
        return None

    def _simple(self) -> None:
        words: list[Word] = []
        redirections: list[tuple[str, Word]] = []
        stdin = None
        while self._at < len(self._tokens):
            token = self._tokens[self._at]
            if token.is_redirection:
                stdin = self._redirection(redirections) or stdin
            elif token.text == "(" and words and words[-1].endswith("="):  # an array
                self._words_until(")")
            elif token.is_operator:
                break
            elif is_assignment(token.text) and "$" in token.text:  # whose value is never split
                words.append(Word(" ".join(self._word())))
            else:
                words += self._word()
        if self._powershell and words[1:2] == ["="]:
            self._variables[words[0].removeprefix("$").removeprefix("env:")] = " ".join(words[2:])[:_LONGEST_VALUE]
            words = words[2:] if words[2:] and not words[2].quoted else []
        if all(map(is_assignment, words)):
            self._assign(words)
            words = []
        if words or redirections:
            *wrappers, inner = layers(words)
            fields = {"folder": self._folders[-1], "redirections": tuple(redirections), "stdin": stdin}
            self._run(Command(words=inner, wrappers=tuple(wrappers), **fields))  # type: ignore[arg-type]

    def _assign(self, words: list[Word]) -> None:
        for name, _, value in (word.partition("=") for word in words if is_assignment(word)):
            self._variables[name] = value[:_LONGEST_VALUE]

    def _run(self, command: Command) -> None:
        name, arguments = command.program.lower(), list(command.words[1:])
        if (script := script_of(command.words, command.stdin)) is not None:
            start, outer = len(self._found), (*command.wrappers, command.words)
            self._inner(script, powershell=name in POWERSHELLS)
            self._found[start:] = [each.replace(wrappers=(*outer, *each.wrappers)) for each in self._found[start:]]
            self._redirect(start, list(command.redirections))
            return
        self._found.append(command)
        if name in ("popd", "pop-location") or (name in _CD and arguments == ["-"]):
            self._folders = self._folders[:-1] or [""]
        elif name in _CD:
            target = arguments[-1].replace("\\", "/") if arguments else os.path.expanduser("~")
            self._folders.append(os.path.normpath(os.path.join(self._folders[-1], target)))
        elif name in _DECLARATIONS:
            self._assign(arguments)
        elif name == "set" and arguments:
            is_on = arguments[0].startswith("-")
            self._errexit = is_on if "e" in arguments[0] or "errexit" in arguments else self._errexit
            self._pipefail = is_on if "pipefail" in arguments else self._pipefail
