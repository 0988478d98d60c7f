"""Frozen dataclasses, for classes that load inside a commit.

Importing `dataclasses` and making a dozen classes with it would be a seventh of that commit's time.
Only mypy holds them frozen, and checks the names of their fields.
"""

from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True)
class Frozen:
    """A subclass's lower-case annotations are its fields. One with a default is given by name."""

    _FIELDS: ClassVar[tuple[str, ...]] = ()
    _REQUIRED: ClassVar[tuple[str, ...]] = ()
    _identity: tuple[object, ...]

    def __init_subclass__(cls) -> None:
        cls._FIELDS += tuple(name for name in cls.__annotations__ if name.islower())
        cls._REQUIRED = tuple(name for name in cls._FIELDS if not hasattr(cls, name))

    def __init__(self, *required: object, **named: object) -> None:
        vars(self).update(zip(self._REQUIRED, required, strict=True), **named)
        self._identity = tuple([getattr(self, name) for name in self._FIELDS])

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._identity}"
