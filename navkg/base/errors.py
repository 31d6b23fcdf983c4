"""Expected failures. Each message names the file or value, the cause and, where there is one, the way out."""

from collections.abc import Callable
from enum import Enum
from functools import wraps

from navkg.base.hints import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
_MAX_ATTEMPTS = 5


class Remedy(Enum):
    """A way out that differs by door. Its value words it for the command line, and another door has its own words."""

    ADD_ENTITY = "`navkg entity add NAME --type TYPE` adds one"
    ALLOW_CONCEPT = "Pass --allow-new-concept to register a new one"
    FIND_NOTE = "`navkg query TEXT` finds ids"
    FIND_SYMBOL = "`navkg code search TEXT` finds symbols"
    LIST_INBOX = "`navkg inbox` lists those that are"
    RESOLVE_AFTER = "capture without superseding it, then `navkg resolve ID --superseded-by NEW`"
    UPDATE_SPEC = "change it with `navkg spec update`"


class NavkgError(Exception):
    """navkg refused to do something, and changed nothing."""

    def __init__(self, cause: str, remedy: Remedy | None = None) -> None:
        self.cause, self.remedy = cause, remedy
        super().__init__(self.with_advice(remedy.value) if remedy else cause)

    def with_advice(self, advice: str) -> str:
        return self.cause + ("\n" if "\n" in self.cause else "; ") + advice


class NotFoundError(NavkgError):
    """No note, or more than one, answers to a reference."""


class InvalidInputError(NavkgError):
    """An argument, a setting or a file's content can't be used."""


class SecretError(InvalidInputError):
    """The text holds a credential. The message never repeats it."""


class GitError(NavkgError):
    """git is missing, there is no repository, or a git command failed."""


class BusyError(NavkgError):
    """Another process holds a lock, or the time allowed for indexing ran out."""


class StartAgain(Exception):
    """What a call had read proved unusable, and is put right. It changed nothing, and `retried` runs it again."""


class FileChanged(StartAgain):
    """Another program saved, made or removed a file between navkg's reading and its writing."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} was changed by another program during the write")
        self.path = path


def retried(function: Callable[P, T]) -> Callable[P, T]:
    """For a door's entry points, so that the code behind them can run straight through."""

    @wraps(function)
    def attempt(*arguments: P.args, **options: P.kwargs) -> T:
        for _ in range(_MAX_ATTEMPTS):
            try:
                return function(*arguments, **options)
            except StartAgain as error:
                cause = str(error)
        raise BusyError(f"{cause}; try again")

    return attempt


def missing_extra(feature: str, extra: str) -> NavkgError:
    return NavkgError(f"{feature} needs the `{extra}` extra: in navkg's checkout, run `pip install '.[{extra}]'`")
