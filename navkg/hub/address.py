"""Where the hub is: in NAVKG_HUB_URL or the user's own settings. A repository has no say."""

import json
import os

from navkg.base.errors import InvalidInputError
from navkg.base.text import decode
from navkg.project.identity import user_settings_path

VARIABLE = "NAVKG_HUB_URL"
SETTINGS_FILE = "config.json"


def hub_url() -> tuple[str, str] | None:
    """The URL, and what to call it in a message: the URL itself may hold a password."""
    if url := os.environ.get(VARIABLE, "").strip():
        return url, VARIABLE
    path = user_settings_path(SETTINGS_FILE)
    try:
        with open(path, "rb") as file:
            url = json.loads(decode(file.read()).whole(path)).get("hub_url") or ""
        return (url.strip(), f"hub_url in {path}") if url else None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, AttributeError):
        raise InvalidInputError(f'{path} must be a JSON object like {{"hub_url": "postgresql://…"}}') from None
