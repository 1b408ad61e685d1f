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

    def test_it_exports_only_the_api_and_the_examples_print_the_same(self) -> None:
        # Compile the core once and without optimising, which would take a minute.
        run(self.folder, "cc", *STRICT, "-c", "tilelore/tilelore.c")
        self.assertIn(" tilelore/tilelore.c ", self.compile)
        shell(self.folder, self.compile.replace("tilelore/tilelore.c", "tilelore.o"))
        self.check_game("game")

        listing = run(self.folder, "nm", "-g", "--defined-only", "-j", "tilelore.o")
        self.assertEqual(set(listing.split()), manual.functions("tilelore"))

        sources = sorted((manual.ROOT / "examples").glob("*.c"))
        # The single file holds the core, which opens no files.
        examples = [each for each in sources if "<tilelore/io.h>" not in each.read_text()]
        self.assertTrue(examples)
        for example in examples:
            with self.subTest(example.name):
                printed = []
                for core in ("tilelore.o", str(BUILD / "lib/libtilelore.a")):
                    run(self.folder, "cc", f"-I{manual.ROOT}/include", example, core)
                    printed.append(run(self.folder, "./a.out"))
                self.assertEqual(printed[0], printed[1])

    def test_clang_has_no_warning(self) -> None:
        run(self.folder, "clang", *STRICT, "-fsyntax-only", "tilelore/tilelore.c")

    def test_what_msvc_would_see_is_plain_c(self) -> None:
        for name in "stdio", "stdlib", "string":
            (self.folder / f"{name}.h").write_text('#include "libc.h"\n')
        stubs = ["-ffreestanding", "-I.", f"-I{manual.ROOT}/tests/platforms/msvc"]
        msvc = ["clang", "--target=x86_64-pc-windows-msvc", "-U__clang__", "-march=haswell", *stubs]
        allowed = (
            "language-extension-token",
            "sign-conversion",
            "unknown-pragmas",
            "unused-function",
        )
        strict = [*STRICT, "-Wvla", *(f"-Wno-{warning}" for warning in allowed)]
        run(
            self.folder,
            *msvc,
            *strict,
            "-U__SIZEOF_INT128__",
            "-fsyntax-only",
            "tilelore/tilelore.c",
        )

        # Clang would take its own extensions even then, so look for them.
        text = run(self.folder, *msvc, "-U__SIZEOF_INT128__", "-E", "tilelore/tilelore.c")
        ours = "".join(re.findall(r'^# \d+ "tilelore/.*?(?=^# |\Z)', text, re.M | re.S))
        self.assertIn("__forceinline", ours)
        gnu = r"__attribute__|__extension__|__int128|__atomic\w+|typeof|\(\{|\[static"
        self.assertEqual(re.findall(gnu, ours), [])
        # Clang's own headers expand macros of the standard, and intrinsics, to builtins.
        builtins = set(re.findall(r"__builtin_(?!ia32|va_|offsetof)\w+", ours))
        self.assertLessEqual(builtins, {"__builtin_prefetch", "__builtin_shufflevector"})

    def test_header_compiles_as_cpp_and_source_refuses_fast_math(self) -> None:
        (self.folder / "game.cpp").write_text('#include "tilelore/tilelore.h"\n')
        run(self.folder, "c++", "-std=c++11", *STRICT[1:], "-fsyntax-only", "game.cpp")
        with self.assertRaisesRegex(AssertionError, "-fno-fast-math"):
            run(self.folder, "cc", "-ffast-math", "-E", "tilelore/tilelore.c", "-o", "out.i")


unittest.main()
