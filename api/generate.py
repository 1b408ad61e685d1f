#!/usr/bin/env python3
"""Writes api/api.json, the description of the public C API, from the headers."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compiler import Compiler, Node
from declarations import read_declarations
from model import enum_words
from pointers import explain_pointers
from values import add_values

FOLDER = Path(__file__).resolve().parent
OUTPUT = FOLDER / "api.json"
LINE_WIDTH = 160


def unreachable_parts(api: Node) -> Iterator[str]:
    """What a foreign function interface could not use, since the libraries do not export it."""
    for name, entry in (api["functions"] | api["macros"]).items():
        if "inline" in entry:
            yield f"{name} exists only in a header: make it an exported function"
        elif name in api["functions"] and not entry["source"].startswith("TLR_API"):
            yield f"{name} is not exported: declare it with TLR_API"
        if "function" in entry and entry["function"] not in api["functions"]:
            yield f"{name} exists only as a macro: add the function {entry['function']}()"
    for name, struct in api["structs"].items():
        if struct["members"][0]["name"] == "struct_size" and "defaults" not in struct:
            yield f"{name} has a struct_size but no macro of defaults"


def add_words(api: Node) -> None:
    for name, enum in api["enums"].items():
        if not enum["anonymous"]:
            words = enum_words(name, [each["name"] for each in enum["constants"]])
            for constant, word in zip(enum["constants"], words):
                constant["word"] = word


def describe(include: Path) -> tuple[Node, list[str]]:
    """The description, and the ways in which the headers break the API's conventions."""
    compiler = Compiler(include)
    api = read_declarations(compiler)
    add_values(api, compiler)
    add_words(api)
    faults = [*explain_pointers(api), *unreachable_parts(api)]
    numbers = (api["macros"][f"TLR_VERSION_{part}"] for part in ("MAJOR", "MINOR", "PATCH"))
    return {"version": ".".join(str(number["value"]) for number in numbers)} | api, faults


def to_json(value: Any, indent: str = "") -> str:
    """Keeps each short object on one line, so that a change to the API is a readable diff."""
    line = json.dumps(value, ensure_ascii=False)
    if len(line) <= LINE_WIDTH or not isinstance(value, (dict, list)):
        return line
    inner = indent + " "
    if isinstance(value, list):
        rows = [to_json(item, inner) for item in value]
    else:
        rows = [f"{json.dumps(key)}: {to_json(item, inner)}" for key, item in value.items()]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}{line[-1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--headers", type=Path, default=FOLDER.parent / "include", metavar="FOLDER")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing; fail if it is stale")
    mode.add_argument(
        "--draft", action="store_true", help="print it, even if the headers break a convention"
    )
    arguments = parser.parse_args()
    api, faults = describe(arguments.headers.resolve())
    text = to_json(api) + "\n"
    if arguments.draft:
        sys.stdout.write(text)
    elif faults:
        sys.exit("\n".join(faults))
    elif not arguments.check:
        OUTPUT.write_text(text)
    elif not OUTPUT.exists() or OUTPUT.read_text() != text:
        sys.exit("api/api.json is stale: run scripts/generate")


if __name__ == "__main__":
    main()
