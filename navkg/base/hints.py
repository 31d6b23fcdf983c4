"""The names of `typing`, for the modules that a hook loads: importing it would be a tenth of a hook's time.

A type checker sees the real ones. At run time they only let annotations be written.
"""

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Final, Literal, NamedTuple, ParamSpec, Self, TypeVar, cast, dataclass_transform
else:

    class Any:
        def __class_getitem__(cls, _):
            return cls

    class ParamSpec(list):  # which `Callable` takes for its arguments
        args = kwargs = Any

    class _Fields(type):
        def __new__(cls, name, bases, body):
            fields = type(name, (), body).__annotations__  # from Python 3.14 on, only a class has them
            base = namedtuple(name, fields, defaults=[body.pop(field) for field in fields if field in body])
            return type(name, (base,), {**body, "__slots__": ()})

    ClassVar = Final = Literal = Self = Any
    NamedTuple = type.__new__(_Fields, "NamedTuple", (), {})
    TypeVar, cast, dataclass_transform = (
        (lambda name, **_: Any),
        (lambda _, value: value),
        (lambda **_: lambda cls: cls),
    )

__all__ = [
    "TYPE_CHECKING", "Any", "ClassVar", "Final", "Literal", "NamedTuple", "ParamSpec", "Self", "TypeVar", "cast",
    "dataclass_transform",
]  # fmt: skip
