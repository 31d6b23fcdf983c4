"""Take credentials out of text that nobody chose to save. A false alarm costs little here, so this is the stricter."""

import re

from navkg.base.secrets import find_secrets

WITHHELD = "[withheld]"
_NAMES = ("passw", "pwd", "secret", "token", "key", "credential", "authorization", "bearer", "cookie")
_VALUE = r"""("[^"\n]{1,500}+"|'[^'\n]{1,500}+'|[^\s"']++)"""
_NAME = r"(?:passw(?:or)?d|passphrase|pwd|secret|token|(?:api|access|private|secret)[_-]?key|credentials?)"
_NAMED_VALUES = (
    rf"(?i)({_NAME}=){_VALUE}",
    rf"(?i)(--(?:[a-z]{{1,12}}-){{0,2}}{_NAME} +)(?!-){_VALUE}",
    rf"(?i)((?:authorization|cookie|x-api-key): *(?:(?:bearer|basic|token) +)?){_VALUE}",
    # In a sentence, only what is no plain word: "the password is required" keeps its end.
    rf"(?i)((?:{_NAME}|api key)(?: is|:)? +)(?=[^\s\d]{{0,40}}\d)(?=\S{{6}}){_VALUE}",
)
_LOGINS = (r"(\b(?:mysql\w{0,5}|mariadb) [^\n|;&]{0,200}?(?<= )-p)\S+", r"( (?:-u|--user) +[^\s:]{1,80}:)\S+")


def redacted(text: str) -> str:
    """A line that holds a known kind of secret goes whole, since where one ends is not always known."""
    if "PRIVATE KEY" in text:
        text = re.sub(r"(?s)-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*", WITHHELD, text)
    if find_secrets(text):
        text = "\n".join(WITHHELD if find_secrets(line) else line for line in text.split("\n"))
        if find_secrets(text):  # it spans lines
            return WITHHELD
    lower = text.lower()
    patterns = _NAMED_VALUES if any(name in lower for name in _NAMES) else ()
    logins = _LOGINS if any(sign in lower for sign in ("mysql", "mariadb", " -u ", " --user ")) else ()
    for pattern in (*patterns, *logins):
        text = re.sub(pattern, rf"\1{WITHHELD}", text)
    return text
