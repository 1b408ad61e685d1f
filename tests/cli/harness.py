"""Runs the command line as a user would. Each test has a folder of its own to work in."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TILELORE", ROOT / "build/dev/bin/tilelore")).resolve()
KEEP = ROOT / "examples/maps/keep.txt"

# A sanitizer's usual exit status, 1, would pass for a refusal.
ENVIRONMENT = {
    **os.environ,
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99",
    "LSAN_OPTIONS": f"suppressions={ROOT}/tests/cli/leaks.supp:print_suppressions=0",
}

main = unittest.main


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, content: str | bytes) -> str:
        """Makes a file in the test's folder, and returns its name."""
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def call(
        self, *words: object, stdin: str | bytes = "", status: int = 0
    ) -> subprocess.CompletedProcess:
        done = subprocess.run(
            [PROGRAM, *map(str, words)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            cwd=self.folder,
            env=ENVIRONMENT,
            capture_output=True,
            timeout=120,
            check=False,
        )
        done.stdout = done.stdout.decode(errors="replace")
        done.stderr = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"{words}: {done.stderr}")
        return done

    def text(self, *words: object) -> str:
        """The answer for a person."""
        return self.call(*words).stdout

    def ask(self, *words: object) -> dict:
        """The answer with --json, which must be one line."""
        (line,) = self.call(*words, "--json").stdout.splitlines()
        return json.loads(line)

    def batch(self, world: object, *lines: str) -> list[dict]:
        """An answer for each line, from one process: far cheaper than many calls."""
        answers = self.call("batch", world, stdin="\n".join(lines) + "\n").stdout.splitlines()
        self.assertEqual(len(answers), len(lines))
        return [json.loads(answer) for answer in answers]

    def refused(self, status: int, cause: str, *words: object) -> None:
        """The call must end with `status` (1 bad input, 2 a usage error) and mention `cause`."""
        done = self.call(*words, status=status)
        self.assertIn(cause, done.stderr)
        self.assertEqual(done.stdout, "")
