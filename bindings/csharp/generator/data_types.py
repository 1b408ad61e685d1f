"""The public enums, constants, values, results and parts of owned structs."""

from collections.abc import Iterator

from comments import sentence, summary
from kinds import Kind, UnsupportedError, conversion, element_type, field, is_bytes, kind_of
from kinds import length_of, list_type, raw_element, read_list, role, uses_cells, visible_members
from model import Constant, Enum, Member, Struct
from names import API, HIDDEN_TYPES, UNNAMED_ENUMS, enum_member, identifier, pascal, type_name
from names import unnamed_enum_of

# These have another form in C#, such as Cell.None, or serve only functions that are left out.
OMITTED_CONSTANTS = {"TLR_NO_CELL", "TLR_NO_OBJECT", "TLR_COST_INFINITE", "TLR_NO_CULPRIT"}
CONSTANT_FORMS = {
    "TLR_MAX_COST": ("double", "{} / (double)CostOne"),
    "TLR_MAX_ITEM": ("uint", "{}"),
    "TLR_NO_ITEM": ("uint", "{}"),
    "TLR_NO_SCORE": ("double", "double.NegativeInfinity"),
    "TLR_TILED_FLIPS": ("uint", "{}"),
}


def named_enum(enum: Enum) -> Iterator[str]:
    access = "internal" if enum.name in HIDDEN_TYPES else "public"
    yield f"{summary(enum.comment, enum.name)}\n{access} enum {type_name(enum.name)}\n{{"
    for each in enum.constants:
        yield f"{summary(each.comment, each.word)}\n{enum_member(each.word)} = {each.value},"
    yield "}"


def unnamed_enums() -> Iterator[str]:
    for prefix, (name, is_flags) in UNNAMED_ENUMS.items():
        yield summary("", prefix + ("flags" if is_flags else "kinds"))
        yield f"{'[Flags] ' if is_flags else ''}public enum {name}\n{{"
        if is_flags:
            yield "/// <summary>No flag is set.</summary>\nNone = 0,"
        for each in API.constants.values():
            if (found := unnamed_enum_of(each.name)) and found[0] == name:
                yield summary(each.comment, each.name)
                yield f"{found[1]} = unchecked((int){each.value}),"
        yield "}"


def constant(each: Constant) -> str:
    public = {"double": "double", "int64_t": "long", "uint64_t": "long"}.get(each.type, "int")
    public, form = CONSTANT_FORMS.get(each.name, (public, f"unchecked(({public})({{}}))"))
    declaration = f"public const {public} {pascal(each.name)} = {form.format(each.value)};"
    return f"{summary(each.comment, each.name)}\n{declaration}"


def constants() -> Iterator[str]:
    yield "/// <summary>The library's limits, and the values that have a special meaning.</summary>"
    yield "public static class Constants\n{"
    for each in API.constants.values():
        if each.name not in OMITTED_CONSTANTS and not unnamed_enum_of(each.name):
            yield constant(each)
    yield "}"


def public_members(struct: Struct) -> list[Member]:
    """A list knows its own length, so the members that only give a length are left out."""
    members = visible_members(struct.name)
    lengths = {member.pointer.length for member in members if member.pointer}
    is_result = kind_of(struct.name) == Kind.RESULT
    kept = {"count", "height"} if is_result else {"height"}
    return [member for member in members if member.name not in lengths - kept]


# ---- Values ----


def value_member(struct: Struct, member: Member) -> tuple[str, str, str | None]:
    """A member's parameter, the statement that writes it, and the expression that reads it."""
    name, raw = pascal(member.name), f"raw.{identifier(member.name)}"
    if kind_of(member.type.scalar) == Kind.OPTIONS:
        options = type_name(member.type.scalar)
        usual = (
            " ?? Defaults<PathOptions>.Value" if member.type.scalar == "tlr_path_options" else ""
        )
        return (
            f"{options}? {name} = null",
            f"{raw} = Write{options}(value.{name}{usual}, call);",
            None,
        )
    if member.pointer and is_bytes(member.type):
        write = f"{raw} = call.WriteBytes(value.{name}, out int size);"
        return f"byte[] {name}", f"{write} raw.{member.pointer.length} = (nuint)size;", None
    how = conversion(struct.name, member)
    write = f"{raw} = {how.to_raw.format(f'value.{name}')};"
    return f"{how.public} {name}", write, how.from_raw.format(raw)


def value(struct: Struct) -> Iterator[str]:
    name, members = type_name(struct.name), public_members(struct)
    parameters, writes, reads = zip(*(value_member(struct, member) for member in members))
    yield summary(struct.comment, struct.name)
    for member in members:
        yield f'/// <param name="{pascal(member.name)}">{sentence(member.comment, member.name)}</param>'
    yield f"public partial record struct {name}({', '.join(parameters)});"
    context = ", CallContext call" if uses_cells(struct.name) else ""
    yield "internal static unsafe partial class Interop\n{"
    yield f"internal static {struct.name} ToRaw({name} value{context})\n{{"
    yield from (f"{struct.name} raw = default;", *writes, "return raw;\n}")
    if all(reads):
        yield f"internal static {name} FromRaw({struct.name} raw{context}) => new({', '.join(reads)});"
    yield "}"


# ---- Results ----


def result_member(struct: Struct, member: Member) -> tuple[str, str]:
    """A member's property, and the statement that fills it."""
    name, source = pascal(member.name), field(member)
    if role(member) == "array":
        declaration = f"public {list_type(struct.name, member)} {name} {{ get; }} = new();"
        return declaration, read_list(
            struct.name, member, name, source, length_of(struct.name, member)
        )
    if kind_of(member.type.scalar) == Kind.RESULT:
        public, spare = type_name(member.type.scalar), f"spare{name}"
        declaration = f"public {public}? {name} {{ get; private set; }}\nprivate {public}? {spare};"
        return (
            declaration,
            f"{name} = {source} == null ? null : ({spare} ??= new()).Read({source}, call);",
        )
    how = conversion(struct.name, member)
    if member.type.base == "tlr_cost":  # The conversion is a native call, so it waits to be needed.
        read = how.from_raw.format(f"raw{name}")
        return f"public double {name} => {read};\nprivate long raw{name};", f"raw{name} = {source};"
    declaration = f"public {how.public} {name} {{ get; private set; }}"
    return declaration, f"{name} = {how.from_raw.format(source)};"


def has_outcome(struct: str) -> bool:
    return (
        any(
            parameter.type.scalar == struct and "TLR_UNREACHABLE" in function.comment
            for function in API.functions.values()
            for parameter in function.parameters
        )
        or struct == "tlr_waypoints"
    )


STATUS_PROPERTY = """/// <summary>The outcome of the question that last filled this object.</summary>
public Status Status { get; internal set; }"""


def result(struct: Struct) -> Iterator[str]:
    name, statements = type_name(struct.name), []
    yield f"{summary(struct.comment, struct.name)}\npublic sealed unsafe partial class {name}\n{{"
    if has_outcome(struct.name):
        yield STATUS_PROPERTY
    for member in public_members(struct):
        declaration, statement = result_member(struct, member)
        yield f"{summary(member.comment, member.name)}\n{declaration}"
        statements.append(statement)
    yield f"partial void BeforeRead({struct.name}* raw, CallContext call);"
    yield f"internal {name} Read({struct.name}* raw, CallContext call)\n{{\nBeforeRead(raw, call);"
    yield from (*statements, "return this;\n}\n}")


# ---- Owned structs and their parts, which are read in place ----


def read_in_place(owner: str, member: Member, source: str, depth: int) -> tuple[str, str]:
    """The type of what `source` holds, or points at if `depth` is 1, and how to read that."""
    kind, public = kind_of(member.type.scalar), type_name(member.type.scalar)
    if kind == Kind.PART:
        return public, f"new {public}(owner, {'' if depth else '&'}{source})"
    if kind == Kind.OPTIONS:
        return public, f"new {public} {{ raw{public} = *{source} }}"
    how = conversion(owner, member)
    return how.public, how.from_raw.format(source)


def property_in_place(struct: Struct, member: Member) -> tuple[str, str]:
    source = field(member)
    if role(member) == "array" or member.type.length:
        depth = max(member.type.depth - 1, 0)
        pointer = raw_element(member.type) + "*" * depth
        _, read = read_in_place(struct.name, member, f"(({pointer}*)items)[index]", depth)
        length = member.type.length or length_of(struct.name, member)
        reader = f"static (owner, call, items, index) => {read}"
        public = f"NativeList<{element_type(struct.name, member)}>"
        return public, f"new {public}(owner, {source}, {length}, {reader})"
    public, read = read_in_place(struct.name, member, source, member.type.depth)
    if role(member) == "in":
        return f"{public}?", f"{source} == null ? null : {read}"
    if role(member) not in ("", "string"):
        raise UnsupportedError(f"{struct.name}.{member.name} cannot be read in place")
    return public, read


def properties_in_place(struct: Struct) -> Iterator[str]:
    is_part = kind_of(struct.name) == Kind.PART
    for member in public_members(struct):
        public, read = property_in_place(struct, member)
        yield f"{summary(member.comment, member.name)}\npublic {public} {pascal(member.name)}\n{{\nget\n{{"
        yield "var call = owner.Context;" if is_part else "var owner = this;\nvar call = Context;"
        yield "using var scope = call.Enter(Access.Read);"
        yield "call.Use(owner);" if is_part else f"var raw = ({struct.name}*)call.Use(owner);"
        yield f"return {read};\n}}\n}}"


def part(struct: Struct) -> Iterator[str]:
    name = type_name(struct.name)
    yield f"{summary(struct.comment, struct.name)}\npublic readonly unsafe partial struct {name}\n{{"
    yield f"internal readonly Handle owner;\ninternal readonly {struct.name}* raw;"
    yield f"internal {name}(Handle owner, {struct.name}* raw) {{ this.owner = owner; this.raw = raw; }}"
    yield from (*properties_in_place(struct), "}")


def handle(name: str, comment: str) -> Iterator[str]:
    public = type_name(name)
    yield f"{summary(comment, name)}\npublic sealed unsafe partial class {public} : Handle\n{{"
    yield f"internal {public}(Resource resource) : base(resource) {{ OnCreated(); }}"
    yield "partial void OnCreated();"
    if name in ("tlr_range", "tlr_route"):
        yield STATUS_PROPERTY
    if name in API.structs:
        yield from properties_in_place(API.structs[name])
    yield "}"
