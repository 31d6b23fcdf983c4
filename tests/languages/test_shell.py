import pytest

from navkg.render import code as render
from navkg.symbols.read import file_fingerprint, symbols

SCRIPT = b"""#!/usr/bin/env bash
export LIMIT=3
LANG=C sort
for name do
  LAST=$(case $name in a) echo "}" ;; esac)
done
# Says it aloud.
log::info() {
  local text="$1"
  cat <<-EOF
\t}
\tfake() {
\tEOF
  [[ $text =~ (a|b) && ${1:?} < c ]] && rc=$? || rc=$?; return
}
function clean-up { rm -f "${files[@]}"; }
"""


def test_a_script_defines_functions_and_global_variables():
    assert [(each.kind, each.name, each.line, each.end_line) for each in symbols("bin/deploy", SCRIPT)] == [
        ("variable", "LIMIT", 2, 2),
        ("variable", "LAST", 5, 5),
        ("function", "log.info", 8, 15),
        ("function", "clean-up", 16, 16),
    ]
    assert symbols("bin/deploy", SCRIPT.replace(b"bash", b"perl")) == []


def prints(body):
    source = f"f() {{\n{body}\n}}\n".encode()
    (symbol,) = symbols("a.sh", source)
    return symbol.fingerprint, file_fingerprint("a.sh", source)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if a; then b; c; fi", "if a\nthen\n\tb # why\n\n\tc\nfi"),
        ('x="`ls \\`pwd\\``"', 'x="$(ls $(pwd))"'),
        ("a &&\n b | c > out", "a \\\n && b \\\n | c >out"),
        ("case $1 in (a|b) c;; *) d; esac", "case $1 in\na | b)\n c\n ;;\n*) d ;;\nesac"),
        ("a[i+1]=$[b*2]; ((n+=1)); c=( d e )", "a[i + 1]=$((b * 2))\n((n += 1))\nc=(\n d\n e\n)"),
        ("cat <<-EOF\na $(b|c)\nEOF", "cat <<- EOF\n\t\ta $(b | c)\n\tEOF"),
        ("echo >&2 a b", "echo a \\\n b >&2"),
    ],
)
def test_formatting_leaves_a_fingerprint(before, after):
    assert prints(before) == prints(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('echo "a b"', 'echo "a  b"'),
        ('echo "$a"', "echo $a"),
        ("echo '$a'", 'echo "$a"'),
        ('echo "a""b"', 'echo "a" "b"'),
        ("A=1 run", "A=1; run"),
        ("a\nb", "a b"),
        ("a &\nb", "a\nb"),
        ("run 2>log", "run 2 >log"),
        ("echo ${#a} b#c", "echo ${#a} b#d"),
        ("cat <<EOF\n# a\nEOF", "cat <<EOF\n# b\nEOF"),
        ("echo ${a%/}", "echo ${a%}"),
    ],
)
def test_a_real_change_shows(before, after):
    assert all(old != new for old, new in zip(prints(before), prints(after), strict=True))


def test_a_function_is_found_and_its_users_are_guessed(repo, kb):
    repo.write("lib/log.sh", SCRIPT.decode())
    repo.write("bin/deploy", "#!/bin/sh\n. lib/log.sh\nlog::info done\n")
    repo.write("bin/other", "#!/bin/sh\necho info\n")
    assert kb.code.search("aloud")[0].id == "lib/log.sh::log.info"
    result = kb.code.impact("log::info")
    assert [(each.path, each.line, each.guess) for each in result.dependents] == [("bin/deploy", 3, True)]
    assert "navkg reads only definitions in Shell" in render.impact(result)
