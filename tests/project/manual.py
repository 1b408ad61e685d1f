"""The manual's pages, headings and blocks of code, and the API that it describes."""

import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
HEADERS = sorted((ROOT / "include/tilelore").glob("*.h"))
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]

HEADING = re.compile(r"^#+ (.*)", re.M)
BLOCK = re.compile(r"^( *)```(\w*)\n((?:.*\n)*?)\1```$|(?<=\n\n)((?:    .*\n)+)", re.M)

# Commands that the tests leave out, by how they start.
NOT_RUN = {
    "needs Godot": ("bindings/godot/build",),
    "installs something": ("scripts/needs", "scripts/demo", "npm install", "pip install", "sudo "),
    "serves, or opens a window": ("scripts/playground", "scripts/game"),
    "takes minutes": ("scripts/test", "scripts/fuzz", "scripts/bench", "scripts/cross"),
    "takes minutes, and needs other compilers": ("scripts/release",),
    "is a step of scripts/test": (
        "cmake --preset",
        "cmake --build --preset",
        "npm run build",
        "npm pack",
    ),
    "needs a fuzzer's crash": ("FUZZ_TARGET=",),
    "needs a browser": ("npx tsx apps/playground/tests/screenshot.ts",),
}


class Block(NamedTuple):
    page: Path
    line: int
    heading: str
    language: str
    code: str

    @property
    def place(self) -> str:
        return f"{self.page.name}:{self.line}"


@cache
def api() -> dict[str, Any]:
    """What api/api.json holds once it is current, so that only one test fails while it is stale."""
    command = [sys.executable, "-B", str(ROOT / "api/generate.py"), "--draft"]
    return dict(json.loads(subprocess.check_output(command)))


def functions(library: str | None = None) -> set[str]:
    return {
        name
        for name, function in api()["functions"].items()
        if library in (None, api()["headers"][function["header"]]["library"])
    }


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text())


def blocks_of(page: Path) -> Iterator[Block]:
    """A block that is only indented, or names no language, holds shell commands."""
    text = page.read_text()
    for found in BLOCK.finditer(text):
        before = text[: found.start()]
        heading = HEADING.findall(BLOCK.sub("", before))[-1]
        line = before.count("\n") + (1 if found[4] else 2)
        yield Block(page, line, heading, found[2] or "sh", textwrap.dedent(found[4] or found[3]))


def blocks(language: str) -> list[Block]:
    return [block for page in PAGES for block in blocks_of(page) if block.language == language]


def script(code: str) -> str:
    """A block of commands, without those that are not run."""
    starts = tuple(start for group in NOT_RUN.values() for start in group)
    return "".join(line for line in code.splitlines(True) if not line.startswith(starts))


def snippets(heading: str, language: str) -> list[str]:
    """What docs/install.md gives under a heading."""
    found = [
        script(block.code)
        for block in blocks_of(ROOT / "docs/install.md")
        if (block.heading, block.language) == (heading, language)
    ]
    assert found, f"docs/install.md has no {language} under {heading}"
    return found


def first_program() -> tuple[str, str]:
    """The README's program, and what it says that this prints."""
    found = re.search(r"```c\n(.*?)```.*?It prints `(.*?)`", README.read_text(), re.S)
    assert found, "the README has no program"
    return found[1], found[2]
