"""A room includes only the rooms below it, and all outside the core see only public headers."""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FLOORS = [
    ["base"],
    ["surface"],
    ["world"],
    ["move", "sight", "view"],
    ["scene", "gen"],
    ["tilelore"],
    ["files"],
    ["io", "draw", "threads"],
]
FLOOR = {room: number for number, rooms in enumerate(FLOORS) for room in rooms}
CORE = {room for room in FLOOR if FLOOR[room] <= FLOOR["tilelore"]}
CORE_MAY_USE = {
    "float.h",
    "limits.h",
    "stdalign.h",
    "stdarg.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "stdio.h",
    "stdlib.h",
    "string.h",
    "arm_neon.h",
    "emmintrin.h",
    "immintrin.h",
    "intrin.h",
    "wasm_simd128.h",
}


def includes(folder: str) -> Iterator[tuple[Path, str]]:
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".c", ".h", ".cpp", ".inc") and "node_modules" not in path.parts:
            for name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', path.read_text(), re.M):
                yield path.relative_to(ROOT), name


def room_of(header: str) -> str | None:
    """tilelore/move_index.h and move/index/labels.h both belong to move."""
    room = re.split("[/_.]", header.removeprefix("tilelore/"))[0]
    return room if "/" in header and room in FLOOR else None


class Rooms(unittest.TestCase):
    def check_arrow(self, path: Path, room: str | None, name: str) -> None:
        assert room, f"{path} is in no room"
        target = room_of(name)
        if target is None:
            if room in CORE:
                self.assertIn(name, CORE_MAY_USE, f"{path}: the core needs only part of libc")
        elif target != room:
            self.assertLess(FLOOR[target], FLOOR[room], f"{path} includes {name}")
            if room not in CORE and target in CORE:
                self.assertTrue(name.startswith("tilelore/"), f"{path} includes private {name}")

    def test_sources(self) -> None:
        found = list(includes("src"))
        self.assertGreater(len(found), 50)
        for path, name in found:
            with self.subTest(path=str(path), name=name):
                self.check_arrow(path, path.parts[1], name)

    def test_public_headers(self) -> None:
        for path, name in includes("include"):
            with self.subTest(path=str(path), name=name):
                self.assertTrue(name.startswith("tilelore/") or "/" not in name)
                self.check_arrow(path, room_of(f"tilelore/{path.name}"), name)

    def test_programs_use_public_headers(self) -> None:
        for folder in ("apps", "bench", "bindings", "examples"):
            for path, name in includes(folder):
                self.assertFalse((ROOT / "src" / name).exists(), f"{path} includes private {name}")

    def test_one_header_gathers_the_core(self) -> None:
        gathered = {name for path, name in includes("include") if path.name == "tilelore.h"}
        public = {f"tilelore/{path.name}" for path in (ROOT / "include/tilelore").glob("*.h")}
        self.assertEqual(
            gathered, {name for name in public if room_of(name) in CORE - {"tilelore"}}
        )


unittest.main()
