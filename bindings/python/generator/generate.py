"""Generates the extension's C code and the package's types from api/api.json.

    generate.py FOLDER    writes generated.c, _types.py and _native.pyi
    generate.py           prints the C code
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "api"))

import c_source  # noqa: E402
import python_source  # noqa: E402
from classes import Binding  # noqa: E402
from model import Api  # noqa: E402


def main(arguments: list[str]) -> None:
    binding = Binding(Api())
    if not arguments:
        sys.stdout.buffer.write(c_source.write(binding).encode())
        return
    folder = Path(arguments[0])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (
        ("generated.c", c_source.write(binding)),
        ("_types.py", python_source.write_types(binding)),
        ("_native.pyi", python_source.write_stub(binding)),
    ):
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
