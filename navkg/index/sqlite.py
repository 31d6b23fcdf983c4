"""Python's SQLite module, without its wrapper: all that adds is adapters for dates, and the import of `datetime`."""

from navkg.base.hints import TYPE_CHECKING

if TYPE_CHECKING:
    import sqlite3
else:
    import _sqlite3 as sqlite3

__all__ = ["sqlite3"]
