"""What each C type becomes in C#, and the code that converts its values."""

import enum
import re
from dataclasses import dataclass
from functools import cache

from model import Member, Parameter, Type
from names import API, HIDDEN_MEMBERS, INTEGERS, identifier, type_name


class UnsupportedError(Exception):
    """The generator has no rule for a declaration."""


class Kind(enum.Enum):
    VALUE = enum.auto()  # a record struct
    OPTIONS = enum.auto()  # a class that starts from the library's defaults
    RESULT = enum.auto()  # a class that receives a copy of an answer, and can be filled again
    OWNED = enum.auto()  # a disposable class that owns a native struct
    PART = enum.auto()  # a struct that reads a part of an owned struct in place


RAW_SCALARS = {
    "bool": "byte",
    "char": "byte",
    "double": "double",
    "int16_t": "short",
    "int32_t": "int",
    "int64_t": "long",
    "ptrdiff_t": "nint",
    "size_t": "nuint",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "void": "void",
}


def role(item: Parameter) -> str:
    return item.pointer.role if item.pointer else ""


def visible_members(struct: str) -> list[Member]:
    return [
        member
        for member in API.structs[struct].members
        if role(member) != "context"
        and not {member.name, f"{struct}.{member.name}"} & HIDDEN_MEMBERS
    ]


@cache
def reachable(struct: str) -> frozenset[str]:
    """A struct, and all the structs that it holds or points at."""
    found, waiting = set(), [struct]
    while waiting:
        name = waiting.pop()
        if name in API.structs and name not in found:
            found.add(name)
            waiting += [member.type.scalar for member in visible_members(name)]
    return frozenset(found)


@cache
def kind_of(struct: str) -> Kind | None:
    if struct not in API.structs:
        return None
    if API.structs[struct].init:
        return Kind.OPTIONS
    if API.destructor(struct):
        return Kind.OWNED
    if struct == "tlr_memory_file" or not any(map(borrows, visible_members(struct))):
        return Kind.VALUE
    is_part = any(struct in reachable(owner) for owner in API.structs if API.destructor(owner))
    return Kind.PART if is_part else Kind.RESULT


def borrows(member: Member) -> bool:
    """Whether a member leads to memory of the library's, other than text and options."""
    if member.type.depth == 0:
        return kind_of(member.type.scalar) in (Kind.PART, Kind.RESULT)
    target = API.structs.get(member.type.scalar)
    return role(member) != "string" and not (target and target.init)


def is_handle(ctype: Type) -> bool:
    return ctype.kind == "handle" or kind_of(ctype.scalar) == Kind.OWNED


def is_bytes(ctype: Type) -> bool:
    return ctype.scalar == "void"


def raw_element(ctype: Type) -> str:
    if ctype.kind == "enum":
        return type_name(ctype.scalar)
    return ctype.scalar if ctype.kind == "struct" else RAW_SCALARS[ctype.scalar]


def raw_type(ctype: Type) -> str:
    """The blittable type that P/Invoke passes."""
    if ctype.kind == "callback":
        return "IntPtr"
    if is_handle(ctype):
        return "IntPtr" + "*" * (ctype.depth - 1)
    return raw_element(ctype) + "*" * ctype.depth


@dataclass(frozen=True)
class Conversion:
    """A public type, with expressions in which {} stands for the value to convert."""

    public: str
    to_raw: str
    from_raw: str


def uses_cells(struct: str) -> bool:
    """Whether converting a value needs the call's context, for its cells or its pointers."""
    members = [member for name in reachable(struct) for member in visible_members(name)]
    return any(member.type.base == "tlr_cell" or member.type.depth for member in members)


def conversion(owner: str, item: Parameter) -> Conversion:
    """How one value of a parameter or member converts, or one element if that is an array."""
    ctype = item.type
    if role(item) == "string" or (ctype.scalar == "char" and ctype.depth):
        return Conversion("string", "call.WriteText({})", "Interop.ReadText({})")
    if ctype.kind == "enum":
        return Conversion(type_name(ctype.scalar), "{}", "{}")
    if kind_of(ctype.scalar) == Kind.VALUE:
        rest = ", call" if uses_cells(ctype.scalar) else ""
        to_raw, from_raw = (f"Interop.{way}({{}}{rest})" for way in ("ToRaw", "FromRaw"))
        return Conversion(type_name(ctype.scalar), to_raw, from_raw)
    if ctype.kind != "scalar":
        raise UnsupportedError(f"{owner}.{item.name} is no plain value")
    return scalar_conversion(owner, item)


def scalar_conversion(owner: str, item: Parameter) -> Conversion:
    ctype, raw = item.type, raw_element(item.type)
    if ctype.scalar == "bool":
        return Conversion("bool", "({} ? (byte)1 : (byte)0)", "{} != 0")
    if ctype.scalar == "char":
        return Conversion("char", "(byte)Math.Min({}, (char)255)", "(char){}")
    keys = (f"{owner}.{item.name}", ctype.base, item.name)
    public = next((INTEGERS[key] for key in keys if key in INTEGERS), None)
    if not public and ctype.base == "tlr_cell":
        return Conversion("Cell", "call.WriteCell({})", "call.Grid.ToCell({})")
    if ctype.base == "tlr_cost":
        return Conversion("double", "Interop.ToCost({})", "Native.tlr_cost_to_steps({})")
    if raw == "nuint":
        public = "long" if "bytes" in (owner if item.name == "returns" else item.name) else "int"
    public = public or ("int" if raw == "uint" else raw)
    if public == raw:
        return Conversion(raw, "{}", "{}")
    return Conversion(public, f"({raw}){{}}", f"({public}){{}}")


def element_type(owner: str, item: Parameter) -> str:
    if kind_of(item.type.scalar) in (Kind.RESULT, Kind.PART):
        return type_name(item.type.scalar)
    return "byte" if is_bytes(item.type) else conversion(owner, item).public


def list_type(owner: str, item: Parameter) -> str:
    element = element_type(owner, item)
    return "CellList" if element == "Cell" else f"ResultList<{element}>"


def read_list(owner: str, item: Parameter, target: str, source: str, count: str) -> str:
    """A statement that copies a native array into a list."""
    if list_type(owner, item) == "CellList":
        return f"{target}.Read({source}, (long)({count}), call.Grid);"
    if item.type.base == "tlr_cost":
        return f"Interop.ReadCosts({target}, {source}, (long)({count}));"
    if kind_of(item.type.scalar) == Kind.RESULT:
        store = f"(items[i] ??= new()).Read({source} + i, call);"
    else:
        store = f"items[i] = {conversion(owner, item).from_raw.format(f'{source}[i]')};"
    length = f"{source} == null ? 0 : checked((int)({count}))"
    return (
        f"{{ int length = {length}; var items = {target}.Resize(length); "
        f"for (int i = 0; i < length; i++) {store} }}"
    )


def write_list(owner: str, item: Parameter, source: str, name: str) -> str:
    """Statements that copy a list into native memory, as `{name}Items` and `{name}Count`."""
    items, count = f"{name}Items", f"{name}Count"
    element = element_type(owner, item)
    helper = {"Cell": "WriteCells", "byte": "WriteBytes"}.get(element)
    if helper := "WriteCosts" if item.type.base == "tlr_cost" else helper:
        return f"var {items} = call.{helper}({source}, out int {count});"
    value = conversion(owner, item).to_raw.format(f"{source}![i]")
    return (
        f"var {items} = call.AllocateFor<{element}, {raw_element(item.type)}>"
        f"({source}, out int {count});\nfor (int i = 0; i < {count}; i++) {items}[i] = {value};"
    )


def length_of(struct: str, member: Member) -> str:
    """The length that an array member must have, as an expression over `raw`."""
    assert member.pointer
    if struct == "tlr_edge_list_def" and member.pointer.per:
        return "(long)raw->cell_count"
    if per := member.pointer.per:
        return "call.Grid.CellCount" if per == "cell" else "call.ImpliedLength"
    in_raw = re.sub(r"(?<![>\w])[a-z]\w*", r"raw->\g<0>", member.pointer.length or "")
    return f"(long){in_raw}"


def field(member: Member) -> str:
    return f"raw->{identifier(member.name)}"
