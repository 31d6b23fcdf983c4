resolved: 2026-12-31
reason: health holds the notes and both graphs at once; lean.py is gone
