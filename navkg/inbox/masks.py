"""Keep of a command only what is known to be harmless. Any value may be a password, so no list of shapes would do."""

import os
import re
from contextlib import suppress
from functools import lru_cache

from navkg.base.paths import is_inside
from navkg.base.text import decode, one_line, shortened, storable
from navkg.inbox.redact import WITHHELD, redacted
from navkg.shell.commands import is_powershell
from navkg.shell.programs import WITH_LONG_OPTIONS
from navkg.shell.purpose import WITH_VERBS
from navkg.shell.tokens import Token, Word, expanded, tokens
from navkg.shell.wrappers import is_assignment, layers, program_name, script_of

MASK = "…"  # which a symptom takes for a gap
_COMMON = (
    "add all api apply auth branch build bundle cache check checkout ci clean clone commit compile compose config "
    "container cp create db delete deploy describe destroy dev diff dlx doctor down download e2e exec fetch fix fmt "
    "format generate get head help image info init install integration issue lint list lock log login logs ls main "
    "makemigrations master merge migrate mod new origin package ping pip plan pod pods pr ps publish pull push rebase "
    "release remove repo reset restart restore rm rollback run runserver seed serve server set setup shell show start "
    "stash status stop sync test tests tidy tool typecheck uninstall unit up update upgrade validate venv verify "
    "version vet view watch workspace x true false on off production development staging localhost 127.0.0.1 "
    "[ ] [[ ]] {} + = - -- . .. ./... /dev/null"
)
_VERBS = frozenset(_COMMON.split())
_KEYWORDS = ("if", "then", "else", "elif", "fi", "while", "until", "do", "done", "!", "{", "}")
_RUNNERS = (*WITH_VERBS, "uv", "poetry", "rake", "rails", "task", "gradlew", "composer", "terraform", "helm", "brew")
_MANIFESTS = (
    "Makefile", "justfile", "package.json", "Taskfile.yml", "mise.toml", "compose.yaml", "compose.yml",
    "docker-compose.yml", "docker-compose.yaml",
)  # fmt: skip
_SECRET_NAME = r"(?i:pass|pw|secret|token|key|auth|cred|pin\b)|^-[A-Za-z]?[pPawk]$"
_PROGRAM = r"[a-z][a-z0-9_.+-]{0,40}|[A-Z][a-z]+-[A-Z][A-Za-z]+|\$(?:env:\w+|[A-Z_]+)|[\[.:]"
_MOST_NESTING = 3
_LINE_CHARACTERS = 300
_READ_CHARACTERS = 5_000
_COMMAND_CHARACTERS = 100_000


class Masked:
    """`text` is the command with each other value masked. Masking that again changes nothing."""

    def __init__(self, root: str, line: str, folder: str = "") -> None:
        self._root, self._folders = root, [os.path.join(root, folder)]
        self._values: set[str] = set()
        self.text = self._script(line, 0)

    def without_echoes(self, output: str) -> str:
        """`output` with the masked values masked in it too."""
        from navkg.failures.words import STOCK, TROUBLE

        for value in sorted(self._values, key=len, reverse=True):
            if len(value) > 2 and value in output and value.lower() not in STOCK and value.lower() not in TROUBLE:
                is_word = len(value) < 8 and (value.isalpha() or value.isdigit())
                pattern = rf"(?<![^\W_]){value}(?![^\W_])"
                output = re.sub(pattern, MASK, output) if is_word else output.replace(value, MASK)
        return output

    def _script(self, line: str, depth: int) -> str:
        powershell = is_powershell(line)
        found = tokens(line, powershell=powershell)
        words = [_word(token, powershell) for token in found]
        kept, stage = [token.text for token in found], list[int]()
        for at, token in enumerate([*found, Token(text="", is_operator=True)]):
            for script in token.scripts if depth < _MOST_NESTING else ():
                self._script(script, depth + 1)  # for its values
            if token.is_operator and not token.is_redirection:
                for place, text in zip(stage, self._stage([words[each] for each in stage], depth), strict=True):
                    kept[place] = text
                stage = []
            elif at and found[at - 1].is_redirection and not token.is_operator:
                is_text = "<<" in found[at - 1].text
                kept[at] = self._mask(token.heredoc or words[at]) if is_text else self._value(words[at], "")
                if found[at - 1].text in ("<<", "<<-") and token.heredoc is None:  # its text has lost its line breaks
                    self._mask(" ".join(words[at:]))
                    return self._script(" ".join(each.text for each in found[: at - 1]), depth) + f" << {MASK}"
            elif not token.is_operator:
                stage.append(at)
        text = re.sub(r"(?: ;| \n)+", ";", " ".join(kept).strip()).replace(">& ", ">&").rstrip(";")
        return re.sub(rf"(?<!\S){MASK}(?: {MASK})+", MASK, re.sub(r"(&&|\|);", r"\1", text))

    def _stage(self, words: list[Word], depth: int) -> list[str]:
        first = next((at for at, word in enumerate(words) if word not in _KEYWORDS), len(words))
        forms = layers(words[first:])
        programs = {id(form[0]) for form in forms if form}
        script = script_of(forms[-1], None) if depth < _MOST_NESTING else None
        kept: list[str] = [*words[:first]]
        program, operands = "", 0
        for at, word in enumerate(words[first:], first):
            before = words[at - 1] if at > first else ""
            if is_assignment(word) and not _names_a_secret(before):
                kept.append(self._setting(word))
            elif id(word) in programs:
                program, operands = program_name(word), 0
                kept.append(self._program(word))
            elif word is script:
                kept.append(f"'{self._script(word, depth + 1)}'")
            elif word.startswith("-") and word not in _VERBS and (not word.quoted or "=" in word or word[1:2] == "p"):
                kept.append(self._option(word, program, before))
            else:
                is_verb = program in _RUNNERS and not operands and not before.startswith("-")
                kept.append(word if is_verb and re.fullmatch(r"[a-z][a-z:_-]*", word) else self._value(word, before))
                operands += word != "run"
                if program in ("cd", "pushd"):
                    self._folders.append(os.path.join(self._folders[-1], word))
        return kept

    def _program(self, word: Word) -> str:
        if "/" in word or "\\" in word:
            is_plain = re.fullmatch(r"\.{0,2}[/\\]?[a-z_.][\w./\\-]*", word) and not os.path.isabs(word)
            return self._path(word) or (word if is_plain else self._program(Word(program_name(word))))
        return word if re.fullmatch(_PROGRAM, word) else self._mask(word)

    def _setting(self, word: str) -> str:
        name, _, value = word.partition("=")
        if not value.strip("="):  # which may be the end of base64
            return word if name.isupper() and not value else self._mask(word)
        return f"{name}={self._value(value, name)}"

    def _option(self, word: str, program: str, before: str) -> str:
        if re.search(r"(?i)pass(?:word)?$|secret$|token$", before) and not re.fullmatch(r"--[a-z-]+|-\w", word):
            return self._mask(word)
        name = word.partition("=")[0]
        is_long = program in WITH_LONG_OPTIONS or re.fullmatch(r"[A-Z][a-z]+-[A-Z]\w+", program)
        if re.fullmatch(r"--[a-z][A-Za-z0-9.-]*|-\w|-\d{1,3}|-(?![pPaw]..)[A-Za-z]{2,4}|-D[a-z][\w.]+", name) or (
            is_long and name[1:].replace("-", "").isalpha()
        ):
            return self._setting(word) if "=" in word else word
        return word[:2] + self._value(word[2:], word[:2]) if word[1:2].isalpha() else self._mask(word)

    def _value(self, value: str, name: str) -> str:
        """`name` is its option or variable, or else the word before it."""
        if re.fullmatch(r"\$\{?[A-Z_]+\}?|\$\(\)", value):
            return value
        if _names_a_secret(name):
            return ("/" in value and self._path(value)) or self._mask(value)
        if value in _VERBS or re.fullmatch(r"\d{1,3}[smh]?", value):
            return value
        return self._path(value) or (value if value in _project_names(self._root) else self._mask(value))

    def _path(self, value: str) -> str:
        """From the project's root if it was absolute, and "" unless it is there. A test's name may follow it."""
        path, colons, test = value.partition("::")
        if not path or not path.isprintable() or not re.fullmatch(r"[\w:]*", test):
            return ""
        for folder in (self._folders[-1], self._root):
            full = os.path.normpath(os.path.join(folder, path.replace("\\", "/").removesuffix("...")))
            if ".." not in path.strip("./") and os.path.exists(full) and is_inside(self._root, full):
                shown = (os.path.relpath(full, self._root) if os.path.isabs(path) else path) + colons + test
                return f"'{shown}'" if " " in shown else shown
        return ""

    def _mask(self, value: str) -> str:
        """Of a text with spaces, the plain words are not remembered: an error may well use them by itself."""
        parts = re.split(r"""[\s"'`:=@%,;&?\\(){}\[\]<>]+""", value)
        is_text = " " in value.strip() and value[:1] not in "{["
        self._values |= {value.strip(), *(part for part in parts if not (is_text and part.isalpha()))}
        self._values |= set(re.findall(r"""["']([^"'\s]{3,200})["']""", value))
        self._values -= {MASK, WITHHELD, "withheld", "http", "https", *_VERBS}
        return MASK


def masked_line(root: str, line: str) -> Masked:
    """Of a line as a host gave it, which may be huge or hold stray bytes."""
    return Masked(root, storable(line[:_COMMAND_CHARACTERS]))


def kept_line(text: str) -> str:
    """Redacted before it is cut, or half a secret would pass."""
    return shortened(one_line(redacted(storable(text[:_READ_CHARACTERS]))), _LINE_CHARACTERS)


def _names_a_secret(name: str) -> bool:
    """A word that had its own value, or is a path, says nothing of the next."""
    return "=" not in name and "/" not in name and bool(re.search(_SECRET_NAME, name))


def _word(token: Token, powershell: bool) -> Word:
    words = expanded(token.text, {}, powershell=powershell)
    return words[0] if len(words) == 1 else Word(token.text)


@lru_cache(maxsize=4)
def _project_names(root: str) -> set[str]:
    """The targets, scripts and services that the project's own files define."""
    names: set[str] = set()
    for manifest in _MANIFESTS:
        with suppress(OSError), open(os.path.join(root, manifest), "rb") as file:
            text = decode(file.read(200_000)).text
            names.update(re.findall(r"""(?m)^(?:[ \t]{0,8}|\[tasks\.)"?([a-z][\w:.-]{0,60})"?[:\]]""", text))
    return names
