"""Plumbing that knows nothing of notes or projects."""
