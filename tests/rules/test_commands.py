import pytest

from navkg.hook import guard_list
from navkg.project import Project
from navkg.rules.commands import matches, spelled_out

FORCE = "git push --force"
MATCHING = [
    *((FORCE, line) for line in (
        FORCE, "git push origin main --force", "git  push --force origin", "/usr/bin/git push --force",
        "git -C x push --force", "git -c a=b --no-pager push --force", "make && git push --force 2>&1 | tail",
        "sudo -u me timeout 5 env A=1 git push --force", "bash -lc 'cd x; git push --force'",
        'echo "$(git push --force)"', "for r in a b; do git push $r --force; done", "F=--force; git push $F",
        "git push \\\n  --force", 'git push "--force"', "bash <<EOF\ngit push --force\nEOF", "git.exe push --force",
        "ls | xargs -n1 git push --force", "\\git push --force", "git push --for\\\nce",
    )),
    (FORCE, r"& C:\Git\bin\git.exe push --force; Get-Date"),
    (FORCE, "echo `git push --force`"),
    ("git push * --force", FORCE),
    ("git push * --force", "git push origin main --force"),
    ("git push*--force", "git push origin --force"),
    ("git push --force*", "git push --force-with-lease=main"),
    ("git push -f", "git push -uf origin"),
    ("rm -rf *", 'rm -rf "my files"'),
    ("rm -rf *", "rm -f -r build"),
    ("rm -rf build", "rm -frv dist docs build"),
    (r"rm -rf \*", "rm -rf *"),
    ("rm -rf ~", "rm -rf ~"),
    ("rm -rf $HOME", 'rm -rf "$HOME"'),
    ("kubectl delete -n prod", "kubectl -n prod delete pod web"),
    ("helm --namespace", "helm --namespace=prod list"),
    ("./deploy.sh", "bash scripts/deploy.sh prod"),
    ("sudo *", "make && sudo make install"),
    ("HUSKY=0 git commit", "HUSKY=0 git commit -m x"),
    ("* --no-verify", "git commit -m 'Some work' --no-verify"),
    ("pip install", "python3 -m pip install x"),
    ("cat *.env", "cat README.md .env"),
    ("Remove-Item -Recurse", "remove-item x -recurse"),
    ("pytest a[1]?", "pytest 'a[1]?'"),
]  # fmt: skip
OTHERS = [
    *((FORCE, line) for line in (
        "git push", "git push --force-with-lease", "git push; rm --force x", "echo git push --force",
        "git commit -m 'git push --force'", 'grep "git push --force" docs', "ls # git push --force",
        "cat > notes <<EOF\ngit push --force\nEOF", "echo '$(git push --force)'", "legit push --force",
        "git push -o 'not --force'", "",
    )),
    ("git push", "git stash push"),
    ("git push", "git --no-pager stash push"),
    ("npm install", "npm run install"),
    ("git commit --no-verify", 'git commit -m "--no-verify"'),
    ("git * --force", "git commit -m 'use --force here'"),
    ("*push --force*", "bash -c \"echo 'git push --force now'\""),
    ("rm -rf *", "rm -r build"),
    ("rm -rf /", "rm -rf /tmp/build"),
    (r"rm -rf \*", "rm -rf build"),
    ("git branch -D", "git branch -d old"),
    ("go test -c", "go test -race"),
    ("python", "python3 x.py"),
]  # fmt: skip


@pytest.mark.parametrize(("pattern", "line"), MATCHING)
def test_a_pattern_matches_its_command_in_any_form_and_the_list_offers_it(pattern, line, tmp_path):
    assert matches(pattern, line)
    guard_list.save(project := Project(str(tmp_path)), {pattern: spelled_out(pattern)}, [], 0)
    assert guard_list.candidates(project, line) == [pattern]
    assert guard_list.candidates(project, "terraform fmt") == []


@pytest.mark.parametrize(("pattern", "line"), OTHERS)
def test_a_pattern_matches_no_text_and_no_other_command(pattern, line):
    assert not matches(pattern, line)
