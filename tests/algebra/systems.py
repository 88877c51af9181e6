"""Runs scripts in the real Singular and Macaulay2."""

import shutil
import subprocess

import pytest

PROGRAMS = {"singular": ["Singular", "-q", "--no-rc"], "macaulay2": ["M2", "--script"]}


def needs(language):
    program = PROGRAMS[language][0]
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def run_script(language, text, folder):
    """The lines that a script prints. Singular reports errors among them."""
    path = folder / "script.txt"
    path.write_text(text + ("quit;\n" if language == "singular" else ""), encoding="utf-8")
    done = subprocess.run(
        [*PROGRAMS[language], path],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return [line for line in done.stdout.splitlines() if not line.startswith("// ** redefining")]
