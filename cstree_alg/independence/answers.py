"""Answers to yes-or-no questions, with what they rest on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Evidence:
    """What an answer rests on.

    `kind` names the method and `explanation` says it in words. `details` is ready for JSON.
    `error_bound` is the chance that the answer is wrong, which is 0 for a proof.
    """

    kind: str
    explanation: str
    details: Mapping[str, Any] = field(default_factory=dict)
    error_bound: float = 0

    @property
    def proved(self) -> bool:
        """Whether no chance of error is left."""
        return self.error_bound == 0

    def to_document(self) -> dict[str, Any]:
        """The evidence as one JSON object."""
        return {
            "kind": self.kind,
            "proved": self.proved,
            "error_bound": self.error_bound,
            "explanation": self.explanation,
            **self.details,
        }

    def __str__(self) -> str:
        if self.proved:
            return f"Proved. {self.explanation}"
        return (
            f"Probable: the chance of error is at most {self.error_bound:.1e}. {self.explanation}"
        )


class Answer:
    """Yes or no, usable in an `if`.

    Evidence given as a function is worked out when first read, and a text is a proof in words.

    >>> answer = Answer(False, Evidence("dimension", "The dimensions are 5 and 6."))
    >>> bool(answer), answer.evidence.proved
    (False, True)
    """

    def __init__(self, value: bool, evidence: Evidence | str | Callable[[], Evidence]) -> None:
        self.value = value
        self._evidence = Evidence("argument", evidence) if isinstance(evidence, str) else evidence

    @cached_property
    def evidence(self) -> Evidence:
        """What the answer rests on."""
        return self._evidence if isinstance(self._evidence, Evidence) else self._evidence()

    def __bool__(self) -> bool:
        return self.value

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Answer, (self.value, self.evidence)

    def __repr__(self) -> str:
        return f"Answer({self.value}, {self.evidence!r})"

    def __str__(self) -> str:
        return f"{'Yes' if self.value else 'No'}. {self.evidence}"
