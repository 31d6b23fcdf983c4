"""The format's JSON Schema, and which departures from it are errors."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from navkg.base.errors import InvalidInputError

Schema = dict[str, Any]
_TEXT: Schema = {"type": "string"}
_INTEGER: Schema = {"type": "integer"}
# Entries are merged by these, so an update can't do without them. Every other required field only describes.
_IDENTIFYING = ("id", "task_id", "file")
_MAX_ERRORS = 10


def _object(texts: str = "", required: str = "", **others: Schema) -> Schema:
    """Keys that it doesn't name are allowed."""
    return {"type": "object", "properties": dict.fromkeys(texts.split(), _TEXT) | others, "required": required.split()}


def _list(item: Schema = _TEXT) -> Schema:
    return {"type": "array", "items": item}


def _one_of(names: str) -> Schema:
    return {"type": "string", "enum": names.split()}


def _details(texts: str, **others: Any) -> Schema:
    """A list of details, each of which graphs in use also give as a bare name."""
    return _list(_object(texts, **others) | {"type": ["object", "string"]})


_COMPONENTS = _list(
    _object(
        "id name location",
        required="id name location type",
        type=_one_of("controller service repository entity dto config"),
        responsibilities=_list(),
        endpoints=_details("method path description", line=_INTEGER),
        methods=_details("name description returns", line=_INTEGER),
        dependencies=_list(),
        uses_components=_list(),
    )
)
_ARCHITECTURAL = _object(
    "id name description convention",
    required="id name",
    files=_list(),
    examples=_details("file snippet", line=_INTEGER),
)
_CONVENTION = _object(
    "id rule",
    required="id category rule",
    category=_one_of("naming testing documentation error-handling"),
    examples=_list(),
)
_PROVIDED = _object(
    "task_id file implemented_at",
    required="task_id file symbols type",
    symbols=_list(),
    type=_one_of("entity value-object service repository controller function module class interface dto"),
)
_INTERNAL_API = _object(
    "id name path controller response",
    required="id path method",
    type=_one_of("rest graphql grpc"),
    method=_one_of("GET POST PUT DELETE PATCH"),
    line=_INTEGER,
    parameters=_list(_object() | {"properties": {"name": _TEXT, "type": _TEXT, "required": {"type": "boolean"}}}),
    errors=_list(_object("condition", status=_INTEGER)),
)
_EXTERNAL_API = _object(
    "id name base_url authentication",
    required="id base_url",
    type=_one_of("rest soap graphql"),
    endpoints=_details("id method path purpose used_by"),
)
_INTEGRATION = _object(
    "id name technology purpose configuration",
    required="id name type",
    type=_one_of("database cache message-queue external-api"),
    used_by_components=_list(),
)
_CODEBASE = _object(
    project_structure=_object(
        "test_framework",
        type=_one_of("layered modular hexagonal clean"),
        root_directories=_list(),
        build_system=_one_of("maven gradle npm pip composer"),
    ),
    technology_stack=_object(
        "framework version",
        language=_one_of("java typescript python php javascript"),
        dependencies=_details("name version"),
    ),
)
SCHEMA = _object(
    required="metadata",
    metadata=_object(
        "spec_id feature_name created_at updated_at version",
        required="spec_id created_at updated_at version",
        analysis_sources=_details("agent timestamp focus"),
    ),
    codebase_context=_CODEBASE,
    patterns=_object(architectural=_list(_ARCHITECTURAL), conventions=_list(_CONVENTION)),
    components=_object(
        controllers=_COMPONENTS, services=_COMPONENTS, repositories=_COMPONENTS, entities=_COMPONENTS, dtos=_COMPONENTS
    ),
    provides=_list(_PROVIDED),
    apis=_object(internal=_list(_INTERNAL_API), external=_list(_EXTERNAL_API)),
    integration_points=_list(_INTEGRATION),
    testing=_object("framework structure", conventions=_list(), examples=_details("file", tests=_list())),
    architecture_decisions={
        "type": "object",
        "additionalProperties": _object("decision rationale", alternatives_considered=_list()),
    },
    validation_rules=_list(
        _object("id rule checker", required="id rule severity", severity=_one_of("error warning info"))
    ),
    quality_metrics=_object("code_coverage last_analysis", test_count=_INTEGER, component_count=_INTEGER),
)
_VALIDATOR = Draft7Validator(SCHEMA)
_TYPE_NAMES = {dict: "an object", list: "an array", str: "a string", bool: "a boolean", type(None): "null"}


def outline() -> str:
    """Each section on a line, with the keys of its entries. Details that are nested further are only named."""
    sections = SCHEMA["properties"].items()
    return "\n".join(f"{name}: {_shape(section)}" for name, section in sections if name != "metadata")


def _shape(schema: Schema) -> str:
    if "items" in schema:
        return f"[{_keys(schema['items'])}]"
    if "additionalProperties" in schema:
        return f"{{ID: {_keys(schema['additionalProperties'])}}}"
    alike: dict[str, list[str]] = {}
    for name, part in schema["properties"].items():
        is_nested = "properties" in part.get("items", part)
        alike.setdefault(_shape(part) if is_nested else _key(name, part), []).append(name if is_nested else "")
    return "{" + ", ".join(f"{'|'.join(names)}: {shape}" if names[0] else shape for shape, names in alike.items()) + "}"


def _keys(entry: Schema) -> str:
    return "{" + ", ".join(_key(name, part) for name, part in entry["properties"].items()) + "}"


def _key(name: str, schema: Schema) -> str:
    return f"{name}: {'|'.join(schema['enum'])}" if "enum" in schema else name + "[]" * ("items" in schema)


def check(document: Any, name: str, *, is_update: bool = False) -> list[str]:
    """The warnings. Raises, with each JSON path, where a value has the wrong shape or an update's entry has no id."""
    errors: dict[str, None] = {}
    warnings: dict[str, None] = {}
    for error in _VALIDATOR.iter_errors(document):
        for message, is_error in _messages(error, is_update):
            (errors if is_error else warnings)[f"{error.json_path}: {message}"] = None
        if len(errors) >= _MAX_ERRORS:
            break
    if errors:
        listed = "".join(f"\n  {message}" for message in errors)
        raise InvalidInputError(f"{name} is not a valid {'update' if is_update else 'spec graph'}:{listed}")
    return list(warnings)


def _messages(error: ValidationError, is_update: bool) -> Iterator[tuple[str, bool]]:
    """jsonschema's own messages quote the whole value, however large."""
    wanted: Any = error.validator_value
    found: Any = error.instance
    if error.validator == "required":
        for key in (key for key in wanted if key not in found):
            yield f"`{key}` is missing", is_update and key in _IDENTIFYING
    elif error.validator == "enum":
        yield f"{str(found)[:40]!r} is not one of {', '.join(wanted)}", False
    else:
        expected = wanted if isinstance(wanted, str) else " or ".join(wanted)
        # null stands for a detail that isn't known, but can't stand for a section or an entry.
        is_unknown = found is None and expected in ("string", "integer") and error.path[-1] not in _IDENTIFYING
        yield f"must be of type {expected}, not {_TYPE_NAMES.get(type(found), 'a number')}", not is_unknown
