"""Which modules are mutated against which tests, and the copy in which mutmut runs."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
WORK = Path(os.environ.get("CSTREE_ALG_MUTANTS", ROOT / "mutants"))


class Group(NamedTuple):
    modules: str
    tests: str
    compiled: bool = True


GROUPS = {
    "closure": Group("independence/atoms independence/closure independence/derivations", ""),
    "equivalence": Group("", ""),
    "kernels": Group(
        "verification/sliced/kernels", "tests/verification/test_kernels.py", compiled=False
    ),
    "batches": Group(
        "verification/sliced/[!k]*",
        "tests/verification/test_kernels.py tests/verification/test_sliced.py "
        "tests/verification/test_claims.py",
    ),
    "claims": Group(
        "verification/claim verification/claims/[cdelms]*",
        "tests/verification/test_claims.py tests/verification/test_planted_errors.py",
    ),
    "checker": Group("verification/certificates/checker/*", "tests/certificates"),
}


class Undecorate(ast.NodeTransformer):
    """Spells `@d def f` as `def f; f = d(f)`, since mutmut leaves decorated functions alone."""

    def visit_FunctionDef(self, node):
        decorators = list(map(ast.unparse, node.decorator_list))
        if {"classmethod", "staticmethod", "overload"} & set(decorators):
            return node
        node.decorator_list = []
        return [node, *(ast.parse(f"{node.name} = {d}({node.name})") for d in decorators[::-1])]


def copy_project(name):
    group, folder = GROUPS[name], WORK / name
    for part in ("cstree_alg", "tests", "proofs_checks"):
        shutil.copytree(ROOT / part, folder / part, dirs_exist_ok=True)
    shutil.rmtree(folder / "mutants" / "tests", ignore_errors=True)
    files = [f for m in group.modules.split() for f in folder.glob(f"cstree_alg/{m}.py")]
    for file in files:
        tree = Undecorate().visit(ast.parse(file.read_bytes()))
        file.write_text(ast.unparse(tree), encoding="utf-8")
    settings = {
        "source_paths": ["cstree_alg"],
        "only_mutate": sorted(file.relative_to(folder).as_posix() for file in files),
        "also_copy": ["proofs_checks"],
        "pytest_add_cli_args_test_selection": group.tests.split(),
        "pytest_add_cli_args": [
            *("--import-mode=importlib", "--assert=plain", "--tb=no", "-p", "no:cacheprovider"),
            *("-p", "tests.mutation.plugin"),
        ],
        "timeout_multiplier": 3,
        "timeout_constant": 5,
        "use_git_change_detection": False,
        "track_dependencies": False,
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    (folder / "pyproject.toml").write_text(
        "\n".join(["[tool.pytest.ini_options]", 'pythonpath = ["."]', "[tool.mutmut]", *lines])
    )
    return folder


def run_mutmut(name, jobs):
    from tests.mutation.outcomes import forget_survivors

    folder = copy_project(name)
    forget_survivors(name)
    environment = os.environ | {
        "NUMBA_DISABLE_JIT": str(int(not GROUPS[name].compiled)),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    mutmut = Path(sys.executable).with_name("mutmut")
    with open(folder / "mutmut.log", "wb") as log:
        arguments = [mutmut, "run", "--max-children", str(jobs)]
        subprocess.run(arguments, cwd=folder, env=environment, stdout=log, stderr=log, check=True)
