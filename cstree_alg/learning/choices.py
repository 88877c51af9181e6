"""The values of `learn`'s options, apart from the searches so that `--help` stays quick."""

from typing import Literal

Method = Literal["auto", "exact", "local", "bhc-cs", "bhc-cs-perm", "bhc-s", "two-step"]
Score = Literal["bic", "aic"]
Targets = Literal["any", "complete"]
