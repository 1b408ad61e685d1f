"""The manual's Python examples run, and print what the manual says."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = ["README.md", "docs/python.md", "docs/from-python-tcod.md"]
# An import of a name that sys.modules maps to None fails.
ONLY_NUMPY = "import sys; sys.modules.update(PIL=None, backports=None)\n"


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)


@pytest.mark.parametrize("page", PAGES)
def test_first_example_stands_alone(page, tmp_path):
    first = examples(page)[0]
    printed = subprocess.check_output([sys.executable, "-c", ONLY_NUMPY + first], cwd=tmp_path)
    promise = re.match(r"```\s*It prints `(.*?)`", (ROOT / page).read_text().partition(first)[2])
    assert printed.decode().strip() == promise[1] if promise else printed


@pytest.mark.parametrize("page", PAGES)
def test_examples_run_in_order(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/maps", tmp_path / "examples/maps")
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in examples(page):
        exec(code, names)
