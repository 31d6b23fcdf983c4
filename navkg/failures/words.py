"""An error's words, without what differs from one run to the next, and the kinds of word that errors use."""

import re
from functools import lru_cache

GAP = "*"  # where a number, an id, a time or a place stood
_CHUNK = re.compile(r"[\w@./\\~+-]+")
_PART = re.compile(r"[^\W_]+")
_DIGITS = re.compile(r"\d+")
_BEFORE_A_CODE = frozenset(("code", "status", "http", "errno", "error", "signal", "returned"))
_BEFORE_A_PLACE = ("at", "from", "in")


def words(text: str, *, paths: int | None = None) -> list[str]:
    """In lower case. A path counts by its last name; given `paths`, only so many do, and no mere place."""
    found: list[str] = []
    for chunk in _CHUNK.findall(text):
        if chunk.isalpha() and not chunk.startswith("tmp"):
            found.append(GAP if _varies(chunk) else chunk.lower())
        elif chunk.isdigit():
            is_code = len(chunk) <= 3 and found and found[-1] in _BEFORE_A_CODE and chunk not in ("1", "2")
            found.append(chunk if is_code else GAP)
        elif (
            paths is not None
            and _is_path(chunk)
            and ((paths := paths - 1) < 0 or (found and found[-1] in _BEFORE_A_PLACE))
        ):
            found.append(GAP)
        else:
            found += _compound(chunk)
    return found


def steady(text: str) -> list[str]:
    return [word for word in words(text) if word != GAP]


def _is_path(chunk: str) -> bool:
    slashes = chunk.count("/") + chunk.count("\\")
    return bool(slashes) and chunk[0] != "@" and (chunk[0] in "/\\.~" or slashes > 1 or "." in chunk.rstrip("."))


@lru_cache(maxsize=4096)
def _compound(chunk: str) -> tuple[str, ...]:
    """A name stays whole, so that `user` is not found in `user_id`."""
    if "..." in chunk:
        return tuple(word for piece in chunk.split("...") for word in (GAP, *words(piece)))[1:]
    if _is_path(chunk):
        chunk = chunk.replace("\\", "/").rstrip("/.").rpartition("/")[2]
    if chunk.endswith(("Error", "Exception")):
        chunk = chunk.rpartition(".")[2]
    if chunk.startswith("tmp") and len(chunk.partition(".")[0]) == 11:  # Python's temporary files
        chunk = "0" + chunk[11:]
    elif chunk.startswith("tmp.") and len(chunk) == 14:  # mktemp's
        return (GAP,)
    parts = _PART.findall(chunk)
    if len(chunk) >= 36 and chunk.count("-") >= 4:  # one group of a UUID may be all letters
        parts = [part if part.strip("0123456789abcdefABCDEF") else "0" for part in parts]
    kept = []
    for part in parts:
        if not _varies(part):
            kept.append(part)
        elif len(part) >= 8 and "." not in chunk and not part.isdigit():
            break  # what follows a hash is as random, as in a pod's name
    name = ("_".join(kept).lower(),) if kept else ()
    return name if len(kept) == len(parts) else (*name, GAP)


def _varies(part: str) -> bool:
    """`8080`, `12ms` and `3fa9c1d` do. `utf8`, `sha256` and `TS2304` are names."""
    if part.isalpha():
        return len(part) >= 7 and not part.strip("abcdef")
    if part[0].isdigit():
        return True
    if len(part) >= 8 and 0.35 < sum(map(str.isupper, part)) / len(part) < 0.8 and part != part.upper():
        return True
    letters, *rest = _DIGITS.split(part)
    if rest == [""]:
        digits = len(part) - len(letters)
        is_hash = len(part) >= 7 and not letters.strip("abcdef")
        return is_hash or digits > (5 if letters.isupper() else 3)
    return len(part) >= 6 and (len(rest) > 1 or not part.strip("0123456789abcdef"))


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


GRAMMAR = _set(
    "a an the of to in on at by for from with without as is are was were be been being it its this that these and or "
    "not no has have had do does did t don doesn didn isn can could will would you your we i my our some any but if "
    "while when after before about into than then there which what so up out where"
)
# A line of only these says that something failed, and nothing of what.
BOILERPLATE = GRAMMAR | _set(
    "error errors err fatal fail fails failed failure failures failing exception exit exited exits code status "
    "non_zero nonzero returned traceback most recent call last command process completed finished npm make build test "
    "tests passed skipped warning warnings found checked source file files collect2 ld compilation terminated stop "
    "aborted aborting occurred during handling above another elifecycle lifecycle script run e unknown something went "
    "wrong problem line suite suites total"
)
# With these it says what kind of thing failed, but not which.
STOCK = BOILERPLATE | _set(
    "such directory permission denied cannot find module named name defined undefined null none nonetype object "
    "attribute read property properties reading function type types mismatched symbol invalid syntax unexpected token "
    "expected received actual got assert assertion true false equal value values argument key index range list exist "
    "exists missing unable resolve import reference timeout timed internal server bad request errno enoent eacces "
    "open load string number assignable callable main strictly err_assertion thread panicked self new throw "
    "start connect connection fetch parse create write execute install compile available valid allowed supported "
    "implemented already yet input response data operation occurred try again please"
)
TROUBLE = _set(
    "error errors fatal fail fails failed failure panic panicked cannot unable not no t denied refused refusing "
    "rejected invalid illegal undefined unresolved unknown unrecognized unsupported unexpected unbound unhandled "
    "uncaught missing timeout timed exceeded exhausted overflow conflict locked deadlock violates mismatch mismatched "
    "incompatible segmentation killed aborted corrupt forbidden unauthorized already too must expected bad broken "
    "unset required "
    "died duplicate multiple enoent eacces eperm eaddrinuse econnrefused econnreset etimedout emfile enospc eresolve"
)
ABSENCE = _set("missing find found such exist named locate undefined")
# How people tell of an error, rather than how a tool words one.
TELLING = _set(
    "fail fails failing dies crashes crashed crash breaks broke throws threw throwing raises raised says saying said "
    "complains complaining reports prints gives gets getting shows stops exits aborts refuses rejects claims errors"
)
FILLER = GRAMMAR | TELLING | _set(
    "error failed exception message missing cannot find found because suddenly sometimes always just still running run "
    "tests test build ci locally like called named"
)  # fmt: skip
