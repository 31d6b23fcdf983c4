"""The package's version, and the repository's hooks/ and templates/ folders, which the wheel carries inside it."""

import os

__version__ = "0.1.0"


def shipped_text(relative: str) -> str:
    package = os.path.dirname(os.path.dirname(__file__))
    in_wheel = os.path.join(package, "data", relative)
    in_checkout = os.path.join(os.path.dirname(package), relative)
    with open(in_wheel if os.path.exists(in_wheel) else in_checkout, encoding="utf-8") as file:
        return file.read()
