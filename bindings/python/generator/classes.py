"""Gathers the methods into classes, with the signatures and documentation that Python shows."""

import ast
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

import bound
import choices
from comments import Comments, explain_statuses
from conversions import Conversion, Conversions
from methods import Builder, Method, place
from model import Api, Function

FOLDER = Path(__file__).resolve().parents[1]
# The C code in native/ or choices.py names these, whether or not a generated method does.
NAMED_BY_HAND = "tlr_encoding tlr_file_details tlr_load_options tlr_opened_door tlr_status".split()
LIST_SLOTS = {
    "sq_length": "py_cells_length",
    "sq_contains": "py_cells_contain",
    "tp_iter": "py_cells_iterate",
}
SEQUENCE_SLOTS = {"sq_item": "py_cells_item", "mp_subscript": "py_cells_subscript"}


@dataclass
class Entry:
    """A method or a property."""

    name: str
    declaration: str  # A method's parameters and result, or a property's type.
    function: str
    doc: str
    is_static: bool = False
    closure: str = "NULL"

    @property
    def text_signature(self) -> str:
        """The parameters without annotations, as inspect.signature() reads them."""
        definition = ast.parse(f"def f{self.declaration}: ...").body[0]
        assert isinstance(definition, ast.FunctionDef)
        for node in ast.walk(definition.args):
            if isinstance(node, ast.arg):
                node.annotation = None
        parameters = ast.unparse(definition.args).removeprefix("cls").lstrip(", ")
        return f"({parameters})".replace("(self", "($self")


@dataclass
class Class:
    type: Conversion
    doc: str
    constructor: Entry | None = None
    methods: list[Entry] = field(default_factory=list)
    properties: list[Entry] = field(default_factory=list)
    slots: dict[str, str] = field(default_factory=dict)


def options_name(options: list[Conversion]) -> str:
    """The TypedDict of a method's keywords."""
    names = [each.made for each in options]
    return names[0] if len(names) == 1 else f"_{'And'.join(names)}"


def declare(method: Method) -> str:
    parameters = ["cls"] if method.name == "__new__" else [] if method.is_static else ["self"]
    for each in method.arguments:
        if each.needs_keyword and "*" not in parameters:
            parameters.append("*")
        default = "" if each.default is None else f" = {each.default}"
        parameters.append(f"{each.name}: {each.annotation}{default}")
    if method.options:
        parameters.append(f"**options: Unpack[{options_name(method.options)}]")
    return f"({', '.join(parameters)}) -> {method.returns}"


def check_keywords(method: Method) -> None:
    positional = {
        name for each in method.options for name in choices.POSITIONAL.get(each.c_type, ())
    }
    names = [each.name for each in method.arguments if each.name not in positional]
    names += [keyword.name for each in method.options for keyword in each.keywords()]
    assert len(names) == len(set(names)), f"{method.title} has two keywords of one name"


class Binding:
    def __init__(self, api: Api) -> None:
        self.api = api
        conversions = Conversions(api)
        for name in NAMED_BY_HAND:
            conversions.named(name)
        self.methods = [place(conversions, *each) for each in self._plans()]
        for method in self.methods:
            Builder(conversions, method).build()
            check_keywords(method)
        self.types = list(conversions.by_key.values())
        names = {f"tlr_{each.key}": each.made for each in self.types}
        names |= {each.function.name: each.title for each in reversed(self.methods)}
        self.comments = Comments(api, names | {"tlr_path_options": "Rules"})
        self.classes = [self._class(t) for t in self.types if t.kind in ("HANDLE", "RECORD")]
        self.functions = [self._entry(each) for each in self.methods if not each.owner]
        self.functions += [self._written(each) for each in choices.WRITTEN if not each.owner]
        for each in self.functions:
            each.is_static = False

    def _plans(self) -> list[tuple[Function, choices.Plan]]:
        excluded = bound.excluded(self.api, FOLDER)
        assert choices.PLANS.keys() <= self.api.functions.keys()
        plans = []
        for name, function in self.api.functions.items():
            is_internal = any(fnmatchcase(name, pattern) for pattern in choices.INTERNAL)
            usual = [] if is_internal or name in excluded else [choices.Plan()]
            plans += [(function, plan) for plan in choices.PLANS.get(name, usual)]
        return plans

    def _entry(self, method: Method) -> Entry:
        comment = method.plan.doc or explain_statuses(method.function.comment, method.returns)
        doc = self.comments.plain(comment, is_method=True)
        if method.options:
            doc += f"\n\nIt takes the keywords of {' and '.join(o.made for o in method.options)}."
        if method.is_property:
            return Entry(method.name, method.returns, f"get_{method.c_name}", doc)
        return Entry(method.name, declare(method), method.c_name, doc, method.is_static)

    def _written(self, written: choices.Written) -> Entry:
        name, bracket, rest = written.stub.partition("(" if "->" in written.stub else ": ")
        declaration = f"({rest}" if bracket == "(" else rest
        return Entry(name, declaration, written.function, self.comments.plain(written.doc))

    def _class(self, type: Conversion) -> Class:
        made = Class(type, choices.CLASS_DOCS.get(type.made) or self.comments.plain(type.comment))
        for method in self.methods:
            if method.owner is type and method.name == "__new__":
                made.constructor = self._entry(method)
            elif method.owner is type:
                (made.properties if method.is_property else made.methods).append(
                    self._entry(method)
                )
        for each in choices.WRITTEN:
            if each.owner == type.made:
                (made.methods if "->" in each.stub else made.properties).append(self._written(each))
        self._add_members(made)
        if type.cells or type.key in ("cell_set", "range"):
            add_cell_list(made)
        names = [each.name for each in made.methods + made.properties]
        assert len(names) == len(set(names)), f"{type.made} has two members of one name"
        return made

    def _add_members(self, made: Class) -> None:
        type = made.type
        family = type.kind.lower()
        made.slots["tp_dealloc"] = f"py_dealloc_{family}"
        if type.kind == "HANDLE":
            made.slots["tp_traverse"] = "py_traverse_handle"
        if type.key in ("sight", "shot"):
            made.slots["nb_bool"] = "py_record_is_visible"
        for index, each in enumerate(type.fields):
            if each is not type.cells:
                closure = f"(void *)&members_of_{type.key}[{index}]"
                doc = self.comments.plain(each.member.comment)
                made.properties.append(
                    Entry(each.name, each.made, "py_record_member", doc, closure=closure)
                )
        if f"tlr_{type.key}" in choices.HAVE_A_STATUS:
            doc = 'The outcome of the question, such as "found", "partial" or "unreachable".'
            made.properties.append(Entry("status", "Status", f"py_{family}_status", doc))
        is_of_a_surface = type.key in (
            "world",
            "surface",
            "projector",
            "view",
            "tile",
            "mask",
            "mesh",
        )
        if not is_of_a_surface and all(each.name != "world" for each in type.fields):
            doc = "The world that this belongs to."
            made.properties.append(Entry("world", "World", f"py_{family}_world", doc))


def add_cell_list(made: Class) -> None:
    made.slots |= LIST_SLOTS | ({} if made.type.key == "cell_set" else SEQUENCE_SLOTS)
    made.properties += [
        Entry(
            "cells",
            "NDArray[np.int32]",
            "py_cells_array",
            "A new array with a row (x, y) for each cell.",
        ),
        Entry(
            "numbers",
            "NDArray[np.uint32]",
            "py_cells_numbers",
            "A new array of the cells' numbers.",
        ),
        Entry(
            "mask",
            "NDArray[np.bool_]",
            "py_cells_mask",
            "A new array, indexed [y, x], that is True on the cells.",
        ),
    ]
