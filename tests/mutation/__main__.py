"""Mutation testing with mutmut: `python -m tests.mutation [GROUP…]`.

Each group of modules is mutated in a copy of the project under `mutants/`. A second run tries only
the mutants that are new or still alive. The exit status is 1 if a survivor has no reason in
`survivors.toml`.
"""

import argparse
import sys

from tests.mutation.copies import GROUPS, run_mutmut
from tests.mutation.outcomes import reasons, survivors, verdicts


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
    parser.add_argument("--jobs", type=int, default=2, help="mutants that run at once")
    parser.add_argument("--report", action="store_true", help="only print the last run's result")
    options = parser.parse_args()
    known, unexplained = reasons(), 0
    for group in options.groups or GROUPS:
        if not options.report:
            run_mutmut(group, options.jobs)
        total, alive = len(verdicts(group)), list(survivors(group))
        print(f"{group}: {total - len(alive)} of {total} killed ({1 - len(alive) / total:.1%})")
        for change in alive:
            if change not in known:
                unexplained += 1
                print(f"    {change}")
    return int(unexplained > 0)


if __name__ == "__main__":
    sys.exit(main())
