"""What was written or built against a release keeps working. Each folder beside this is one.

By hand: TILELORE_BUILD=build/dev python3 -B tests/compat/releases.py [--record 1.1]
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[1] / "include"
BUILT = Path(os.environ["TILELORE_BUILD"]).resolve() / "lib"
LIBRARIES = ("tilelore-draw", "tilelore-io", "tilelore-threads", "tilelore")
RELEASES = sorted(folder.parent for folder in HERE.glob("*/include"))
NOT_FIXED = re.compile(r"TLR_(VERSION_\w+|GEN_VERSION)")
ALSO_HANDED_OUT = "cover format object_call surface_info topology tiled_map tiled_layer tiled_object tiled_property tiled_tile"
# A game may copy these from the library, and its copy would then claim more bytes than it has.
HANDED_OUT_WITH_SIZE = {"tlr_jobs", "tlr_screen"}
# Defaults that were corrected on purpose, as the changelog says. Their old values are still accepted.
CORRECTED_DEFAULTS = {
    "tlr_turn_options.shortfall",
    "tlr_heights.rule",
    "tlr_fov_options.facing",
    "tlr_fov_options.arc",
    "tlr_gen_options.version",
    "tlr_dungeon_options.version",
}
STRUCTS = ".//class-decl[@size-in-bits]"


def output_of(*command, folder=None):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}:\n{done.stdout[-4000:]}{done.stderr[:4000]}"
    return done.stdout


@cache
def api_of(headers):
    """What api.json would hold for these headers."""
    tool = HERE.parents[1] / "api/generate.py"
    return json.loads(output_of(sys.executable, "-B", tool, "--draft", "--headers", headers))


def build_and_run(source, headers):
    links = [f"-L{BUILT}", f"-Wl,-rpath,{BUILT}", *(f"-l{name}" for name in LIBRARIES)]
    with tempfile.TemporaryDirectory() as folder:
        output_of("cc", "-std=c11", "-Werror", f"-I{headers}", source, *links, folder=folder)
        return output_of("./a.out", folder=folder)


def dump_abi(library):
    options = "--drop-private-types --drop-undefined-syms --exported-interfaces-only --no-show-locs"
    options += " --no-corpus-path --no-comp-dir-path --no-elf-needed --no-parameter-names"
    options += " --no-write-default-sizes --short-locs"
    # abidw takes a private header for public if the two share a name, as scene.h does.
    handles = "|".join(api_of(HEADERS)["handles"])
    with tempfile.NamedTemporaryFile() as private:
        Path(private.name).write_text(
            f"[suppress_type]\nname_regexp = ^({handles}|tlri_.*)$\ndrop = yes\n"
        )
        options += f" --suppressions {private.name}"
        return output_of(
            "abidw", "--headers-dir", HEADERS, *options.split(), BUILT / f"lib{library}.so"
        )


def may_grow(headers):
    """Options, which tell their size, and what the library owns and hands out singly."""
    api = api_of(headers)
    parameters = [each for function in api["functions"].values() for each in function["parameters"]]
    members = [member for struct in api["structs"].values() for member in struct["members"]]
    received = (re.fullmatch(r"const (\w+) \*\*", each["type"]) for each in parameters + members)
    return {
        *(name for name, struct in api["structs"].items() if "defaults" in struct),
        *(found[1] for found in received if found),
        *(f"tlr_{name}" for name in ALSO_HANDED_OUT.split()),
    } - HANDED_OUT_WITH_SIZE


def without_growth(abi, record, growing):
    """abidiff's own way to allow new members hides every other change to their struct."""
    sizes = {each.get("name"): each.get("size-in-bits") for each in record.iterfind(STRUCTS)}
    for struct in abi.iterfind(STRUCTS):
        size = sizes.get(struct.get("name"))
        if size and struct.get("name") in growing and int(struct.get("size-in-bits")) > int(size):
            struct.set("size-in-bits", size)
            struct[:] = [m for m in struct if int(m.get("layout-offset-in-bits")) < int(size)]
    return abi


def abi_changes(release, library, abi):
    record = release / "abi" / f"lib{library}.abi"
    abi = without_growth(abi, ElementTree.parse(record), may_grow(release / "include"))
    with tempfile.NamedTemporaryFile() as now:
        Path(now.name).write_bytes(ElementTree.tostring(abi))
        command = ["abidiff", "--no-added-syms", "--leaf-changes-only", record, now.name]
        done = subprocess.run(command, capture_output=True, text=True)
    return done.stdout + done.stderr if done.returncode else ""


def without_source(default):
    return {key: value for key, value in default.items() if key != "source"}


def promises(api, growing):
    """All that a later release must keep, as a fact for each name."""
    for name, function in (api["functions"] | api["callbacks"]).items():
        yield name, [each["type"] for each in (function["returns"], *function["parameters"])]
    for name, alias in api["aliases"].items():
        yield name, alias["type"]
    constants = {each["name"]: each for enum in api["enums"].values() for each in enum["constants"]}
    for name, constant in (api["macros"] | constants).items():
        if not NOT_FIXED.fullmatch(name):
            yield name, [constant.get(key) for key in ("value", "value_32", "defaults_of")]
    for name, struct in api["structs"].items():
        yield name, None if name in growing else struct["size"]
        for member in struct["members"]:
            place = f"{name}.{member['name']}"
            yield place, [member[key] for key in ("type", "offset", "size")]
            is_fixed = member["name"] != "struct_size" and place not in CORRECTED_DEFAULTS
            if "default" in member and is_fixed:
                yield f"the default of {place}", without_source(member["default"])


def broken_promises(release, api):
    growing = may_grow(release / "include")
    then, now = dict(promises(api_of(release / "include"), growing)), dict(promises(api, growing))
    return {
        name: f"{fact} became {now.get(name, 'nothing')}"
        for name, fact in then.items()
        if now.get(name, "nothing") != fact
    }


class Releases(unittest.TestCase):
    def test_programs_print_the_same_with_their_own_headers_and_with_ours(self):
        programs = sorted(HERE.glob("*/programs/*.c"))
        self.assertTrue(programs)
        for program in programs:
            for headers in program.parents[1] / "include", HEADERS:
                with self.subTest(program=program, headers=headers):
                    expected = program.with_suffix(".txt").read_text()
                    self.assertEqual(build_and_run(program, headers), expected)

    def test_signatures_constants_defaults_and_layouts_stay(self):
        for release in RELEASES:
            self.assertEqual(broken_promises(release, api_of(HEADERS)), {}, release.name)

    def test_a_broken_promise_is_noticed(self):
        api = json.loads(json.dumps(api_of(RELEASES[0] / "include")))
        del api["functions"]["tlr_version"]
        api["macros"]["TLR_COST_ONE"]["value"] += 1
        api["structs"]["tlr_link"]["size"]["32"] += 8
        api["structs"]["tlr_heights"]["members"][2]["default"]["value"] += 1
        self.assertEqual(
            set(broken_promises(RELEASES[0], api)),
            {"tlr_version", "TLR_COST_ONE", "tlr_link", "the default of tlr_heights.eye"},
        )


@unittest.skipUnless(platform.machine() == "x86_64", "the ABI was recorded on x86-64")
class Abi(unittest.TestCase):
    def test_it_has_only_grown(self):
        for library in LIBRARIES:
            dump = dump_abi(library)
            for release in RELEASES:
                changes = abi_changes(release, library, ElementTree.fromstring(dump))
                self.assertFalse(changes, f"{library}, since {release.name}:\n{changes}")

    def changes_after_adding_to(self, name, offset=None):
        abi = ElementTree.parse(RELEASES[0] / "abi/libtilelore-io.abi").getroot()
        for struct in abi.iterfind(f"{STRUCTS}[@name='{name}']"):
            size = int(struct.get("size-in-bits"))
            member = ElementTree.SubElement(struct, "data-member", struct[0].attrib)
            member.set("layout-offset-in-bits", str(offset or size))
            ElementTree.SubElement(member, "var-decl", struct[0][0].attrib, name="added")
            struct.set("size-in-bits", str(size + 64))
        return abi_changes(RELEASES[0], "tilelore-io", abi)

    def test_only_growth_at_the_end_of_options_and_results_passes(self):
        self.assertFalse(self.changes_after_adding_to("tlr_load_options"))
        self.assertFalse(self.changes_after_adding_to("tlr_scenario"))
        self.assertIn("added", self.changes_after_adding_to("tlr_load_options", offset=264))
        self.assertIn("added", self.changes_after_adding_to("tlr_trip"))


def record(release):
    shutil.copytree(HEADERS, release / "include")
    (release / "abi").mkdir()
    for library in LIBRARIES:
        (release / "abi" / f"lib{library}.abi").write_text(dump_abi(library))
    for program in release.glob("programs/*.c"):
        program.with_suffix(".txt").write_text(build_and_run(program, HEADERS))


if __name__ == "__main__":
    record(HERE / sys.argv[2]) if sys.argv[1:2] == ["--record"] else unittest.main()
