"""The base of enums that are read from files."""

from enum import StrEnum
from typing import Self


class OpenEnum(StrEnum):
    """Keeps a value that a later version added, as a member equal to none of ours."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, str):
            return None
        member = str.__new__(cls, value)
        member._name_ = member._value_ = value
        return member
