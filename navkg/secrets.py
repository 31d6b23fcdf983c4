"""Recognise credentials by their shape. Talk about a secret, or a placeholder for one, is not a secret."""

import re

from navkg.errors import SecretError

_SHAPES = {
    "a private key": r"-----BEGIN (?:[A-Z0-9]+ )*PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d",
    "an AWS access key": r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "an AWS secret key": r"(?i:aws_secret_access_key)\W{1,5}[A-Za-z0-9/+]{40}",
    "a GitHub token": r"\bgh[pousr]_[A-Za-z0-9]{30,}|\bgithub_pat_\w{22,}",
    "a GitLab token": r"\bglpat-[\w-]{20,}",
    "a Slack token": r"\bxox[abeprs]-\d[\w-]{10,}|hooks\.slack\.com/services/T\w+/B\w+/\w{16,}",
    "an API key": r"(?<![\w-])sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{32,})",
    "a Stripe key": r"\b[sr]k_live_[A-Za-z0-9]{16,}",
    "a Google API key": r"\bAIza[\w-]{35}",
    "a package registry token": r"\bnpm_[A-Za-z0-9]{36}|\bpypi-AgE[\w-]{50,}|\bhf_[A-Za-z]{34}\b",
    "a SendGrid key": r"\bSG\.[\w-]{22}\.[\w-]{43}",
    "a signed web token": r"(?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,}",
    "a password in a URL": r"://[^\s:/@]{0,100}:(?P<password>[^\s/@]{1,200})@[\w\[]",
}
# Patterns are left as text: `re` compiles them on first use, which a read never reaches.
_SECRET = "|".join(f"(?P<shape{number}>{shape})" for number, shape in enumerate(_SHAPES.values()))
# Every shape has one of these, and looking for them is several times quicker.
_SUSPECT = r"(?a)\W[\w-]{16}"
_SIGNS = ("://", "PRIVATE KEY")
_PLACEHOLDER = r"(?i)\$\{?\w+\}?|[<{\[%].*[>}\]%s]|\*+|x+|\.+|…|(?:your[-_]?)?(?:password|passwd|pass|pwd)"


def find_secrets(text: str) -> list[tuple[str, int, str]]:
    """What each secret is, its line and its text. The text is for comparing, never for showing."""
    if not (any(sign in text for sign in _SIGNS) or re.search(_SUSPECT, f" {text}")):
        return []
    found = []
    for match in re.finditer(_SECRET, text):
        if not (match["password"] and re.fullmatch(_PLACEHOLDER, match["password"])):
            name = list(_SHAPES)[int(str(match.lastgroup).removeprefix("shape"))]
            found.append((name, text.count("\n", 0, match.start()) + 1, match[0]))
            if len(found) == 100:
                break
    return found


def refuse_secrets(text: str, where: str, *, already_there: str = "") -> None:
    for name, _, secret in find_secrets(text):
        if secret not in already_there:
            raise SecretError(
                f"{where} holds what looks like a secret ({name}), so nothing was saved. "
                "Notes are committed: say where the secret is kept instead"
            )
