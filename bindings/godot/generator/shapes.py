"""The Godot form of each C type, and the tables that describe those types to the add-on."""

import re
from dataclasses import dataclass, field

import names
from model import Api, Function, Member, Parameter, Struct

INTEGERS = re.compile(r"u?int\d+_t|size_t|ptrdiff_t|int")
# Each type's kind, its C type, and the Godot types of one value and of an array.
PLAIN = {
    "bool": ("BOOL", "bool", "BOOL", "PACKED_BYTE_ARRAY"),
    "double": ("REAL", "double", "FLOAT", "PACKED_FLOAT64_ARRAY"),
    "cost": ("COST", "tlr_cost", "FLOAT", "PACKED_FLOAT64_ARRAY"),
    "cell": ("CELL", "tlr_cell", "VECTOR2I", "ARRAY"),
    "centre": ("CENTRE", "tlr_cell", "VECTOR2", "PACKED_VECTOR2_ARRAY"),
    "point": ("POINT", "tlr_point", "VECTOR2", "PACKED_VECTOR2_ARRAY"),
    "leg": ("LEG", "tlr_point", "VECTOR2", "PACKED_VECTOR2_ARRAY"),
    "vector2": ("VECTOR2", "tlr_point", "VECTOR2", "PACKED_VECTOR2_ARRAY"),
    "vector": ("VECTOR3", "tlr_vector", "VECTOR3", "PACKED_VECTOR3_ARRAY"),
    "coords": ("VECTOR3I", "tlr_coords", "VECTOR3I", "ARRAY"),
    "hex": ("VECTOR3I", "tlr_hex", "VECTOR3I", "ARRAY"),
    "gd_rect2i": ("RECT2I", "gd_rect2i", "RECT2I", "ARRAY"),
    "char": ("LETTER", "char", "STRING", "ARRAY"),
    "string": ("STRING", "const char *", "STRING", "ARRAY"),
}
INTEGER_ARRAYS = {"uint8_t": "PACKED_BYTE_ARRAY", "int32_t": "PACKED_INT32_ARRAY"}
SHARED = ("cell", "path_options", "mover_def")


@dataclass
class Shape:
    name: str
    kind: str
    c_type: str
    single: str
    array: str = "ARRAY"
    class_name: str = ""
    fields: str = ""
    keys: list[tuple[Member, str]] = field(default_factory=list)  # with the type of each, as text

    @property
    def reference(self) -> str:
        return f"&tlg_type_{self.name}"

    def type_name(self, as_array: bool = False) -> str:
        """As GDScript spells it."""
        if as_array and self.array == "ARRAY":
            return f"Array[{godot_name(self.single)}]"
        return godot_name(self.array) if as_array else self.class_name or godot_name(self.single)


def godot_name(godot_type: str) -> str:
    if godot_type in ("BOOL", "INT", "FLOAT"):
        return godot_type.lower()
    return "".join(word.capitalize() for word in godot_type.replace("NIL", "VARIANT").split("_"))


def is_array(each: Parameter) -> bool:
    return bool(each.pointer and each.pointer.role.endswith("array"))


def length_of(each: Parameter) -> str:
    """A C expression over the other parameters or members."""
    assert each.pointer
    per = {
        "cell": "tlr_world_cell_count(call->world->world)",
        "source": "call->sources",
        "ray cell": "call->ray_cells",
    }
    if each.pointer.per:
        return per[each.pointer.per]
    return each.pointer.length or ""


class Shapes:
    """Makes each type's table on first use."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.known: dict[str, Shape] = {}
        self.keys: list[str] = []
        self.code: list[str] = []
        self.trampolines: set[str] = set()

    def key(self, name: str) -> int:
        if name not in self.keys:
            self.keys.append(name)
        return self.keys.index(name)

    def add(self, shape: Shape) -> Shape:
        return self.known.setdefault(shape.name, shape)

    def plain(self, name: str) -> Shape:
        return self.add(Shape(name, *PLAIN[name]))

    def integer(self, c_type: str) -> Shape:
        kind = "UNSIGNED" if c_type[0] in "us" else "SIGNED"
        array = INTEGER_ARRAYS.get(c_type, "PACKED_INT64_ARRAY")
        return self.add(Shape(c_type, kind, c_type, "INT", array))

    def enum(self, name: str) -> Shape:
        listed = [constant.name for enum in self.api.enums.values() for constant in enum.constants]
        constants = self.api.enums[name].constants
        first = listed.index(constants[0].name)
        fields = f".count = {len(constants)}, .constants = tlg_constants + {first}"
        enum = f"Tilelore.{names.enum_name(name)}"
        return self.add(Shape(name[4:], "ENUM", name, "INT", "PACKED_INT64_ARRAY", enum, fields))

    def handle(self, c_type: str, is_written: bool = False, may_be_null: bool = True) -> Shape:
        key = names.CLASS_OF_TYPE[c_type]
        name = key + "_handle" + "_written" * is_written + "_or_null" * may_be_null
        fields = f".of_class = &tlg_class_{key}, .is_written = {is_written:d}"
        fields += f", .may_be_null = {may_be_null:d}"
        return self.add(
            Shape(name, "HANDLE", "void *", "OBJECT", "ARRAY", names.class_name(key), fields)
        )

    def pointer(self, target: Shape) -> Shape:
        name, fields = f"{target.name}_pointer", f".target = {target.reference}"
        return self.add(Shape(name, "POINTER", "void *", "DICTIONARY", fields=fields))

    def value(self, each: Parameter, owner: Function | Struct) -> Shape:
        """The shape of the type that is left when every star is taken away."""
        base, scalar = each.type.base, each.type.scalar
        if base == "tlr_point":
            return self.plain(names.point_kind(owner.header, owner.name, each.name))
        if base.removeprefix("tlr_") in PLAIN:
            return self.plain(base.removeprefix("tlr_"))
        if scalar == "void" or INTEGERS.fullmatch(scalar):
            return self.integer("uint8_t" if scalar == "void" else scalar)
        if each.type.kind == "enum":
            return self.enum(scalar)
        if each.type.kind == "struct":
            return self.struct("tlr_view" if base == "tlg_view_contents" else scalar)
        raise ValueError(f"{owner.name}.{each.name}: Godot has no form for {each.type.text}")

    def behind(self, each: Parameter, owner: Function | Struct, stars: int) -> Shape:
        """The shape of the type that is left when so many stars are taken away."""
        if each.type.depth == stars:
            return self.value(each, owner)
        if each.type.base == "char":
            return self.plain("string")
        if each.type.base in names.CLASS_OF_TYPE:
            return self.handle(each.type.base, may_be_null=not stars)
        return self.pointer(self.value(each, owner))

    # ---- Structs ----

    def struct(self, name: str) -> Shape:
        if name[4:] in self.known:
            return self.known[name[4:]]
        struct = self.api.structs[name]
        shape = self.add(Shape(name[4:], "STRUCT", name, "DICTIONARY"))
        rows = [self.member(struct, member, shape) for member in visible_members(struct)]
        assert len(rows) <= 64, f"{name} has more members than a tlg_record has bits"
        self.code.append(
            f"static const tlg_member members_of_{shape.name}[] = {{{''.join(rows)}}};"
        )
        shape.fields = f".count = {len(rows)}, .members = members_of_{shape.name}"
        if struct.init:
            body = f"{struct.init}(record, sizeof({name}));"
            self.code.append(f"static void init_{shape.name}(void *record) {{ {body} }}")
            shape.fields += f", .init = init_{shape.name}"
        return shape

    def member(self, struct: Struct, member: Member, shape: Shape) -> str:
        row = f'\n    {{.name = "{member.name}", .key = {self.key(member.name)}, '
        row += f".offset = offsetof({struct.name}, {member.name}), "
        if member.type.base == "tlr_error":
            return row + ".form = TLG_ERROR},"
        if member.signature:
            shape.keys.append((member, "Callable"))
            trampoline = self.trampoline(member.signature, struct.name)
            row += f".form = TLG_CALLBACK, .trampoline = (void (*)(void)){trampoline}, "
            return row + f".partner_offset = offsetof({struct.name}, context)}},"
        has_items = is_array(member) or member.type.length is not None
        item = self.behind(member, struct, int(is_array(member)))
        shape.keys.append((member, item.type_name(has_items)))
        row += f".type = {item.reference}"
        if not has_items:
            return row + "},"
        length = member_length(struct, member)
        row += f", .length = {self.length_function(struct, member, length)}"
        row += f", .form = {'TLG_ARRAY' if member.pointer else 'TLG_IN_PLACE'}"
        row += f", .is_optional = {bool(member.pointer and member.pointer.optional):d}"
        if length in (each.name for each in struct.members):
            row += f", .partner_offset = offsetof({struct.name}, {length})"
            row += f", .partner_size = sizeof((({struct.name} *)0)->{length})"
        return row + "},"

    def length_function(self, struct: Struct, member: Member, length: str) -> str:
        name = f"length_of_{struct.name[4:]}_{member.name}"
        for each in struct.members:
            cast = "" if each.pointer else "(size_t)"
            length = re.sub(rf"(?<![>\w]){each.name}\b", f"{cast}self->{each.name}", length)
        if (struct.name, member.name) == ("tlr_sight", "cells"):
            length = f"call->ray_cells = {length}"
        self.code.append(
            f"static size_t {name}(tlg_call *call, const void *record) {{\n"
            f"    const {struct.name} *self = record;\n"
            f"    (void)call, (void)self;\n    return {length};\n}}"
        )
        return name

    def trampoline(self, signature: Function, owner: str) -> str:
        """A C callback that runs the Callable in its context."""
        name = f"call_{owner[4:]}_{signature.name.removeprefix('tlr_')}"
        if name in self.trampolines:
            return name
        self.trampolines.add(name)
        given = signature.parameters[1:]
        declared = ", ".join(f"{each.type.text} {each.name}" for each in given)
        types = ", ".join(self.value(each, signature).reference for each in given)
        values = ", ".join(f"&{each.name}" for each in given)
        result, shape = signature.returns.type.text, self.value(signature.returns, signature)
        self.code.append(
            f"static {result} {name}(void *context, {declared}) {{\n"
            f"    static const tlg_type *const types[] = {{{types}}};\n"
            f"    const void *values[] = {{{values}}};\n    {result} answer;\n"
            f"    return tlg_call_back(context, types, values, {len(given)}, {shape.reference}, "
            f"&answer) ? answer : {names.FALLBACKS.get(signature.name, 'false')};\n}}"
        )
        return name

    def tables(self) -> str:
        declarations, definitions = [], []
        for shape in self.known.values():
            head = f"{'static ' * (shape.name not in SHARED)}const tlg_type tlg_type_{shape.name}"
            declarations += [f"{head};"] * (shape.name not in SHARED)
            definitions.append(
                f"{head} = {{.kind = TLG_{shape.kind}, .size = sizeof({shape.c_type}), "
                f".single = GD_TYPE({shape.single}), .array = GD_TYPE({shape.array}), "
                f"{shape.fields}}};"
            )
        keys = ", ".join(f'"{key}"' for key in self.keys)
        definitions += [
            f"const char *const tlg_key_names[] = {{{keys}}};",
            f"gd_variant tlg_keys[{len(self.keys)}];",
            "const size_t tlg_key_count = TLG_COUNT(tlg_keys);",
        ]
        return "\n".join([*declarations, *self.code, *definitions])


def member_length(struct: Struct, member: Member) -> str:
    if (struct.name, member.name) == ("tlr_edge_list_def", "positions"):
        return "cell_count"  # There is no world yet to count the cells.
    return str(member.type.length) if member.type.length else length_of(member)


def visible_members(struct: Struct) -> list[Member]:
    """An array has its own length, so a count is no key unless another length is made from it."""
    lengths = [member_length(struct, member) for member in struct.members if is_array(member)]

    def is_visible(member: Member) -> bool:
        if {member.name, f"{struct.name}.{member.name}"} & names.HIDDEN:
            return False
        if member.pointer and member.pointer.role in ("context", "out", "out-owned"):
            return member.type.base == "tlr_error"
        is_count = member.name in lengths and re.search("count$|^size$", member.name)
        is_in_formula = any(
            re.search(rf"\b{member.name}\b.|.\b{member.name}\b", e) for e in lengths
        )
        return not is_count or is_in_formula

    return list(filter(is_visible, struct.members))
