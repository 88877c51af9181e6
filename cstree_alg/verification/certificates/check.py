"""Rechecking a certificate, in memory or in a file. The mathematics is all in `checker`."""

import json
import os
from dataclasses import dataclass
from typing import Any

from cstree_alg.errors import InputError, LimitError
from cstree_alg.files import PathLike, read_bytes
from cstree_alg.verification.certificates.checker.certificate import check
from cstree_alg.verification.certificates.checker.reading import NotACertificate, Rejected, TooLarge

MAX_CERTIFICATE_BYTES = 32 << 20
MAX_INTEGER_DIGITS = 100


@dataclass(frozen=True)
class Recheck:
    """Whether a certificate proves that its claim is false. It is truthy only if it does."""

    valid: bool
    reason: str

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return f"{'Valid' if self.valid else 'Not valid'}: {self.reason}."


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return result


def _integer(digits: str) -> int:
    if len(digits) > MAX_INTEGER_DIGITS:
        raise TooLarge(f"an integer has at most {MAX_INTEGER_DIGITS} digits")
    return int(digits)


def _read(path: PathLike) -> Any:
    raw = read_bytes(path)
    try:
        return json.loads(raw, object_pairs_hook=_object, parse_int=_integer)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not readable JSON: {error}.") from None


def recheck(certificate: dict[str, Any] | PathLike) -> Recheck:
    """Check a certificate, or the file that holds one, with exact fractions and no kernel.

    It costs a few milliseconds on four variables. What is not a certificate at all raises
    `InputError`, and one past a size limit raises `LimitError`.

    >>> print(recheck({"format": "cstree-alg-certificate/1", "claim": None}))
    Not valid: claim must be of type str.
    """
    is_path = isinstance(certificate, str | os.PathLike)
    name = certificate if is_path else "This value"
    try:
        document: Any = _read(str(certificate)) if is_path else certificate
        check(document)
    except Rejected as reason:
        return Recheck(False, ascii(str(reason))[1:-1])
    except NotACertificate as error:
        raise InputError(f"{name} is not a certificate: {error}.") from None
    except TooLarge as error:
        raise LimitError(f"{name} is too large to recheck: {error}.") from None
    return Recheck(True, f"the certificate refutes {document['claim']}, as stated in this version")
