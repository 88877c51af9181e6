"""Data that ships with the package."""

from cstree_alg.io.tables import SHIPPED, read_table
from cstree_alg.numeric.table import Table


def coronary() -> Table:
    """Six risk factors for coronary thrombosis in 1,841 men: the table of the paper's Section 6.1.

    The counts are those published by Reinis et al. (1981), with the names and labels that they
    have in R's bnlearn package. On the command line, this table is called `coronary`.

    >>> coronary()
    <Table of 1,841 observations of Smoking, M. Work, P. Work, Pressure, Proteins, Family>
    """
    return read_table(SHIPPED["coronary"], counts="count")
