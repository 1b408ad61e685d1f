"""A folder outside the checkout, in which a test does what a user would."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import manual

BUILD = Path(os.environ["TILELORE_BUILD"]).resolve()


def run(folder: Path, *command: str | Path, **settings: str) -> str:
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{command}:\n{done.stdout[-4000:]}{done.stderr[:8000]}"
    return done.stdout


def shell(folder: Path, script: str, **settings: str) -> str:
    return run(folder, "bash", "-euo", "pipefail", "-c", script, **settings)


def copy_checkout(folder: Path) -> None:
    """As it is now, committed or not, and without what git ignores."""
    for name in run(manual.ROOT, "git", "ls-files", "-co", "--exclude-standard").splitlines():
        if (manual.ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(manual.ROOT / name, folder / name)


class Case(unittest.TestCase):
    """Each test has a folder, which holds the README's program as game.c."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        program, self.game_prints = manual.first_program()
        (self.folder / "game.c").write_text(program)

    def check_game(self, program: str, **settings: str) -> None:
        printed = run(self.folder, self.folder / program, **settings)
        self.assertEqual(printed.strip(), self.game_prints)
