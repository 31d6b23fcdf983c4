"""Typed value objects without the start-up cost of `dataclasses`, which alone is a fifth of a hook's time."""

from collections.abc import Mapping

from navkg.base.hints import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, dataclass_transform

R = TypeVar("R", bound="Record")


@dataclass_transform(kw_only_default=True)
class Record:
    """Annotate fields as in a keyword-only dataclass. Defaults are shared, so keep them immutable."""

    if TYPE_CHECKING:
        _fields: ClassVar[dict[str, str]]  # each name by itself, in order
        _required: ClassVar[frozenset[str]]

    def __init_subclass__(cls) -> None:
        inherited = (name for base in reversed(cls.__bases__) for name in getattr(base, "_fields", ()))
        cls._fields = {name: name for name in (*inherited, *cls.__annotations__)}
        cls._required = frozenset(name for name in cls._fields if not hasattr(cls, name))

    def __init__(self, **fields: Any) -> None:
        if not fields.keys() <= self._fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {min(fields.keys() - self._fields)!r}")
        if not fields.keys() >= self._required:
            raise TypeError(f"{type(self).__name__} needs the field {min(self._required - fields.keys())!r}")
        self.__dict__ = fields

    @classmethod
    def from_stored(cls, fields: dict[str, Any]) -> Self:
        """With the class's own strings as names: stored copies take memory, and slow each look-up. Raises KeyError."""
        record = object.__new__(cls)
        record.__dict__ = dict(zip(map(cls._fields.__getitem__, fields), fields.values()))  # noqa: B905
        return record if fields.keys() >= cls._required else cls(**fields)  # which names the missing one

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        if not changes.keys() <= self._fields.keys():
            return type(self)(**changes)  # which names the unknown one
        copy = object.__new__(type(self))
        copy.__dict__ = self.__dict__ | changes
        return copy

    def _values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def to_json(self) -> dict[str, Any]:
        """The record as `--json` prints it."""
        return {name: as_json(value) for name, value in self._values().items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and type(other) is type(self) and other._values() == self._values()

    def __hash__(self) -> int:
        return hash(tuple(self._values().values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.__dict__.items())})"


def recast(kind: type[R], source: Record, /, **fields: Any) -> R:
    """A record of another kind, with the fields of `source` that it has too. The others stay behind."""
    shared = {name: value for name, value in source.__dict__.items() if name in kind._fields}
    return kind(**shared | fields)


def as_json(value: Any) -> Any:
    """`value` with every record in it turned into plain data."""
    if isinstance(value, Record):
        return value.to_json()
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items()}
    return value
