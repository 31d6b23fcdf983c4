"""The words that errors are made of, as `words` spells them."""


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
