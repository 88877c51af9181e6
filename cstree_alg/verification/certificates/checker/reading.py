"""Strict reading of JSON values, and the three ways in which a check can end early."""

from typing import Any


class Rejected(Exception):
    """The certificate does not prove its claim."""


class NotACertificate(Exception):
    """The value is something else."""


class TooLarge(Exception):
    """The certificate is past a limit, so it was not checked."""


def require(condition: object, reason: str) -> None:
    """Reject the certificate, for this reason, unless the condition holds."""
    if not condition:
        raise Rejected(reason)


def typed(value: Any, kind: type, what: str) -> Any:
    """The value, which must have exactly this type."""
    require(type(value) is kind, f"{what} must be of type {kind.__name__}")
    return value


def fields(value: Any, what: str, *keys: str) -> list[Any]:
    """The values of an object that must have exactly these keys."""
    require(set(typed(value, dict, what)) == set(keys), f"{what} must have {', '.join(keys)} only")
    return [value[key] for key in keys]


def entries(value: Any, what: str, length: int) -> list[Any]:
    """A list that must have exactly this length."""
    require(len(typed(value, list, what)) == length, f"{what} must have length {length}")
    return value


def require_equal(recorded: Any, computed: Any, what: str) -> None:
    """Compare JSON values, telling 1 from 1.0 and true, and name the place where they differ."""
    if type(computed) is dict:
        for key, value in zip(computed, fields(recorded, what, *computed), strict=True):
            require_equal(value, computed[key], f"{what}.{key}")
    elif type(computed) is list:
        for number, value in enumerate(entries(recorded, what, len(computed))):
            require_equal(value, computed[number], f"{what}[{number}]")
    elif type(recorded) is not type(computed) or recorded != computed:
        raise Rejected(f"{what} must be {computed!r}")
