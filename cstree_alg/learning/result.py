"""What `learn` returns."""

from collections.abc import Iterator
from dataclasses import dataclass

from cstree_alg.errors import InputError
from cstree_alg.model.measures import Model
from cstree_alg.model.staged_tree import StagedTree
from cstree_alg.numeric.fitting import Fit


@dataclass(frozen=True, eq=False, repr=False)
class Learned(Fit):
    """A fitted model, with how it was found. It can be used wherever a `Fit` can."""

    method: str
    """The method that ran, never `auto`."""
    optimal: bool
    """Whether it is proved that no CStree within the given constraints scores more."""
    explanation: str
    """What the search covered, in a sentence."""
    bound: float | None = None
    """A score that no CStree within the constraints exceeds, if the search proved one."""
    ties: tuple[Model, ...] = ()
    """The models that share the best score in a two-step search, `model` first."""

    def equivalence_class(self) -> Iterator[Model]:
        """Every tree with the same model, lazily. The search's constraints do not filter them."""
        from cstree_alg.independence.classes import equivalence_class

        if isinstance(self.model, StagedTree):
            raise InputError("Classes are listed for CStrees; bhc-s learns a general staged tree.")
        return equivalence_class(self.model)

    def __repr__(self) -> str:
        proved = "proved optimal" if self.optimal else "not proved optimal"
        return (
            f"<Learned by {self.method} from {self.n:,} observations: BIC {self.bic:.4f}, "
            f"dimension {self.dimension:,}, {proved}>"
        )
