import random

import pytest

from navkg.shell.commands import simple_commands
from navkg.shell.purpose import is_look, program


def run(line):
    return [" ".join(command.words) for command in simple_commands(line)]


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("a 1 && b || c; d | e & f\ng", ["a 1", "b", "c", "d", "e", "f", "g"]),
        ("a \\\n  -x 2>&1 >out # b; c", ["a -x"]),
        ("echo 'a; b' \"c && d\" e\\;f x#y", ["echo a; b c && d e;f x#y"]),
        ("CI=1 sudo -u bob env -u X Y=2 timeout -k 1 5 nice -n 3 make all", ["make all"]),
        ("uv run --with x python3 -u -m pytest -q", ["pytest -q"]),
        ("pnpm --filter web exec jest; npx -y tsc; mise exec go@1 -- go vet", ["jest", "tsc", "go vet"]),
        ("ls | xargs -n 1 -I {} rm {}; find . -exec rm -f {} \\;", ["ls", "rm {}", "rm -f {}"]),
        ("command -v git", ["command -v git"]),
        ("bash -lc 'a; sh -c \"b 1\"'; eval c 2", ["a", "b 1", "c 2"]),
        ("bash <<'E'\na 1\nE", ["a 1"]),
        ('G="git push"; F=-f; $G "$F" ${R:-origin} $OTHER', ["git push -f origin $OTHER"]),
        ('echo "$(a "x y")" `b` <(c)', ["a x y", "b", "c", "echo $() $() $()"]),
        ("echo '$(a)' '`b`'", ["echo $(a) `b`"]),
        ("X=$(a); (b); { c; }", ["a", "b", "c"]),
        ("for f in 1 2; do a $f; done; while b; do c; done", ["a 1", "a 2", "b", "c"]),
        ("for ((i=0; i<2; i++)); do a; done", ["a"]),
        ("if ! a; then b; elif [[ x && y ]]; then c; else d; fi", ["a", "b", "c", "d"]),
        ("case $1 in x|y) a;; *) b; esac; c", ["a", "b", "c"]),
        ("f() { a; }; function g { b; }; xs=(c d)", ["a", "b"]),
        ("cat <<'E' > f | b\nrm -rf $(x)\nE\nc", ["cat", "b", "c"]),
        ("cat <<E\nrm it's $(a)\nE", ["a", "cat"]),
        ("cat <<E; b\nrm x\nE", ["cat", "b"]),
        ("cat <<A >a\nrm x\nA\ncat <<-B\n\trm y\n\tB\nc", ["cat", "cat", "c"]),
        ("git commit -m \"$(cat <<'E'\nDon't (ever) rm\nE\n)\" && b", ["cat", "git commit -m $()", "b"]),
        ("a\r\nb 'never closed; c", ["a", "b never closed; c"]),
        ("$env:CI = '1'; Get-Content src\\a.py | select -First 3", ["Get-Content src\\a.py", "select -First 3"]),
        ("pwsh -Command \"if (Test-Path a) { & 'b c' d }\"", ["Test-Path a", "b c d"]),
    ],
)
def test_what_would_run(line, commands):
    assert run(line) == commands


@pytest.mark.parametrize(
    ("line", "hidden"),
    [
        ("a", ""), ("a && b", ""), ("a;\n", ""), ("a 2>&1 | b", "a"), ("a && b 2>&1 | c", "b"), ("a || true", "a"),
        ("a && b; c", "ab"), ("(a && b) | c", "ab"), ("a &", "a"), ("a || exit 1", ""), ("bash -c 'a' | b", "a"),
        ("set -eo pipefail; a | b; c", ""), ("b $(a)", "a"),
    ],
)  # fmt: skip
def test_whose_exit_code_is_hidden(line, hidden):
    assert "".join(each.program for each in simple_commands(line) if each.hidden and each.program != "set") == hidden


def test_the_folder_follows_cd():
    commands = simple_commands("a; cd x && a; (cd y; a); a; pushd /z; a; popd; a; bash -c 'cd ..; a'; a")
    assert [each.folder for each in commands if each.program == "a"] == ["", "x", "x/y", "x", "/z", "x", ".", "x"]


def test_a_command_keeps_its_quotes_wrappers_redirections_and_input():
    (command,) = simple_commands("sudo /bin/tee -a 'my file' >>log 2>&1 <<'E'\nline $one\nE")
    assert (command.program, [word.quoted for word in command.words]) == ("tee", [False, False, True])
    assert command.wrappers == (("sudo", "/bin/tee", "-a", "my file"),)
    assert (command.redirections, command.stdin) == (((">>", "log"), ("2>&", "1")), "line $one\n")


def test_what_a_line_is_for():
    assert program("cd x && uv run python -m pytest -q 2>&1 | tail") == "pytest"
    assert program("git -C x push") == "git push" and program("npm run test:unit") == "npm test:unit"
    assert is_look("git --no-pager log | head; cat $(which a)") and not is_look("cat a.sql | psql")


def test_no_text_is_an_error_or_endless():
    pieces = "a for in do done case esac if fi ( ) { } [[ ; ;; | && ' \" ` $( $x x= <<E E > \\ # eval bash -c cd Get-X"
    chance = random.Random(1)
    for _ in range(1500):
        line = " ".join(chance.choices([*pieces.split(), "\n"], k=chance.randint(1, 14)))
        assert all(command.words or command.redirections for command in simple_commands(line)), line
    assert run("for a in 1 2 3 4 5 6 7 8; do " * 12 + "done; " * 12 + "last")[-1] == "last"
    assert run("first; " + "(" * 5000)[0] == "first"
