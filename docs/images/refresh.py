"""Draw the manual's pictures again: `python docs/images/refresh.py`."""

from pathlib import Path

import cstree_alg as ca

FOLDER = Path(__file__).parent


def pictures() -> dict[str, ca.Picture]:
    """Each picture in this folder, by the name of its file."""
    tree = ca.figure_1()
    small = ca.CStree({"X1": 2, "X2": 2, "X3": 2}, {"X3": [{"X2": 0}]})
    treated = ca.InterventionalCStree(small, {"drug": {"X3": [{"X2": 0}]}})
    order = ["M. Work", "Pressure", "P. Work", "Smoking", "Proteins", "Family"]
    coronary = ca.learn(ca.coronary(), method="bhc-cs", order=order)
    return {
        "figure-1.svg": ca.draw(tree, kind="overview"),
        "ceg.svg": ca.draw(tree, kind="ceg"),
        "ldag.svg": ca.draw(coronary, kind="ldag"),
        "stages.svg": ca.draw(coronary, kind="stages"),
        "targets.svg": ca.draw(treated, kind="overview"),
        "counterexample.svg": ca.draw(ca.verify("theorem-3.5-only-if", over=4)),
    }


if __name__ == "__main__":
    for name, picture in pictures().items():
        picture.save(FOLDER / name)
