"""Rechecking a certificate, in memory or in a file. The mathematics is all in `checker`."""

import os
from dataclasses import dataclass
from typing import Any

from cstree_alg.errors import InputError, LimitError
from cstree_alg.files import PathLike
from cstree_alg.io.model_file import read_json
from cstree_alg.verification.certificates.checker.certificate import check
from cstree_alg.verification.certificates.checker.reading import NotACertificate, Rejected, TooLarge
from cstree_alg.verification.certificates.words import explain

MAX_CERTIFICATE_BYTES = 8 << 20


@dataclass(frozen=True)
class Recheck:
    """Whether a certificate proves that its claim is false. It is truthy only if it does."""

    valid: bool
    reason: str
    explanation: str = ""
    """The counterexample in words, if the certificate is valid."""

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        verdict = f"{'Valid' if self.valid else 'Not valid'}: {self.reason}."
        return "\n".join(filter(None, [verdict, self.explanation]))


def _recheck(document: Any) -> Recheck:
    try:
        check(document)
    except Rejected as fault:
        return Recheck(False, " ".join(str(fault).splitlines()))
    except NotACertificate as error:
        raise InputError(f"This is not a certificate: {error}.") from None
    except TooLarge as error:
        raise LimitError(f"This is too large to recheck: {error}.") from None
    words = explain(document)
    if document["explanation"] not in (words, ""):
        return Recheck(False, "the explanation is not what the proof shows; restore or empty it")
    reason = f"the certificate refutes {document['claim']}, as stated in this version of the paper"
    return Recheck(True, reason, words)


def recheck(certificate: dict[str, Any] | PathLike) -> Recheck:
    """Check a certificate, or the file that holds one, with exact fractions and no kernel.

    It costs a few milliseconds on four variables. What is not a certificate at all raises
    `InputError`, and one past a size limit raises `LimitError`.

    >>> print(recheck({"format": "cstree-alg-certificate/1", "claim": None}))
    Not valid: claim must be of type str.
    """
    if not isinstance(certificate, str | os.PathLike):
        return _recheck(certificate)
    if os.path.isfile(certificate) and os.path.getsize(certificate) > MAX_CERTIFICATE_BYTES:
        raise LimitError(f"{certificate} is larger than {MAX_CERTIFICATE_BYTES >> 20} MiB.")
    return read_json(certificate, _recheck)
