"""Which files hold a word. git finds that far sooner than reading them would."""

from navkg.git.run import fields, git


def files_with(root: str, word: str, commit: str | None = None, timeout: float | None = None) -> list[str]:
    """The text files of a commit, or else those on disk that git doesn't ignore."""
    options = ("-l", "-z", "-I", "-F", "--no-color", "--no-full-name", "--no-textconv", "--no-recurse-submodules")
    found = git(root, "grep", *options, "-e", word, commit or "--untracked", "--", ok=(0, 1), timeout=timeout)
    return [path.removeprefix(f"{commit}:") if commit else path for path in fields(found)]
