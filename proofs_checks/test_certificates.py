"""One stored certificate for each claim that is false as stated in this version of the paper.

`cstree-alg verify --out DIR` writes such files, and `cstree-alg recheck FILE` checks one.
"""

import json
from pathlib import Path

import pytest

from cstree_alg import recheck
from cstree_alg.verification.certificates.build import CERTIFIABLE
from cstree_alg.verification.certificates.text import certificate_text
from cstree_alg.verification.certificates.words import explain

FOLDER = Path(__file__).parent / "certificates"


def test_every_refuted_claim_has_a_stored_certificate():
    assert {path.stem for path in FOLDER.glob("*.json")} == CERTIFIABLE


@pytest.mark.parametrize("claim", sorted(CERTIFIABLE))
def test_the_stored_certificate_refutes_its_claim_and_says_how(claim):
    path = FOLDER / f"{claim}.json"
    certificate = json.loads(path.read_bytes())
    assert recheck(path)
    assert path.read_text(encoding="utf-8") == certificate_text(certificate)
    assert (certificate["claim"], certificate["explanation"]) == (claim, explain(certificate))
