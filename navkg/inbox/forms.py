"""The forms in which a line runs its commands, and whether one is another way to do what a failed one was for."""

import os
import re
import shlex
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from navkg.base.hints import NamedTuple
from navkg.base.paths import is_inside
from navkg.base.text import storable
from navkg.inbox.masks import MASK, Masked, kept_line
from navkg.shell.commands import Command, simple_commands
from navkg.shell.purpose import name_of, only_looks, runs_tests
from navkg.shell.tokens import Word
from navkg.shell.wrappers import is_assignment, script_of

_COMMAND_CHARACTERS = 20_000
_MOST_FORMS = 12
_PREPARING = ("source", ".", "export", "unset", "nvm", "conda")
_SYSTEM_FOLDERS = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
_WHOLE_FILTERS = ("tail", "head", "tee", "cat")
# They choose which tests run, or how much is printed. A run that passes with them is no cure.
_SELECTING = frozenset((
    "-v", "-vv", "-q", "-x", "-s", "-k", "-t", "-g", "-run", "-count", "--", "--verbose", "--quiet", "--silent",
    "--grep", "--deselect", "--ignore", "--exclude", "--lf", "--tb", "--reporter", "--testNamePattern", "-short",
))  # fmt: skip
# Nobody has reviewed these lines, so none may teach an agent to get past a check.
_FORCING = frozenset((
    "sudo", "doas", "--no-verify", "--force", "--force-with-lease", "-f", "-rf", "-D", "--hard", "--admin", "-k",
    "--insecure", "--no-check-certificate", "--break-system-packages", "--no-gpg-sign", "--no-sandbox", "--privileged",
    "--accept-data-loss", "--passWithNoTests", "HUSKY", "SKIP", "LEFTHOOK", "NODE_TLS_REJECT_UNAUTHORIZED",
    "GIT_SSL_NO_VERIFY",
))  # fmt: skip
_SETTING_UP = frozenset(
    ("install", "ci", "sync", "build", "generate", "up", "restore", "download", "bootstrap", "setup")
)
UNPREPARED = "\t!"
_ASKING = frozenset(("--help", "-h", "help", "--version", "--dry-run", "--collect-only", "--list"))


class Form(NamedTuple):
    """One command, masked. Its `shape` lacks the paths and values that differ from one use to the next.

    `launcher` is the first program, which may wrap `program`. `folder` is from the project's root. A form `is_sure`
    if its failure would have shown.
    """

    text: str
    shape: str
    launcher: str
    program: str
    name: str
    folder: str
    is_look: bool
    is_sure: bool
    writes: bool

    @property
    def placed(self) -> str:
        """Its shape in this folder alone."""
        return f"{self.shape}\t{self.folder}"

    @property
    def launched(self) -> str:
        """The shape of all that its launcher runs."""
        return f"{self.launcher}\t"

    @property
    def exact(self) -> str:
        """Its shape with these paths alone."""
        return f"{self.shape}\t\t{' '.join(sorted(_paths(self)))}"

    @property
    def unprepared(self) -> str:
        """Its shape in a conversation that has set nothing up."""
        return self.shape + UNPREPARED

    @property
    def shapes(self) -> tuple[str, ...]:
        return self.shape, self.placed, self.launched, self.exact, self.unprepared

    @property
    def sets_up(self) -> bool:
        return not (self.is_look or _SETTING_UP.isdisjoint(self.shape.split()))


def forms_of(root: str, line: str, folder: str) -> list[Form]:
    """`folder` is where the host says that the line ran."""
    commands = [each for each in simple_commands(storable(line[:_COMMAND_CHARACTERS])) if not each.captured]
    forms, preparation = [], ""
    places = {moved_to: _where(root, folder, moved_to) for moved_to in {each.folder for each in commands[:_MOST_FORMS]}}
    for at, command in enumerate(commands[:_MOST_FORMS]):
        if command.program in _PREPARING:
            preparation += f"{_typed(command)} && "
        elif command.program != "cd":
            where = places[command.folder]
            names = _masked(root, where, preparation + _typed(command))
            is_filter = bool(at) and commands[at - 1].is_piped
            is_look = is_filter or only_looks(command)
            forms.append(Form(*names, where, is_look, _is_sure(commands[at:]), _writes(command)))
    return forms


def _typed(command: Command) -> str:
    """With its wrappers, but for a shell that was told to run it."""
    layers = [*command.wrappers, command.words]
    first = max((at + 1 for at, words in enumerate(command.wrappers) if script_of(words, "") is not None), default=0)
    return " ".join(map(_quoted, layers[first]))


def _quoted(word: Word) -> str:
    name, equals, value = word.partition("=")
    if equals and (is_assignment(word) or re.fullmatch(r"--?[\w-]+", name)):
        return f"{name}={shlex.quote(value)}"
    return f"'{word}'" if word.quoted and "'" not in word else shlex.quote(word)


def _where(root: str, reported: str, moved_to: str) -> str:
    """Some hosts report the folder that the line started in, and some the one that it ended in."""
    joined = os.path.normpath(os.path.join(reported or root, moved_to))
    for folder in (joined, *[reported] * (not os.path.isabs(moved_to))):
        if is_inside(root, folder) and os.path.isdir(folder):
            return os.path.relpath(folder, root).replace(os.sep, "/")
    return MASK


@lru_cache(maxsize=4096)
def _masked(root: str, folder: str, typed: str) -> tuple[str, str, str, str, str]:
    """Its text, shape, launcher, program and name."""
    text = kept_line(Masked(root, typed, folder).text)
    place, slash, name_alone = typed.partition(" ")[0].strip("'").rpartition("/")
    if slash and text.partition(" ")[0] == name_alone:  # the mask drops its folder, which may be what made it work
        text = f"{place if place in _SYSTEM_FOLDERS else MASK}/{text}"
    last = (simple_commands(text) or (Command(words=()),))[-1]
    launcher = next((word for word in (*last.wrappers, last.words)[0] if not is_assignment(word)), "")
    name = name_of(last).split()
    parts = (word.partition("=")[::2] if "=" in word else (word,) for word in text.split())
    words = [
        word
        for part in parts
        for word in part
        if word in (launcher, *last.words[:1], "&&")
        or word.lower().rpartition("/")[2] in name
        or not (word[:1].isdigit() or any(sign in word for sign in (MASK, "/", ".")))
        or word.startswith("-")
    ]
    is_test = runs_tests(name_of(last))
    shape = " ".join(word for word in words if word and not (is_test and word in _SELECTING))
    return text, shape, str(launcher), last.program, name_of(last)


def _is_sure(rest: Sequence[Command]) -> bool:
    command = rest[0]
    if not command.hidden:
        return True
    end = next((at for at, each in enumerate(rest) if not each.is_piped), len(rest) - 1)
    is_silenced = any(target == "/dev/null" and operator != ">" for operator, target in command.redirections)
    is_merged = any(target == "1" for _, target in command.redirections)
    is_sifted = is_merged and any(each.program not in _WHOLE_FILTERS for each in rest[1 : end + 1])
    return not (is_silenced or is_sifted or rest[end].then in ("||", "&"))


def _writes(command: Command) -> bool:
    in_place = command.program == "sed" and any(word.startswith("-i") for word in command.words)
    return in_place or any(">" in how and to not in ("1", "2", "/dev/null") for how, to in command.redirections)


def may_replace(failed: Form, later: Form) -> bool:
    """Whether it is another form at all, and one that is fit to recommend."""
    added = set(later.shape.split()) - set(failed.shape.split())
    forces = (set(re.split("[ =]", later.text)) - set(re.split("[ =]", failed.text))) & _FORCING
    is_elsewhere = later.folder != failed.folder and MASK not in (later.folder, failed.folder)
    is_other = later.shape != failed.shape or is_elsewhere
    is_narrower = runs_tests(failed.name) and not _paths(later) <= _paths(failed)
    return is_other and later.is_sure and bool(later.program) and not (forces or is_narrower or added & _ASKING)


def _paths(form: Form) -> set[str]:
    """With the mask, if an operand is masked."""
    paths = {word for word in _arguments(form) if "/" in word and word != "/dev/null"}
    return paths | {MASK} if has_masked_operand(form) else paths


def is_alike(failed: Form, later: Form) -> bool:
    """Whether it does the same job: the same command, a program of a like name, or the same arguments."""
    before, now = _arguments(failed), _arguments(later)
    short, long = sorted((failed.program, later.program), key=len)
    is_named_alike = short != long and (long.startswith(short) or long.endswith(short))
    if failed.name == later.name or (is_named_alike and (before[:1] == now[:1] or not before)):
        return True
    has_words = any(word != MASK and not word.startswith("-") for word in before) or len(before) > 2
    is_moved = set(failed.shape.replace("-", " ").split()) <= set(later.shape.replace("-", " ").split())
    if failed.program == later.program:  # with another verb
        return is_moved or (len(before) > 2 and set(before[1:]) <= set(now[1:]))
    return is_moved or (has_words and before == now and failed.is_look == later.is_look)


def runs_the_same(failed: Form, later: Form) -> bool:
    """Whether only the way in which it is started differs."""
    return _arguments(failed) == _arguments(later)


def has_masked_operand(form: Form) -> bool:
    return any(word == MASK and not before.startswith("-") for before, word in pairwise(["", *_arguments(form)]))


@lru_cache(maxsize=1024)
def _arguments(form: Form) -> list[str]:
    words = (simple_commands(form.text) or (Command(words=()),))[-1].words
    return [part for word in words[1:] if word not in ("run", "exec") for part in word.split("=")]
