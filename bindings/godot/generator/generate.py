"""Writes the add-on's classes as C, from api/api.json and src/extras.h.

generate.py FOLDER writes methods.c and help.c there. generate.py --print prints methods.c.
"""

import sys
from fnmatch import fnmatchcase
from pathlib import Path

BINDING = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(BINDING.parents[1] / "api"))

import bound  # noqa: E402
import names  # noqa: E402
from extras import add_extras  # noqa: E402
from methods import Method  # noqa: E402
from model import Api, Constant  # noqa: E402
from reference import Reference, as_int64  # noqa: E402
from shapes import Shapes  # noqa: E402

HEADERS = "tilelore.h draw.h io.h io_tiled.h".split()
# A script has Vector2i.MIN and floats in their place.
NOT_CONSTANTS = ("TLR_NO_CELL", "TLR_NO_SCORE", "TLR_COST_*", "TLR_MAX_COST")


def make_methods(api: Api, shapes: Shapes) -> list[Method]:
    skipped = bound.excluded(api, BINDING)
    detailed = names.GIVE_CELLS | names.GIVE_POINTS | names.GIVE_VISIBILITY
    methods = []
    for name, function in api.functions.items():
        if name in skipped or any(fnmatchcase(name, pattern) for pattern in names.INTERNAL):
            continue
        variants = ["", *["details"] * (name in detailed), *["centres"] * (name == "tlr_find_path")]
        methods += [Method(shapes, function, variant) for variant in variants]
    return methods


def whole_constants(api: Api) -> list[Constant]:
    """Godot's classes have only int constants."""
    return [
        constant
        for constant in api.constants.values()
        if isinstance(constant.value, (int, float))
        and constant.value == int(constant.value)
        and abs(constant.value) < 2**64
        and not any(fnmatchcase(constant.name, pattern) for pattern in NOT_CONSTANTS)
    ]


def constants_table(api: Api) -> str:
    listed = [(names.enum_name(e.name), c) for e in api.enums.values() for c in e.constants]
    listed += [("", constant) for constant in whole_constants(api)]
    rows = "".join(
        f'\n    {{"{enum}", "{c.name[4:]}", "{c.word}", {as_int64(c)}}},' for enum, c in listed
    )
    return (
        f"const tlg_constant tlg_constants[] = {{{rows}}};\n"
        "const size_t tlg_constant_count = TLG_COUNT(tlg_constants);"
    )


def class_table(key: str, methods: list[Method]) -> str:
    rows = "".join(method.row() for method in methods if method.key == key)
    destroy = "(void)pointer;"
    if key not in ("main", "world"):
        destroy = f"{names.CLASSES[key]}_destroy(pointer);"
    return (
        f"static void destroy_{key}(void *pointer) {{ {destroy} }}\n"
        f"static const tlg_method methods_of_{key}[] = {{{rows}}};\n"
        f'const tlg_class tlg_class_{key} = {{"{names.class_name(key)}", destroy_{key}, '
        f"methods_of_{key}, TLG_COUNT(methods_of_{key})}};"
    )


def methods_file(api: Api, shapes: Shapes, methods: list[Method]) -> str:
    functions = [method.code() for method in methods]
    classes = ", ".join(f"&tlg_class_{key}" for key in names.CLASSES)
    parts = [
        *(f"#include <tilelore/{header}>" for header in HEADERS),
        '#include "extras.h"',
        '#include "prepared.h"',
        '#include "tile_map.h"',
        *(f"extern const tlg_class tlg_class_{key};" for key in names.CLASSES),
        constants_table(api),
        shapes.tables(),
        *functions,
        *(class_table(key, methods) for key in names.CLASSES),
        f"const tlg_class *const tlg_classes[] = {{{classes}}};",
        "const size_t tlg_class_count = TLG_COUNT(tlg_classes);\n",
    ]
    return "\n".join(parts)


def help_file(documents: dict[str, str]) -> str:
    """The documents are arrays of bytes, as C limits the length of a string."""
    parts = ['#include "tables.h"']
    for name, text in documents.items():
        data = text.encode() + b"\0"
        lines = (",".join(map(str, data[at : at + 40])) for at in range(0, len(data), 40))
        parts.append(f"static const unsigned char {name}[] = {{" + ",\n".join(lines) + "};")
    listed = "".join(f"(const char *){name}, " for name in documents)
    return "\n".join([*parts, f"const char *const tlg_help[] = {{{listed}NULL}};\n"])


def main(target: str) -> None:
    api = Api()
    add_extras(api)
    shapes = Shapes(api)
    methods = make_methods(api, shapes)
    code = methods_file(api, shapes, methods)
    if target == "--print":
        print(code)
        return
    documents = Reference(api, shapes, methods, whole_constants(api)).documents()
    Path(target, "methods.c").write_text(code, encoding="utf-8")
    Path(target, "help.c").write_text(help_file(documents), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
