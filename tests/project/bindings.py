"""What the bindings share: the typed API, the check of what each binds, and the portable build."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "api"))

import bound  # noqa: E402
import model  # noqa: E402

API = model.Api()
C11_HEADERS = {
    f"{name}.h"
    for name in "assert ctype errno float inttypes limits math stdalign stdarg stdbool stddef "
    "stdint stdio stdlib string".split()
}


class Model(unittest.TestCase):
    def test_a_function(self) -> None:
        query, start, _, rules, path = API.functions["tlr_find_path"].parameters
        self.assertEqual((query.type.kind, query.pointer), ("handle", model.Pointer("handle")))
        self.assertEqual((start.type.base, start.type.scalar), ("tlr_cell", "uint32_t"))
        self.assertEqual(rules.pointer, model.Pointer("in", optional=True))
        self.assertEqual((path.type.kind, path.type.is_const, path.type.depth), ("struct", True, 2))

    def test_lists_of_pointers_and_kept_rules(self) -> None:
        rules = API.functions["tlr_crowd_load"].parameters[1]
        self.assertEqual(rules.pointer, model.Pointer("array", kept=True, length="rule_count"))
        for name, keeps in (("scene_send", True), ("scene_nudge", False), ("find_field", False)):
            self.assertEqual(API.functions[f"tlr_{name}"].keeps, keeps)

    def test_a_struct_on_both_widths(self) -> None:
        for api, size in ((API, 8), (model.Api(32), 4)):
            options = api.structs["tlr_prepare_options"]
            _, table_bytes, progress, _ = options.members
            self.assertEqual((table_bytes.offset, table_bytes.default), (size, 256**size - 1))
            self.assertEqual(options.init, "tlr_prepare_options_init")
            self.assertEqual(progress.signature, api.callbacks["tlr_prepare_progress_fn"])
        self.assertEqual(API.structs["tlr_error"].members[1].type.length, 508)

    def test_constants_and_names(self) -> None:
        self.assertEqual(API.constants["TLR_COST_INFINITE"].value, 2**63 - 1)
        words = [constant.word for constant in API.enums["tlr_look"].constants]
        self.assertEqual(words, ["straight", "few-turns", "any"])
        self.assertEqual(model.pascal_case(words[1]), "FewTurns")
        self.assertEqual(model.camel_case("tlr_find_path"), "findPath")
        for enum in API.enums.values():
            self.assertEqual(len({each.word for each in enum.constants}), len(enum.constants))


class Bound(unittest.TestCase):
    def faults(self, settings: str, source: str) -> list[str]:
        with tempfile.TemporaryDirectory() as name:
            Path(name, "excluded.toml").write_text(settings)
            Path(name, "low.c").write_text(source)
            return list(bound.find_faults(API, Path(name)))

    def test_each_binding_binds_or_excludes_each_function(self) -> None:
        for folder in bound.binding_folders():
            with self.subTest(binding=folder.name):
                self.assertEqual(list(bound.find_faults(API, folder)), [])

    def test_each_kind_of_fault_is_found(self) -> None:
        everything = '"//"; ' + "(); ".join(API.functions)
        most = everything.replace("tlr_version", "/* tlr_version */")
        sources, reason = 'sources = ["*.c"]\n[excluded]\n', '= "It has no use."'
        self.assertEqual(self.faults(sources, everything), [])
        self.assertEqual(self.faults('command = ["cat", "low.c"]', everything), [])
        self.assertEqual(self.faults(f'{sources}"tlr_vers*" {reason}', most), [])
        for settings, source, fault in (
            (sources, most, "tlr_version is neither bound nor excluded"),
            (f'{sources}tlr_version = "no"', most, "needs a sentence"),
            (f'{sources}"threads.h" {reason}', everything, "tlr_threads_create is both"),
            (f"{sources}tlr_gone {reason}", everything, "matches no function"),
            (f"tlr_version {reason}\n{sources}", everything, "unknown key"),
        ):
            self.assertIn(fault, self.faults(settings, source)[0])


class Portable(unittest.TestCase):
    def test_it_includes_only_the_headers_of_c11(self) -> None:
        listing = Path(os.environ["TILELORE_BUILD"], "tests/project/portable_sources.txt")
        sources = listing.read_text().split(";")
        self.assertGreater(len(sources), 50)
        # -MM lists our own headers, and the system's are then read from their include lines.
        command = ["cc", "-MM", f"-I{ROOT}/include", f"-I{ROOT}/src", *sources]
        for path in set(re.findall(r"\S+\.[ch]\b", subprocess.check_output(command, text=True))):
            included = re.findall(r"#include <(?!tilelore/)(.*)>", Path(path).read_text())
            self.assertLessEqual(set(included), C11_HEADERS, path)


unittest.main()
