"""A whole YAML or JSON file, read with the care that a header gets: text stays text, and aliases are refused."""

from typing import Any

import yaml

from navkg import limits
from navkg.errors import InvalidInputError

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml(text: str, name: str) -> Any:
    depth = 0
    try:
        for event in yaml.parse(text, Loader=_LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent):
                raise InvalidInputError(f"{name} uses a YAML alias, which navkg doesn't follow: write the value out")
            if depth > limits.YAML_DEPTH:
                raise InvalidInputError(f"{name} is nested more than {limits.YAML_DEPTH} levels deep")
        return yaml.load(text, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InvalidInputError(
            f"{name}{line}: {error.problem}; text with `: ` or a leading sign needs quotes"
        ) from None
    except yaml.YAMLError:
        raise InvalidInputError(f"{name} is not YAML text") from None
