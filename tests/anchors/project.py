"""Some code to anchor to."""

from navkg.model import anchor_text

SESSION = "src/auth/session.py"
SOURCE = '''\
import time

LIFETIME = 60


class Session:
    @retry(3)
    def refresh(self, token):
        """Swap the token."""
        self.cookie = None
        return issue(token, "bearer", time.time() + LIFETIME)

    def close(self):
        self.cookie = None


def open_session():
    return Session()
'''
CHANGED = SOURCE.replace("+ LIFETIME", "- LIFETIME")


def anchored(kb, summary, *targets, type="learning"):
    return kb.anchors.add(kb.capture(summary, type).id, targets).id


def targets(note):
    return [anchor_text(anchor) for anchor in note.anchors]


def states(kb):
    return {note.id: note.freshness for note in kb.anchors.verify()}


def shallow_clone(repo, folder):
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(folder))
    return type(repo)(folder)
