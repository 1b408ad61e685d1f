"""Installs the build, and uses it from outside the checkout as a game would."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(game C)
find_package(tilelore 1.0 REQUIRED)
add_executable(game game.c)
target_link_libraries(game tilelore::tilelore)
add_executable(game-static game.c)
target_link_libraries(game-static tilelore::tilelore-static)
"""


class Installed(unittest.TestCase):
    @classmethod
    def run_in_folder(cls, *command, **settings):
        done = subprocess.run(
            command, cwd=cls.folder, env=os.environ | settings, text=True, capture_output=True
        )
        assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
        return done.stdout

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix = cls.folder / "prefix"
        cls.run_in_folder(
            "cmake", "--install", os.environ["TILELORE_BUILD"], "--prefix", cls.prefix
        )
        cls.libraries = next(cls.prefix.rglob("libtilelore.so")).parent
        cls.headers = sorted((cls.prefix / "include/tilelore").glob("*.h"))
        readme = (ROOT / "README.md").read_text()
        program, cls.output = re.search(
            r"```c\n(.*?)```.*?It prints `(.*?)`", readme, re.S
        ).groups()
        (cls.folder / "game.c").write_text(program)

    def test_readme_program_through_pkg_config(self):
        flags = self.run_in_folder(
            "pkg-config",
            "--cflags",
            "--libs",
            "tilelore",
            PKG_CONFIG_PATH=str(self.libraries / "pkgconfig"),
        )
        self.run_in_folder("cc", "-std=c11", "-Wall", "-Werror", "game.c", *flags.split())
        self.assertEqual(
            self.run_in_folder("./a.out", LD_LIBRARY_PATH=str(self.libraries)).strip(), self.output
        )

    def test_readme_program_through_find_package(self):
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        self.run_in_folder("cmake", "-GNinja", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_in_folder("cmake", "--build", "out")
        for program in ("out/game", "out/game-static"):
            self.assertEqual(self.run_in_folder(program).strip(), self.output)

    def test_command_line(self):
        answer = self.run_in_folder(
            self.prefix / "bin/tilelore", "info", "rectangle:width=3,height=2", "--json"
        )
        self.assertRegex(answer, r'"cells": ?6\b')

    def test_each_header_and_its_defaults_compile_alone_as_cpp(self):
        sources = []
        for header in self.headers:
            text = header.read_text()
            growable = re.findall(r"typedef struct (tlr_\w+) \{\s*size_t struct_size;", text)
            defaults = [
                f"{name} a_{name} = {name.upper()};"
                for name in growable
                if f"#define {name.upper()}" in text
            ]
            sources.append(self.folder / f"{header.stem}.cpp")
            sources[-1].write_text("\n".join([f"#include <tilelore/{header.name}>", *defaults]))
        self.run_in_folder(
            "c++",
            "-std=c++11",
            "-Wall",
            "-Wextra",
            "-Wpedantic",
            "-Werror",
            "-fsyntax-only",
            f"-I{self.prefix}/include",
            *sources,
        )

    def test_exports_are_the_declared_functions(self):
        declared = {
            name
            for header in self.headers
            for name in re.findall(r"^TLR_API[^;(]*?(tlr_\w+)\(", header.read_text(), re.M)
        }
        listing = self.run_in_folder(
            "nm", "-D", "--defined-only", "--format=just-symbols", *self.libraries.glob("*.so")
        )
        self.assertEqual({line for line in listing.split() if not line.endswith(":")}, declared)

    def test_core_has_no_mutable_globals_and_no_stray_names(self):
        listing = self.run_in_folder("objdump", "-t", self.libraries / "libtilelore.a")
        self.assertEqual(re.findall(r" O \.t?(?:bss|data)\s.*", listing), [])
        names = re.findall(r"^\w+ g .* (\S+)$", listing, re.M)
        self.assertIn("tlr_world_create", names)
        self.assertEqual([name for name in names if not re.match("tlri?_", name)], [])

    def test_core_calls_only_memory_strings_and_formatting(self):
        listing = self.run_in_folder(
            "nm", "-D", "--undefined-only", self.libraries / "libtilelore.so"
        )
        called = set(re.findall(r" U (?!_)(\w+)", listing))
        self.assertIn("realloc", called)
        self.assertEqual(
            {name for name in called if not re.match("mem|str", name)}
            - {"calloc", "free", "malloc", "qsort", "realloc", "snprintf", "vsnprintf"},
            set(),
        )


unittest.main()
