"""The view: one self-contained HTML page of a project's knowledge."""
