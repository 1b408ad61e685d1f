"""Decides what each C type is in Python. native/types.h explains the kinds and the forms."""

import keyword
import re
from dataclasses import dataclass, field

import choices
from model import Api, Member, Parameter, Struct, Type, pascal_case

NUMBERS = {
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "size_t": "uintp",
}
# These arrays hold indexes or cell numbers, for which the C value UINT32_MAX means none.
NONE_IN_COMMENT = re.compile(r"TLR_NO_(?!ITEM|ANGLE|ROAD)")
DEFINES_A_SURFACE = ("tlr_graph_def", "tlr_edge_list_def", "tlr_mesh_def")


@dataclass(eq=False)
class Conversion:
    key: str  # The C variable is py_type_KEY.
    kind: str
    c_type: str
    given: str  # The annotation of an argument.
    made: str  # The annotation of a result, which for a class is its name.
    dtype: str = ""
    lanes: int = 0
    comment: str = ""
    words: dict[str, int] = field(default_factory=dict)
    fields: list["Field"] = field(default_factory=list)
    struct: Struct | None = None
    required: int = 0

    @property
    def address(self) -> str:
        return f"&py_type_{self.key}"

    @property
    def given_many(self) -> str:
        if self.kind == "CELL":
            return "Cells"
        return "ArrayLike" if self.dtype else f"Iterable[{self.given}]"

    @property
    def made_many(self) -> str:
        dtype = self.dtype.replace("bool", "bool_")
        return f"NDArray[np.{dtype}]" if dtype else f"tuple[{self.made}, ...]"

    @property
    def has_rules(self) -> bool:
        nested = (each.type for each in self.fields if each.type and self.kind == "OPTIONS")
        return self.key == "rules" or any(each.has_rules for each in nested)

    @property
    def cells(self) -> "Field | None":
        """The member that makes an answer a list of cells."""
        arrays = (each for each in self.fields if each.form == "ARRAY" and self.kind == "RECORD")
        return next((each for each in arrays if each.name == "cells"), None)

    def keywords(self) -> list["Field"]:
        """The members, with those of flattened options in place of the pointer to them."""
        return [
            leaf
            for each in self.fields
            for leaf in (each.type.keywords() if each.type and each.form == "FLATTENED" else [each])
        ]


@dataclass
class Field:
    name: str
    member: Member
    form: str
    type: Conversion | None  # None for a callback
    prefix: str = ""  # The path to the struct that holds the member.
    length: str = ""  # A C expression over the struct `s`.
    set_length: str = ""  # A C statement over `s` and `length`.

    @property
    def given(self) -> str:
        if not self.type:
            return choices.CALLBACKS[self.name][1]
        if self.form in ("ARRAY", "POINTERS"):
            return self.type.given_many
        is_nested = self.form == "POINTER" and self.type.kind == "OPTIONS"
        return f"{self.type.given} | Literal[True]" if is_nested else self.type.given

    @property
    def made(self) -> str:
        assert self.type
        is_one = self.form in ("VALUE", "POINTER")
        name = self.type.made if is_one else self.type.made_many
        may_be_none = "NULL" in self.member.comment or (
            is_one and self.type.kind in ("CELL", "INDEX") and "TLR_NO_" in self.member.comment
        )
        return f"{name} | None" if may_be_none else name


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def short(name: str) -> str:
    return name.removeprefix("tlr_")


def is_pointer_list(type: Type) -> bool:
    return "*const *" in type.text


def scalars() -> list[Conversion]:
    numbers = [
        Conversion(name, "UNSIGNED" if name[0] == "u" else "SIGNED", c_type, "int", "int", name)
        for c_type, name in NUMBERS.items()
    ]
    return [
        *numbers,
        Conversion("bool", "BOOL", "bool", "bool", "bool", "bool"),
        Conversion("double", "DOUBLE", "double", "float", "float", "float64"),
        Conversion("index", "INDEX", "uint32_t", "int", "int", "int32"),
        Conversion("multiplier", "MULTIPLIER", "double", "float | None", "float"),
        Conversion("cost", "COST", "tlr_cost", "float", "float", "float64"),
        Conversion("cell", "CELL", "tlr_cell", "CellLike", "Cell", "int32"),
        Conversion("layer", "LAYER", "tlr_layer", "str | int", "int"),
        Conversion("blocks", "BLOCKS", "uint32_t", "bool | int", "int"),
        Conversion("letter", "LETTER", "char", "str", "str"),
        Conversion("string", "STRING", "const char *", "str", "str"),
    ]


class Conversions:
    """Makes each conversion when it is first asked for, so that no unused one is generated."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.by_key = {each.key: each for each in scalars()}
        self.by_key["layer"].words = {
            name.removeprefix("TLR_LAYER_").lower(): int(constant.value or 0)
            for name, constant in api.constants.items()
            if name.startswith("TLR_LAYER_") and name != "TLR_LAYER_FIRST_NAMED"
        }

    def of(self, parameter: Parameter, comment: str = "") -> Conversion:
        """The conversion of a value, or of what a pointer leads to."""
        type = parameter.type
        if type.kind in ("enum", "struct", "handle"):
            return self.named(type.scalar)
        if type.base == "char":
            return self.by_key["string" if type.depth else "letter"]
        if type.base in ("tlr_cell", "tlr_cost", "tlr_layer"):
            return self.by_key[short(type.base)]
        if parameter.name == "terrain_costs":
            return self.by_key["multiplier"]
        if type.scalar == "uint32_t" and parameter.name == "blocks":
            return self.by_key["blocks"]
        if type.scalar == "uint32_t" and NONE_IN_COMMENT.search(comment):
            return self.by_key["index"]
        return self.by_key[NUMBERS.get(type.scalar, type.scalar)]

    def named(self, name: str) -> Conversion:
        key = "rules" if name == "tlr_path_options" else short(name)
        if key in self.by_key:
            return self.by_key[key]
        title = {"rules": "Rules", "query": "Search"}.get(key, pascal_case(name))
        made = self.by_key[key] = Conversion(key, "", name, title, title)
        if name in self.api.enums:
            made.kind, made.comment = "ENUM", self.api.enums[name].comment
            made.words = {c.word: int(c.value or 0) for c in self.api.enums[name].constants}
        elif name in self.api.handles:
            made.kind, made.c_type, made.comment = "HANDLE", f"{name} *", self.api.handles[name]
            made.given = "Cells" if key == "cell_set" else title
        else:
            self._describe_struct(made, self.api.structs[name])
        return made

    def _describe_struct(self, made: Conversion, struct: Struct) -> None:
        made.struct, made.comment = struct, struct.comment
        made.kind = "OPTIONS" if struct.init else "TUPLE" if self._is_plain(struct) else "RECORD"
        made.fields = self._fields(struct, made.kind)
        if made.key == "rules":
            made.c_type = "py_rules"
            mover = self._fields(self.api.structs["tlr_mover_def"], made.kind)
            for prefix, fields in (("mover.", mover), ("options.", made.fields)):
                for each in fields:
                    each.prefix = prefix
            made.fields = mover + made.fields
        elif made.kind == "RECORD":
            made.fields.sort(key=lambda each: each.form in ("VALUE", "INLINE_ARRAY"))
        elif made.kind == "TUPLE":
            self._describe_tuple(made, struct)

    def _describe_tuple(self, made: Conversion, struct: Struct) -> None:
        types = [each.type for each in made.fields if each.type]
        is_uniform = len(set(types)) == 1 and types[0].kind in ("DOUBLE", "SIGNED")
        if is_uniform and types[0].kind == "DOUBLE":
            made.dtype, made.lanes = types[0].dtype, len(types)
        strings = [i + 1 for i, each in enumerate(types) if each.kind == "STRING"]
        usual = len(types) if is_uniform else max(strings, default=1)
        made.required = choices.REQUIRED_MEMBERS.get(struct.name, usual)
        made.given = f"Sequence[{types[0].given if is_uniform else 'Any'}]"
        if types[0].kind == "CELL":
            made.given += " | CellLike"

    def _shown(self, struct: Struct) -> list[Member]:
        return [
            member
            for member in struct.members
            if not {member.name, f"{short(struct.name)}.{member.name}"} & {*choices.HIDDEN}
        ]

    def _is_plain(self, struct: Struct) -> bool:
        """A tuple is always true, so an answer that says `visible` must be a record."""

        def is_plain(member: Member) -> bool:
            if member.pointer:
                return member.pointer.role == "string" or struct.name == "tlr_viewer"
            if member.type.kind == "struct":
                return self._is_plain(self.api.structs[member.type.scalar])
            return not member.type.length and member.name != "visible"

        return all(map(is_plain, self._shown(struct)))

    def _fields(self, struct: Struct, kind: str) -> list[Field]:
        fields = [self._field(struct, member, kind) for member in self._shown(struct)]
        pattern = r"s->(\w*count) =" if kind == "OPTIONS" else r"^s->(\w*count)$"
        texts = [each.set_length if kind == "OPTIONS" else each.length for each in fields]
        counts = {name for text in texts for name in re.findall(pattern, text)}
        if struct.name == "tlr_edge_list_def":
            counts.remove("cell_count")  # The caller may give it in place of positions.
        return [each for each in fields if each.name not in counts]

    def _field(self, struct: Struct, member: Member, kind: str) -> Field:
        name, pointer = python_name(member.name), member.pointer
        if pointer and pointer.role == "callback":
            return Field(name, member, "CALLBACK", None)
        type = self.of(member, member.comment)
        if struct.name in DEFINES_A_SURFACE and type.kind == "CELL":
            type = self.by_key["index"]
        if member.type.length:
            return Field(name, member, "INLINE_ARRAY", type, length=str(member.type.length))
        if not pointer or pointer.role in ("handle", "string"):
            return Field(name, member, "VALUE", type)
        if pointer.role == "in":
            is_flattened = f"{short(struct.name)}.{member.name}" in choices.FLATTENED
            return Field(name, member, "FLATTENED" if is_flattened else "POINTER", type)
        if pointer.per == "cell" and kind == "RECORD":
            return Field(name, member, "GRID", type)
        if pointer.per == "source":
            return Field(name, member, "ARRAY", type)
        return self._array_field(struct, Field(name, member, "ARRAY", type), kind)

    def _array_field(self, struct: Struct, array: Field, kind: str) -> Field:
        member = array.member
        assert member.pointer and array.type
        if is_pointer_list(member.type) and array.type.kind != "STRING":
            array.form = "POINTERS"
        length = member.pointer.length or f"{member.pointer.per or member.name[:-1]}_count"
        names = {each.name for each in struct.members}
        assert names & {*re.findall(r"\w+", length)}, f"{struct.name}.{member.name} has no length"
        array.length = re.sub(r"(?<![\w>])[a-z_]+", lambda name: f"s->{name[0]}", length)
        solved = re.fullmatch(r"(?:(\d+) \* )?(\w+)(?: \+ (\d+))?", length)
        if solved and kind == "OPTIONS":
            factor, count, more = solved[1] or 1, solved[2], solved[3] or 0
            c_type = next(each.type.text for each in struct.members if each.name == count)
            value = f"(length ? length - {more} : 0)" if more else f"length / {factor}"
            array.set_length = f"s->{count} = ({c_type})({value});"
        return array
