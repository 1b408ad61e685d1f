"""The core as one .c and one .h compiles without a warning, and answers as the library does."""

import re
import unittest

import manual
import scratch
from scratch import BUILD, run, shell

STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Werror"]


class SingleFile(scratch.Case):
    def setUp(self) -> None:
        super().setUp()
        self.generate, self.compile = manual.snippets("A single file", "sh")
        shell(manual.ROOT, self.generate.replace("/path/to/game", str(self.folder)))

    def test_gcc_builds_it_and_it_exports_only_the_api(self) -> None:
        # Optimising it would take a minute.
        shell(self.folder, self.compile.replace("-O2", " ".join(STRICT)))
        self.check_game("game")

        header = (self.folder / "tilelore/tilelore.h").read_text()
        declared = set(re.findall(r"^TLR_API[^;(]*?(tlr_\w+)\(", header, re.M))
        listing = run(self.folder, "nm", "-g", "--defined-only", "--format=just-symbols", "game")
        own = {name for name in listing.split() if not name.startswith("_")}
        self.assertEqual(own - {"main", "data_start"}, declared)

    def test_clang_builds_it_and_the_examples_print_what_they_do_with_the_library(self) -> None:
        run(self.folder, "clang", *STRICT, "-c", "tilelore/tilelore.c")
        examples = sorted((manual.ROOT / "examples").glob("*.c"))
        self.assertTrue(examples)
        for example in examples:
            with self.subTest(example.name):
                run(
                    self.folder,
                    "clang",
                    f"-I{manual.ROOT}/include",
                    "-c",
                    example,
                    "-o",
                    "example.o",
                )
                printed = []
                for core in ("tilelore.o", str(BUILD / "lib/libtilelore.a")):
                    run(self.folder, "clang", "example.o", core, "-o", "example")
                    printed.append(run(self.folder, "./example"))
                self.assertEqual(printed[0], printed[1])

    def test_header_compiles_as_cpp_and_source_refuses_fast_math(self) -> None:
        (self.folder / "game.cpp").write_text('#include "tilelore/tilelore.h"\n')
        run(self.folder, "c++", "-std=c++11", *STRICT[1:], "-fsyntax-only", "game.cpp")
        with self.assertRaisesRegex(AssertionError, "-fno-fast-math"):
            run(self.folder, "cc", "-ffast-math", "-E", "tilelore/tilelore.c", "-o", "out.i")


unittest.main()
