"""Each C example in the manual compiles and runs with no error, and each link leads somewhere."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = Path(os.environ["TILELORE_BUILD"]) / "lib"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
HEADERS = sorted((ROOT / "include/tilelore").glob("*.h"))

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


def fragments():
    """The examples that are not whole programs: lines that are given `world` and `query`."""
    for page in PAGES:
        text = page.read_text()
        for block in re.finditer(r"^```c\n(.*?)^```", text, re.M | re.S):
            if "int main(" not in block[1]:
                line = text.count("\n", 0, block.start()) + 2
                yield f'#line {line} "{page.name}"\n', block[1]


def program():
    parts = [f"#include <tilelore/{header.name}>\n" for header in HEADERS] + [PRELUDE]
    for header in HEADERS:
        for name in re.findall(r"^TLR_API tlr_status (\w+)\(", header.read_text(), re.M):
            call = f'checked({name}(__VA_ARGS__), "{name}", __FILE__, __LINE__)'
            parts.append(f"#define {name}(...) {call}\n")
    calls = []
    for number, (place, code) in enumerate(fragments()):
        parts += [place, *FUNCTION.findall(code)]
        parts.append(f"static void example_{number}(tlr_world *world, tlr_query *query) {{\n")
        parts += [place, FUNCTION.sub("", code), "}\n"]
        calls.append(f"run(example_{number});")
    return "".join(parts) + f"int main(void) {{ {' '.join(calls)} }}\n"


class Docs(unittest.TestCase):
    def test_examples(self):
        self.assertGreater(len(list(fragments())), 30)
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "examples/maps", folder / "examples/maps")
        (folder / "examples.c").write_text(program())
        build = ["cc", "-std=c11", "-Wall", "-Wno-unused", "-Werror", f"-I{ROOT}/include"]
        build += ["examples.c", *LIBRARIES.glob("*.so"), f"-Wl,-rpath,{LIBRARIES}"]
        for command in (build, ["./a.out"]):
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_links(self):
        for page in PAGES:
            text = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
            for target in re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)"#]+)', text):
                with self.subTest(page=page.name, target=target):
                    self.assertTrue((page.parent / target).exists())


unittest.main()
