"""Commits that hold a lesson."""

SESSION = """class Session:
    def refresh(self):
        self.token = fetch_token()
        return self.token

    def close(self):
        self.token = None
"""
CAUSE = "Refreshing the token replaced the cookie jar, so every user was logged out after an hour"
FIX = f"fix: keep the cookie on refresh\n\n{CAUSE}.\nKeep the jar."
OTHER_CAUSE = "Postgres closes idle sockets after a minute, which caused the next query to hang"
OTHER_FIX = f"Fix stalled queries\n\n{OTHER_CAUSE}."


def change(repo, message, path="src/pool.py", line=None):
    """Commit one more line at the end of a file. Returns the commit."""
    old = repo.read(path) if (repo.root / path).exists() else ""
    repo.write(path, old + (line or f"setting_{len(old)} = {len(old)}") + "\n")
    repo.commit_all(message)
    return repo.git("rev-parse", "HEAD")


def fix_refresh(repo, message=FIX, path="src/session.py"):
    repo.write(path, SESSION.replace("        return", "        self.jar.keep_cookies()\n        return"))
    repo.commit_all(message)
    return repo.git("rev-parse", "HEAD")


def revert(repo, commit, reason=""):
    repo.git("revert", "--no-edit", commit)
    repo.git("commit", "-q", "--amend", "-m", f"{repo.git('log', '-1', '--format=%B')}\n\n{reason}")
    return repo.git("rev-parse", "HEAD")


def summaries(repo, **options):
    return [proposal.summary for proposal in repo.kb.learn(**options).added]
