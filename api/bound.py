"""Checks that a binding binds each C function, or excludes it with a reason.

By hand: python3 -B api/bound.py [bindings/NAME ...]. README.md describes a binding's excluded.toml.
"""

import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from model import Api, Function, Json

BINDINGS = Path(__file__).resolve().parents[1] / "bindings"
# A string is matched too, so that a // inside one does not start a comment.
STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|/\*.*?\*/|//[^\n]*', re.S)
FEWEST_WORDS = 3


def read_settings(folder: Path) -> Json:
    return tomllib.loads((folder / "excluded.toml").read_text(encoding="utf-8"))


def matches(pattern: str, function: Function) -> bool:
    return pattern == function.header or fnmatchcase(function.name, pattern)


def excluded(api: Api, folder: Path) -> dict[str, str]:
    """The reason for each function that the binding excludes. A generator skips these."""
    return {
        function.name: reason
        for pattern, reason in read_settings(folder).get("excluded", {}).items()
        for function in api.functions.values()
        if matches(pattern, function)
    }


def bound(api: Api, folder: Path) -> set[str]:
    """The functions that the binding's sources, or its command's output, name outside comments."""
    settings = read_settings(folder)
    paths = [path for pattern in settings.get("sources", []) for path in folder.glob(pattern)]
    texts = [path.read_text(encoding="utf-8") for path in paths]
    if command := settings.get("command"):
        texts.append(subprocess.check_output(command, cwd=folder, encoding="utf-8"))
    code = "\n".join(STRING_OR_COMMENT.sub(lambda match: match[1] or " ", text) for text in texts)
    return set(re.findall(r"\btlr_\w+", code)) & api.functions.keys()


def find_faults(api: Api, folder: Path) -> Iterator[str]:
    if not (folder / "excluded.toml").exists():
        yield "it has no excluded.toml"
        return
    settings = read_settings(folder)
    for key in sorted(settings.keys() - {"sources", "command", "excluded"}):
        yield f"excluded.toml has the unknown key {key}"
    for pattern, reason in settings.get("excluded", {}).items():
        if not any(matches(pattern, function) for function in api.functions.values()):
            yield f"the exclusion {pattern} matches no function"
        if not isinstance(reason, str) or len(reason.split()) < FEWEST_WORDS:
            yield f"the exclusion {pattern} needs a sentence as its reason"
    present, absent = bound(api, folder), excluded(api, folder)
    for name in api.functions:
        if name in present and name in absent:
            yield f"{name} is both bound and excluded"
        elif name not in present and name not in absent:
            yield f"{name} is neither bound nor excluded"


def binding_folders() -> list[Path]:
    return sorted(folder for folder in BINDINGS.iterdir() if folder.is_dir())


def main() -> int:
    api = Api()
    folders = [Path(argument) for argument in sys.argv[1:]] or binding_folders()
    faults = [f"{folder}: {fault}" for folder in folders for fault in find_faults(api, folder)]
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
