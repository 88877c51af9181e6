"""`cstree-alg verify`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from cstree_alg.cli.options import Binary, Cards, Json, read_space
from cstree_alg.cli.output import print_json, progress_bar
from cstree_alg.errors import InputError, LimitError
from cstree_alg.files import check_writable, make_folder, write_file


def verify(
    *claims: str,
    p: Binary = None,
    cards: Cards = None,
    max_context: int | None = None,
    over: Literal["trees", "pairs", "complete-targets", "targets"] = "trees",
    sample: int | None = None,
    seed: int = 0,
    symmetry: Annotated[bool | None, Parameter(negative="--no-symmetry")] = None,
    out: Path | None = None,
    save: Path | None = None,
    report: Path | None = None,
    resume: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    list_claims: Annotated[bool, Parameter(name="--list")] = False,
    as_json: Json = False,
) -> int:
    """Check the paper's claims, or your own conjecture, on every small CStree.

    Parameters
    ----------
    claims
        Ids of claims (default: all), or Python files of predicates, as FILE.py or FILE.py:NAME.
    max_context
        Only the trees whose stages fix at most this many variables.
    over
        What a predicate takes: a tree, two equivalent trees, or a tree with a target.
    sample
        Check only this many uniformly random trees.
    seed
        The seed of the sample.
    symmetry
        Visit one tree of each orbit under relabelling. The default for claims, not for predicates.
    out
        Write a certificate ID.json for each refuted claim into this folder.
    save
        Write the results to this JSON file.
    report
        Write the results, with pictures, to this HTML file.
    resume
        Keep finished portions in this folder, and reuse those that are there.
    workers
        The number of processes (default: all cores).
    scheduler
        Run on the Dask cluster whose scheduler has this address.
    list_claims
        List the claims and stop.
    """
    from cstree_alg.cli.verdicts import print_catalogue, print_verdicts
    from cstree_alg.enumeration.spaces import cstrees
    from cstree_alg.verification import conjectures
    from cstree_alg.verification.certificates.text import certificate_text
    from cstree_alg.verification.results_file import results_document, save_results
    from cstree_alg.verification.run import verify_all
    from cstree_alg.verification.sweeps.workers import dask_executor

    if list_claims:
        print_catalogue(as_json)
        return 0
    files = [claim for claim in claims if claim.endswith(".py") or ".py:" in claim]
    if over != "trees" and not files:
        raise InputError(
            "--over is for conjectures in a Python file; each claim has its own cases."
        )
    predicates = [predicate for file in files for predicate in conjectures.load_conjectures(file)]
    domain = None
    if (p, cards, max_context) != (None, None, None):
        domain = conjectures.DOMAINS[over](cstrees(read_space(p, cards), max_context=max_context))
    if out:
        make_folder(out)
    if save and report and save.resolve() == report.resolve():
        raise InputError(f"--save and --report both name {save}; give each its own file.")
    for path in save, report:
        check_writable(path, *(conjectures.split_reference(file)[0] for file in files))
    cluster = dask_executor(scheduler) if scheduler else nullcontext()
    with cluster as executor, progress_bar("Verifying") as progress:
        verdicts = verify_all(
            [*(claim for claim in claims if claim not in files), *predicates],
            over=domain,
            sample=sample,
            seed=seed,
            symmetry=symmetry,
            resume=resume,
            workers=workers,
            executor=executor,
            progress=progress,
        )
    for verdict in verdicts:
        if out and verdict.certificate:
            write_file(out / f"{verdict.id}.json", certificate_text(verdict.certificate))
    if save:
        save_results(verdicts, save)
    if report:
        from cstree_alg.drawing.report import write_report

        write_report(verdicts, report)
    if as_json:
        print_json(results_document(verdicts))
    else:
        print_verdicts(verdicts)
    own = verdicts[len(verdicts) - len(predicates) :]
    if any(v.contradicts_record for v in verdicts) or any(v.failures for v in own):
        return 1
    unsettled = any(v.tally.undecided and not v.failures for v in verdicts)
    return LimitError.exit_status if unsettled else 0
