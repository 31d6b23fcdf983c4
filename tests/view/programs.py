"""Programs that some tests need."""

import os
import shutil

import pytest

REQUIRED = os.environ.get("NAVKG_REQUIRE_ALL_TESTS") == "1"  # read now: a fixture clears NAVKG_* variables


def program(*names):
    """The path of the first that is installed. With none, the test skips or, where all tests are required, fails."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if REQUIRED else pytest.skip)(f"{names[0]} is not on PATH")
    return found
