"""Writes _types.py, with the named tuples, keywords and constants, and the stub of _native."""

import ast
import math
import textwrap
from collections.abc import Iterator

import choices
from classes import FOLDER, Binding, Class, Entry, options_name
from conversions import Conversion, Field

HEADER = """# Generated from api/api.json. Do not edit.
from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypedDict, Unpack
from typing import final, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arrays import Buffer, Cell, CellLike, Cells, FilePath
"""
LIST_STUB = '''
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Cell]: ...
    def __contains__(self, cell: CellLike) -> bool: ...
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.int32]: ...
    @property
    def where(self) -> tuple[NDArray[np.int32], ...]:
        """The index that selects the cells, in order, from an array that is indexed [y, x]."""
'''
SEQUENCE_STUB = """
    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cell]: ...
"""
ZERO = {"BOOL": "False", "DOUBLE": "0.0", "COST": "0.0"}
# Python says these with None, with inf or with a word.
UNUSED_CONSTANTS = ("TLR_NO_CELL", "TLR_NO_UNIT", "TLR_NO_SCORE", "TLR_COST_INFINITE", "TLR_LAYER_")


def docstring(text: str, depth: int) -> str:
    escaped = text.replace("\\", "\\\\").replace('"""', "'''")
    return textwrap.indent(f'"""{escaped}\n"""\n', "    " * depth) if text else ""


# ---- _types.py ----


def write_constants(binding: Binding) -> Iterator[tuple[str, str]]:
    for constant in binding.api.constants.values():
        if constant.name.startswith(UNUSED_CONSTANTS):
            continue
        name, value = constant.name.removeprefix("TLR_"), constant.value
        if name == "MAX_COST":
            value = math.floor(
                int(value or 0) / int(binding.api.constants["TLR_COST_ONE"].value or 1)
            )
        doc = docstring(binding.comments.plain(constant.comment), 0)
        yield name, f"{name} = {value!r}\n{doc}"


def write_enum(binding: Binding, type: Conversion) -> str:
    constants = [c for c in binding.api.enums[type.c_type].constants if "_ERROR_" not in c.name]
    meanings = [f'"{c.word}": {binding.comments.plain(c.comment)}' for c in constants if c.comment]
    doc = "\n\n".join(filter(None, [binding.comments.plain(type.comment), "\n".join(meanings)]))
    words = ", ".join(f'"{each.word}"' for each in constants)
    return f"{type.made}: TypeAlias = Literal[{words}]\n{docstring(doc, 0)}"


def tuple_default(field: Field) -> str:
    assert field.type
    if field.form != "VALUE" or field.type.kind in ("TUPLE", "CELL"):
        return " = None  # type: ignore[assignment, unused-ignore]"
    if field.type.kind == "ENUM":
        return f" = {next(word for word, value in field.type.words.items() if not value)!r}"
    return f" = {ZERO.get(field.type.kind, '0')}"


def write_tuple(binding: Binding, type: Conversion) -> str:
    text = f"class {type.made}(NamedTuple):\n{docstring(binding.comments.plain(type.comment), 1)}"
    for index, field in enumerate(type.fields):
        default = tuple_default(field) if index >= type.required else ""
        ignore = "  # type: ignore[assignment]" if field.name in ("count", "index") else ""
        text += f"    {field.name}: {field.made}{default}{ignore}\n"
        text += docstring(binding.comments.plain(field.member.comment), 1)
    return text


def describe_keyword(binding: Binding, field: Field) -> str:
    comment = " ".join(binding.comments.plain(field.member.comment).split())
    default = field.member.default
    if field.type and field.type.kind == "ENUM":
        default = next(word for word, value in field.type.words.items() if value == default)
    elif not field.type or field.type.kind not in ("BOOL", "SIGNED", "UNSIGNED", "DOUBLE"):
        default = None
    elif "TLR_" in (field.member.default_source or ""):
        default = None
    if default is not None and field.form == "VALUE":
        comment += f" The default is {default!r}."
    return textwrap.fill(comment.strip(), 88)


def write_options(binding: Binding, type: Conversion) -> str:
    fields = [f for f in type.keywords() if f.name not in choices.POSITIONAL.get(type.c_type, ())]
    docs = {field.name: describe_keyword(binding, field) for field in fields}
    listing = "\n".join(
        f"{name}\n{textwrap.indent(doc, '    ')}".strip() for name, doc in docs.items()
    )
    text = f"class {type.made}(TypedDict, total=False):\n"
    text += docstring(f"{binding.comments.plain(type.comment)}\n\n{listing}".strip(), 1)
    for field in fields:
        text += f"    {field.name}: {field.given} | None\n{docstring(docs[field.name], 1)}"
    return text


def write_types(binding: Binding) -> str:
    parts = dict(write_constants(binding))
    for type in binding.types:
        if type.kind == "ENUM":
            parts[type.made] = write_enum(binding, type)
        elif type.kind == "TUPLE":
            parts[type.made] = write_tuple(binding, type)
        elif type.kind == "OPTIONS":
            parts[type.made] = write_options(binding, type)
    classes = "if TYPE_CHECKING:\n    from ._native import View\n"
    return "\n".join([HEADER, classes, f"__all__ = {list(parts)}\n", *parts.values()])


# ---- _native.pyi ----


def write_method(entry: Entry, depth: int, is_property: bool = False) -> str:
    decorator = "@property\n" if is_property else "@staticmethod\n" if entry.is_static else ""
    declaration = f"(self) -> {entry.declaration}" if is_property else entry.declaration
    decorator = "" if entry.name == "__new__" else decorator
    text = textwrap.indent(f"{decorator}def {entry.name}{declaration}:\n", "    " * depth)
    return text + (docstring(entry.doc, depth + 1) or "    " * (depth + 1) + "...\n")


def python_methods() -> Iterator[tuple[str, str]]:
    """The class and the stub of each method that the package adds with @method_of."""
    for path in sorted((FOLDER / "tilelore").glob("*.py")):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if not isinstance(node, ast.FunctionDef) or not node.decorator_list:
                continue
            mark = node.decorator_list.pop(0)
            if not isinstance(mark, ast.Call) or ast.unparse(mark.func) != "method_of":
                continue
            node.name = ast.literal_eval(mark.args[0])
            node.body = node.body[:1] if ast.get_docstring(node) else [ast.Expr(ast.Constant(...))]
            if node.args.args[0].arg == "self":
                node.args.args[0].annotation = None
            node.decorator_list += [ast.Name(each.arg[3:]) for each in mark.keywords if each.arg]
            for owner in mark.args[1:]:
                yield ast.unparse(owner), textwrap.indent(ast.unparse(node), "    ") + "\n"


def write_class(each: Class, added: list[tuple[str, str]]) -> str:
    text = f"@final\nclass {each.type.made}:\n{docstring(each.doc, 1)}"
    text += write_method(each.constructor, 1) if each.constructor else ""
    text += "".join(write_method(entry, 1, is_property=True) for entry in each.properties)
    text += "".join(write_method(entry, 1) for entry in each.methods)
    text += LIST_STUB if "tp_iter" in each.slots else ""
    text += SEQUENCE_STUB if "sq_item" in each.slots else ""
    return text + "".join(stub for owner, stub in added if owner == each.type.made)


def write_stub(binding: Binding) -> str:
    merged = {options_name(m.options): m.options for m in binding.methods if len(m.options) > 1}
    added = list(python_methods())
    return "\n".join(
        [
            f"{HEADER}from ._types import *\n",
            *(
                f"class {name}({', '.join(o.made for o in bases)}): ..."
                for name, bases in merged.items()
            ),
            *(write_class(each, added) for each in binding.classes),
            *(write_method(each, 0) for each in binding.functions),
        ]
    )
