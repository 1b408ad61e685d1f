"""Each example in the manual runs with no error: C, shell commands and sample files."""

import json
import os
import re
import shutil
import struct
import unittest
import zlib
from pathlib import Path

import manual
import scratch
from manual import HEADERS, ROOT
from scratch import BUILD, run, shell

TILELORE = BUILD / "bin/tilelore"
MAP_FORMATS = ("txt", "graph")

# Blocks that other tests run: embedded.py, installed.py, single_file.py and the npm package's.
RUN_ELSEWHERE = {("install.md", "sh"), ("install.md", "cmake"), ("javascript.md", "ts")}
RUN_ELSEWHERE |= {("javascript.md", "js"), ("README.md", "js")}
# bindings/python/tests/test_manual.py runs these.
RUN_ELSEWHERE |= {(page, "python") for page in ("README.md", "python.md", "from-python-tcod.md")}
# bindings/csharp/tests/examples.py runs these.
RUN_ELSEWHERE |= {("README.md", "csharp"), ("csharp.md", "csharp")}
# bindings/godot/tests/test_manual.gd runs these.
RUN_ELSEWHERE |= {(page, "gdscript") for page in ("README.md", "godot.md", "from-astargrid2d.md")}

PRELUDE = """
#include <stdio.h>
#include <stdlib.h>
static tlr_status checked(tlr_status status, const char *call, const char *page, int line) {
    if (status >= 0) return status;
    fprintf(stderr, "%s:%d: %s: %s\\n", page, line, call, tlr_status_text(status));
    exit(1);
}
static void run(void (*example)(tlr_world *, tlr_query *)) {
    tlr_world *world;
    tlr_query *query;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = 80, def.height = 50;
    if (tlr_world_create(&def, &world) < 0 || tlr_query_create(world, &query) < 0) exit(1);
    example(world, query);
}
"""
FUNCTION = re.compile(r"^static [^\n;=]*\) \{\n.*?^\}\n", re.M | re.S)


def program_of(fragments: list[manual.Block]) -> str:
    """Gives each fragment a `world` and a `query`, and fails at a call that returns an error."""
    parts = [f"#include <tilelore/{header.name}>\n" for header in HEADERS] + [PRELUDE]
    for name, function in manual.api()["functions"].items():
        if function["returns"]["type"] == "tlr_status":
            call = f'checked({name}(__VA_ARGS__), "{name}", __FILE__, __LINE__)'
            parts.append(f"#define {name}(...) {call}\n")
    calls = []
    for number, block in enumerate(fragments):
        place = f'#line {block.line} "{block.page.name}"\n'
        parts += [place, *FUNCTION.findall(block.code)]
        parts.append(f"static void example_{number}(tlr_world *world, tlr_query *query) {{\n")
        parts += [place, FUNCTION.sub("", block.code), "}\n"]
        calls.append(f"run(example_{number});")
    return "".join(parts) + f"int main(void) {{ {' '.join(calls)} }}\n"


def grey_png(side: int, brightness: int) -> bytes:
    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = b"IHDR" + struct.pack(">IIB4x", side, side, 8)
    rows = b"IDAT" + zlib.compress(bytes([0] + [brightness] * side) * side)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(rows) + chunk(b"IEND")


class Examples(scratch.Case):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "examples/maps", self.folder / "examples/maps")
        (self.folder / "docs/images").mkdir(parents=True)

    def compile_and_run(self, program: str) -> None:
        (self.folder / "example.c").write_text(program)
        flags = ["-std=c11", "-Wall", "-Wno-unused", "-Werror", f"-I{ROOT}/include"]
        libraries = sorted(BUILD.glob("lib/*.so"))
        run(self.folder, "cc", *flags, "example.c", *libraries, f"-Wl,-rpath,{BUILD}/lib")
        run(self.folder, "./a.out")

    def test_every_block_is_run_or_is_marked_as_text(self) -> None:
        for page in manual.PAGES:
            for block in manual.blocks_of(page):
                if (page.name, block.language) not in RUN_ELSEWHERE:
                    self.assertIn(block.language, ("c", "sh", "text", *MAP_FORMATS), block.place)

    def test_c_fragments(self) -> None:
        fragments = [block for block in manual.blocks("c") if "int main(" not in block.code]
        self.assertGreater(len(fragments), 30)
        self.compile_and_run(program_of(fragments))

    def test_c_programs(self) -> None:
        programs = [block for block in manual.blocks("c") if "int main(" in block.code]
        self.assertTrue(programs)
        for block in programs:
            with self.subTest(block.place):
                self.compile_and_run(block.code)

    def make_readers_own_files(self) -> None:
        """Stand-ins for the files that commands name and the checkout does not hold."""
        (self.folder / "effort.csv").write_text(("1,2,3," * 7 + "1\n") * 14)
        (self.folder / "maze.png").write_bytes(grey_png(200, brightness=255))
        (self.folder / "island.png").write_bytes(grey_png(200, brightness=10))

    def test_commands(self) -> None:
        self.make_readers_own_files()
        prefix = self.folder / "prefix"
        run(self.folder, "cmake", "--install", BUILD, "--prefix", prefix)
        installed = {
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
            "LD_LIBRARY_PATH": f"{prefix}/lib",
        }
        blocks = [b for b in manual.blocks("sh") if (b.page.name, "sh") not in RUN_ELSEWHERE]
        self.assertGreater(len(blocks), 20)
        for block in blocks:
            with self.subTest(block.place):
                shell(self.folder, manual.script(block.code), **installed)

    def test_sample_maps(self) -> None:
        for extension in MAP_FORMATS:
            self.assertTrue(manual.blocks(extension), extension)
            for block in manual.blocks(extension):
                with self.subTest(block.place):
                    sample = Path(f"sample.{extension}")
                    (self.folder / sample).write_text(block.code)
                    answer = json.loads(run(self.folder, TILELORE, "info", sample, "--json"))
                    self.assertGreater(answer["cells"], 1)

    def test_gallery(self) -> None:
        commands = re.findall(r"<br>`(.*?)`", (ROOT / "docs/gallery.md").read_text())
        self.assertGreater(len(commands), 30)
        for command in commands:
            with self.subTest(command):
                verb, world, *rest = command.split()
                if verb == "gen":
                    rest += ["-o", f"{world.partition(':')[0]}.tlw"]
                run(self.folder, TILELORE, verb, world, *rest, "--image-size", "64", "-o", "a.png")


unittest.main()
