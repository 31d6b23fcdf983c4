"""The view: one self-contained HTML page of a project's knowledge."""

from navkg.view.page import view_html

__all__ = ["view_html"]
