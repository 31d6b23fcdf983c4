"""Recognise credentials by their shape. Talk about a secret, or a placeholder for one, is not a secret.

Patterns are left as text, and `re` compiles one only when its literal sign is in the text. Each repeat is bounded or
ends its pattern, which keeps the time linear.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from navkg.base.errors import SecretError
from navkg.base.escaping import strip_invisible
from navkg.base.hints import Any, TypeVar
from navkg.base.record import Record
from navkg.base.text import decode

T = TypeVar("T")
WITHHELD = "[secret withheld]"
_ALNUM, _URLSAFE, _BASE64, _HEX = "[A-Za-z0-9]", "[A-Za-z0-9_-]", "[A-Za-z0-9+/]", "[0-9a-f]"
# What it is, the prefixes that its issuer gives it, and what follows them.
_TOKENS = (
    ("an AWS access key", "AKIA ASIA ABIA ACCA", r"[0-9A-Z]{16}\b"),
    ("an AWS access key", "A3T", r"[0-9A-Z]{17}\b"),
    ("an AWS Bedrock key", "ABSK", _BASE64 + "{100,}"),
    ("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", _ALNUM + r"\w{29,}"),
    ("a GitHub token", "github_pat_", r"\w{22,}"),
    ("a GitLab token", "glpat- glrt- gldt- glptt- glcbt- glft- glimt- gloas- glsoat-", _URLSAFE + "{20,}"),
    ("a GitLab token", "glagent- GR1348941", _URLSAFE + "{20,}"),
    ("a Slack token", "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", r"\d[\w-]{10,}"),
    ("a Slack token", "hooks.slack.com/", r"(?:services|workflows|triggers)/(?:\w{1,24}/){2,3}\w{16,}"),
    ("a Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", r"\d{15,22}/[\w-]{60,}"),
    ("an API key", "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-", _URLSAFE + "{20,}"),
    ("an API key", "sk- gsk_ xai- pplx- r8_ lin_api_ ntn_ sbp_ nfp_ rubygems_", _ALNUM + "{32,}"),
    ("a Stripe key", "sk_live_ rk_live_", _ALNUM + "{16,}"),
    ("a webhook secret", "whsec_", _BASE64 + "{24,}"),
    ("a Google API key", "AIza", _URLSAFE + "{35}"),
    ("a Google OAuth secret", "GOCSPX-", _URLSAFE + "{24,}"),
    ("a Google OAuth token", "ya29. 1//0", r"[\w.-]{40,}"),
    ("a package registry token", "npm_ hf_", _ALNUM + "{34,}"),
    ("a package registry token", "pypi-AgE", _URLSAFE + "{50,}"),
    ("a package registry token", "dckr_pat_ dckr_oat_", _URLSAFE + "{24,}"),
    ("an Artifactory token", "AKCp cmVmdGtu", _ALNUM + "{50,}"),
    ("a SendGrid key", "SG.", r"[\w-]{22}\.[\w-]{43}"),
    ("a Twilio key", "SK", _HEX + r"{32}\b"),
    ("a Shopify token", "shpat_ shpca_ shppa_ shpss_", "[0-9a-fA-F]{32}"),
    ("a Square token", "sq0atp- sq0csp-", _URLSAFE + "{22,}"),
    ("a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", _HEX + "{64}"),
    ("a Databricks token", "dapi", _HEX + r"{32}\b"),
    ("a Vault token", "hvs. hvb.", _URLSAFE + "{24,}"),
    ("a Doppler token", "dp.pt. dp.st. dp.sa. dp.ct.", r"[\w.-]{40,}"),
    ("a Grafana token", "glsa_ glc_", r"[\w+/]{32,}"),
    ("a Sentry token", "sntrys_ sntryu_", r"[\w+/]{50,}"),
    ("an Atlassian token", "ATATT3", r"[\w=-]{100,}"),
    ("a Postman key", "PMAK-", _HEX + "{24}-" + _HEX + "{34}"),
    ("a Tailscale key", "tskey-", r"[a-z]{3,8}-\w{8,20}-\w{20,}"),
    ("a private key", "AGE-SECRET-KEY-1", "[0-9A-Z]{58}"),
    ("a signed web token", "eyJ", r"(?<![\w-]eyJ)[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,}"),
)  # fmt: skip
_IS = r"""[\\"'`* \t]{0,4}(?:=>|:=|[:=])[\\"'`* \t]{0,8}"""
# What it is, the lower-case words of which one must be in the text, and a pattern whose group is the secret itself.
_SETTINGS = (
    ("a private key", ("private key",), r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
     r"""(?:[\s>"',+#]{1,40}+[\w-]{4,12}: [^\n]{0,80}){0,4}[\s>"',+#]{0,80}+"""
     rf"({_BASE64}{{20,}}|MII{_BASE64}{{0,16}}+(?![.…])|{_BASE64}{{3,19}}(?==*\s{{1,40}}-----END))"),
    # A reader of lines may have parted the key from its first line.
    ("a private key", ("private key",), r"(?m)^(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----)\s{0,4}\Z"),
    ("a private key", ("private-lines",), rf"Private-Lines: \d{{1,3}}\s{{1,40}}({_BASE64}{{20,}})"),
    ("an AWS secret key", ("accesskey", "access_key", "access key", "access-key", "aws_secret"),
     rf"(?i:secret[_ -]?access[_ -]?key|aws_secret_key)\W{{1,8}}({_BASE64}{{40}})"),
    ("an Azure key", ("accountkey=", "accesskey="), rf"(?i:AccountKey|SharedAccessKey)=({_BASE64}{{40,}})"),
    ("an Azure signature", ("sig=",), r"[?&;]sig=([A-Za-z0-9%+/]{40,200}(?:=|%3[Dd]))"),
    ("a Telegram token", (":aa",), r":(?<=\d{8}:)(AA[\w-]{33})(?![\w-])"),
    ("a Discord token", ("discord",), r"(?<![\w-])([MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38})"),
    ("a package registry token", ("_authtoken",), r"_authToken ?= ?([0-9a-fA-F-]{36})"),
    ("an API key", ("t3blbkfj",), rf"T3BlbkFJ({_URLSAFE}{{20,}})"),
    ("a Mailchimp key", ("-us",), rf"\b({_HEX}{{32}})-us\d\d?\b"),
)  # fmt: skip
# Nearly every text has none of these, which one pass over each shows.
_BY_PREFIX = {prefix: (name, rest) for name, prefixes, rest in _TOKENS for prefix in prefixes.split()}
_SIGNS = [sign for _, signs, _ in _SETTINGS for sign in signs]
# Any other sign is part of a match that lies in a long run of the characters that keys are made of, or starts just
# before one. tests/base/test_secret_signs.py proves that of every pattern, from its parse tree.
_SIGNS_ANYWHERE = ("private key", "private-lines", "discord", "password=", "pwd=")
_LONG_RUN, _JUST_BEFORE = b"x" * 16, 32
_IN_A_RUN = bytes(b" x"[chr(byte).isalnum() or byte in b"_+/~%.=?-"] for byte in range(256))  # `?` is all beyond ASCII
_TO_WORDS = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256))
# A prefix's first word or, where it runs on into its token, a space and all of it.
_OPENING_OF = {
    prefix: f" {prefix}".encode() if prefix.isalnum() else prefix.encode().translate(_TO_WORDS).split()[0]
    for prefix in _BY_PREFIX
}
_OPENINGS = frozenset(_OPENING_OF.values())
_WORD_STARTS = [opening for opening in _OPENINGS if opening.startswith(b" ")]
# With no prefix to go by, only a value that looks generated counts.
_NAMES = ("key", "secret", "token", "password", "passwd", "bearer", "basic")
_NAMED = (
    rf"(?i:(?:api|access|secret|private|license|aws)[_-]?key|secret|token|passw(?:or)?d){_IS}([\w+/~-]{{20,}}+)(?![.(])"
    r"|(?:Bearer|Authorization: Basic) ([\w+/~-]{24,})"
)
_URL = (
    r"://(?P<user>[^\s:/\"'`]{0,100}+):(?P<password>[^\s/@]{1,200}+)@(?!sha\d+:)(?P<host>[\w.-]{1,100}|\[[\w:]{2,45}\])"
)
_PARAMETER = r"""[?&;](?:(?<=;) )?(?i:password|pwd)=(?P<password>[^\s&;"'`]{1,200})"""
_VARIABLE = (
    r"\$[({]|^\$[A-Za-z_]+\d?$|^\$[A-Z0-9_]+$|^\$env:|"
    r"""\{[^{}\n]*\}|^[<{\[]|^%(?:\w+%|s|v|\(\w+\)s)$|\*\*\*|\.\.\.|…|^["'`]"""
)
_STAND_IN = (
    r"(?i)(?:your|my|the|some|new|db|app|user|strong|secure|super|top|here|change|me|it|this|pass(?:wor|w)?d?|pwd?|"
    r"secret|token|api|key|redacted|hidden|masked|placeholder|example|sample|dummy|fake|test|dev|local|demo|foo|bar|"
    r"baz|postgres|mysql|redis|root|admin|guest|x-oauth-basic|123(?:456|4)?|[x*._•-])++"
)
_MADE_UP = r"(?i)example|redacted|placeholder|your[_-]|changeme|x{6}|\*{3}"
_LOOPBACK = ("localhost", "127.0.0.1", "0.0.0.0", "[::1]", "host.docker.internal")
# The end of the signature in jwt.io's sample, which most writing on web tokens quotes.
_SAMPLE_SIGNATURE = "POk6yJV_adQssw5c"
# What may be left of a value where its pattern has seen enough: of a word, and of a key that has lost its last line.
_REST_OF_TOKEN = r"(?a)(?:\.?[\w=-])*+"
_REST_OF_VALUE = r"(?a)(?:\.?[\w=+/~%-])*+"
_REST_OF_KEY = rf"""{_BASE64}*+=*+(?:[\s>"',+#]{{1,80}}+(?:{_BASE64}{{20,}}+=*+|{_BASE64}{{1,19}}+=++))*+"""
_END_OF_KEY = r"""[\s\w>"',+#/=-]{0,200}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"""


def find_secrets(text: str) -> list[tuple[str, int, str]]:
    """What each secret is, its line and its text. The text is for comparing, never for showing."""
    # What can't be seen may split a secret, or be all that bounds it. An emoji's selector does neither.
    text = _spaced(re.sub(r"\ufe0f(?<=[^\0-\x7f\w].)", "", text) if "\ufe0f" in text else text)
    found: dict[str, tuple[str, int, str]] = {}
    visible = strip_invisible(text.replace("\r\n", "\n") if "\r" in text else text)
    for reading in (text,) if visible == text else (text, visible):
        line, counted, covered = 1, 0, 0
        for name, match in sorted(_matches(reading), key=lambda one: one[1].end()):
            if match.start() >= covered:
                line += reading.count("\n", counted, match.start())
                counted, covered = match.span()
                found.setdefault(match[0], (name, line, match[0]))
    return list(found.values())


def secrets_in_bytes(data: bytes) -> list[tuple[str, int, str]]:
    """A wide encoding that nothing declares reads as ASCII among NULs, which `find_secrets` sees through."""
    return find_secrets(decode(data).text)


def refuse_secrets(text: str, where: str, *, already_there: str = "") -> None:
    found = find_secrets(text)
    old = {secret for _, _, secret in find_secrets(already_there)} if found else set()
    for name, _, secret in found:
        if secret not in old:
            raise SecretError(
                f"{where} holds what looks like a secret ({name}), so nothing was saved. "
                "Notes are committed: say where the secret is kept instead"
            )


def holds_secret(value: object) -> bool:
    """Whether any text in a record, mapping or sequence does."""
    return bool(find_secrets(_flattened(value)))


def withheld(value: T) -> T:
    """`value` with each secret in its texts masked, and all else as it is."""
    if not holds_secret(value):
        return value
    clean: Any = value
    if isinstance(value, str):
        clean = _masked(value)
    elif isinstance(value, Record):
        clean = value.replace(**{name: withheld(item) for name, item in vars(value).items()})
    elif isinstance(value, Mapping):
        clean = {withheld(key): _withheld_under(key, item) for key, item in value.items()}
    elif isinstance(value, list | tuple):
        are_lines = all(isinstance(item, str) and "\n" not in item for item in value)  # which one key may span
        items = _masked("\n".join(value)).split("\n") if are_lines else map(withheld, value)
        clean = (list if isinstance(value, list) else tuple)(items)
    return clean  # type: ignore[no-any-return]


def restored(new: str, old: str, where: str) -> str:
    """`new` with the secrets of `old` back, where an edit that began from masked text has their masks."""
    if new.count(WITHHELD) <= old.count(WITHHELD) or not find_secrets(old):
        return new
    kept, secrets = _split(old)
    lost = [at for at, secret in enumerate(secrets) if new.count(secret) < old.count(secret)]
    if not lost and secrets:
        return new
    parts, shown = new.split(WITHHELD), WITHHELD.join(kept).split(WITHHELD)
    places = [sum(part.count(WITHHELD) + 1 for part in kept[: at + 1]) - 1 for at in range(len(kept))]
    found: dict[int, int] = {}
    lines = {at: _line_around(shown, places[at]) for at in lost}
    for at, line in lines.items():
        same = (gap for gap in range(len(parts) - 1) if gap not in found and _line_around(parts, gap) == line)
        if (gap := next(same, None)) is not None:
            found[gap] = at
    gaps = [gap for gap in range(len(parts) - 1) if gap not in found]
    left = [at for at in lost if at not in found.values()]
    has_twin = any(
        lines[at] == lines[other] and secrets[at] != secrets[other] for at in left for other in found.values()
    )
    if len(gaps) == len(left) == 1 and WITHHELD not in old and not has_twin:
        found[gaps[0]] = left[0]
    elif has_twin or not secrets or (left and len(gaps) > old.count(WITHHELD)):
        raise SecretError(
            f"{WITHHELD} stands for text in {where}, and it isn't clear which, so nothing was saved. "
            "Leave the lines that have it as they are, or edit the file itself"
        )
    fills = [secrets[found[gap]] if gap in found else WITHHELD for gap in range(len(parts) - 1)]
    return "".join(part + fill for part, fill in zip(parts, [*fills, ""], strict=True))


def _line_around(parts: list[str], gap: int) -> tuple[str, str]:
    before, after = WITHHELD.join(parts[: gap + 1]), WITHHELD.join(parts[gap + 1 :])
    return before.rpartition("\n")[2].strip(), after.partition("\n")[0].strip()


def _withheld_under(key: object, item: object) -> object:
    """The key may be what shows its value to be a secret."""
    if not isinstance(item, str):
        return withheld(item)
    label, text = f"{key}: ", withheld(f"{key}: {item}")
    return text.removeprefix(label) if text.startswith(label) else withheld(item)


def _masked(text: str) -> str:
    text = WITHHELD.join(_split(text)[0])
    if find_secrets(text):  # one that invisible characters split
        text = WITHHELD.join(_split(strip_invisible(text.replace("\r\n", "\n")))[0])
    return WITHHELD if find_secrets(text) else text


def _split(text: str) -> tuple[list[str], list[str]]:
    """The texts around the secrets, and the secrets."""
    bounds = [0]
    for name, match in sorted(_matches(_spaced(text)), key=lambda one: one[1].start()):
        if match.end() <= bounds[-1]:
            continue
        start, end = _extent(name, match)
        if start <= bounds[-1] and len(bounds) > 1:
            bounds[-1] = max(end, bounds[-1])
        else:
            bounds += [start, end]
    pieces = [text[start:end] for start, end in pairwise([*bounds, len(text)])]
    return pieces[::2], pieces[1::2]


def _extent(name: str, match: re.Match[str]) -> tuple[int, int]:
    """Of the secret itself: all of a token or a key, but neither its name nor the address that it is in."""

    def past(pattern: str, at: int) -> int:
        return found.end() if (found := re.compile(pattern).match(match.string, at)) else at

    if "password" in match.re.groupindex:
        return match.span("password")
    if match[0].startswith(("-----BEGIN", "Private-Lines")):
        return match.start(), past(_END_OF_KEY, past(_REST_OF_KEY, match.end()))
    if match[0].startswith("T3BlbkFJ"):  # the middle of its key
        before = match.string[max(0, match.start() - 200) : match.start()]
        return match.start() - len(re.split(r"[^\w-]", before)[-1]), match.end()
    if any(name == kind and match[0].startswith(tuple(prefixes.split())) for kind, prefixes, _ in _TOKENS):
        return match.start(), past(_REST_OF_TOKEN, match.end())
    return match.start(match.lastindex or 0), past(_REST_OF_VALUE, match.end())


def _spaced(text: str) -> str:
    """In JSON and code, a line break is written out. Every character keeps its place."""
    return text.replace("\\n", "  ").replace("\\r", "  ").replace("\\t", "  ") if "\\" in text else text


def _flattened(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Record):
        return _flattened(vars(value))
    if isinstance(value, Mapping):
        return "\n".join(f"{key}: {_flattened(item)}" for key, item in value.items())
    return "\n".join(map(_flattened, value)) if isinstance(value, list | tuple) else ""


def _worth_searching(text: str) -> tuple[str, str]:
    """The little of `text` that can hold a token, and in lower case the little that can hold a sign or a name."""
    plain = text.encode("ascii", "replace")
    find, runs, near, end = (plain.translate(_IN_A_RUN) + b" ").find, set(), [], 0
    while (start := find(_LONG_RUN, end)) >= 0:
        before, end = max(end, start - _JUST_BEFORE), find(b" ", start)
        runs.add(plain[start:end])
        near.append(text[before:end])
    near += filter(plain.lower().decode().__contains__, _SIGNS_ANYWHERE)
    return b" ".join(runs).decode(), "".join(near).lower()


def _prefixes_in(runs: str) -> list[str]:
    """A token never starts within a word, so one look at the words rules out most prefixes."""
    spaced = b" " + runs.encode().translate(_TO_WORDS)
    found = {*_OPENINGS.intersection(spaced.split()), *filter(spaced.__contains__, _WORD_STARTS)}
    return [prefix for prefix, opening in _OPENING_OF.items() if opening in found and prefix in runs] if found else []


def _matches(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    runs, lower = _worth_searching(text)
    for prefix in _prefixes_in(runs) if runs else ():
        (name, rest), literal = _BY_PREFIX[prefix], re.escape(prefix)
        # The literal comes before the look back, so that `re` searches for it quickly.
        for match in re.finditer(f"{literal}(?<!{_ALNUM}{literal})({rest})", text, re.ASCII):
            if not _is_made_up(match[1]):
                yield name, match
    for name, signs, pattern in _SETTINGS if any(map(lower.__contains__, _SIGNS)) else ():
        if any(sign in lower for sign in signs):
            yield from ((name, match) for match in re.finditer(pattern, text) if not _is_made_up(match[1]))
    if "@" in text and "://" in text:
        yield from (("a password in a URL", match) for match in re.finditer(_URL, text) if _is_real_login(match))
    if "password=" in lower or "pwd=" in lower:
        for match in re.finditer(_PARAMETER, text):
            if not (_is_stand_in(match["password"]) or re.fullmatch(r"[a-z_.()]+,?|None\W*", match["password"])):
                yield "a password in a connection string", match
    if any(sign in lower and re.search(sign + r"\W{1,14}[\w+/~-]{20}", lower) for sign in _NAMES):
        yield from (("a key or password", m) for m in re.finditer(_NAMED, text) if _is_generated(m[1] or m[2]))


def _is_made_up(value: str) -> bool:
    """A documented example, a row of one character, or words in place of the key."""
    return bool(
        re.search(_MADE_UP, value)
        or value.endswith(_SAMPLE_SIGNATURE)
        or re.fullmatch(r"(?:[A-Z]?[0-9]?0+[/-]?)++|(?:[a-z]{1,14}\d{0,2}[_-]){2,}+[a-z]{1,14}", value)
    )


def _is_stand_in(password: str) -> bool:
    return bool(
        re.search(_VARIABLE, password)
        or re.fullmatch(_STAND_IN, password)
        or re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", password)
    )


def _is_real_login(match: re.Match[str]) -> bool:
    user, password, host = match["user"], match["password"], match["host"].lower()
    if password == user or _is_stand_in(password) or "${" in user:
        return False
    if host in _LOOPBACK:
        return not re.fullmatch(r"[A-Za-z][a-z_-]*\d{0,4}", password)
    # A name with no dot is a service beside this one, as in a compose file.
    return "." in host or not re.fullmatch(r"[a-z]{1,12}(?:[_-][a-z]{1,12})*", password)


def _is_generated(value: str) -> bool:
    """Random text keeps changing between digits, capitals and small letters, as names and words don't."""
    if _is_made_up(value) or re.search(r"(?i)test|abcdef|123456", value) or value.startswith("eyJ"):
        return False
    if re.fullmatch(_HEX + "{32,}", value):
        return len(set(value)) > 8
    runs = re.findall(r"[A-Z]+|[a-z]+|\d+", value)
    mixed = all(re.search(kind, value) for kind in ("[A-Z]", "[a-z]", r"\d"))
    return mixed and len(runs) > 0.45 * len(value)
