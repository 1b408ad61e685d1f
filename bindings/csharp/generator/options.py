"""The classes of options, and the static methods through which the library calls delegates."""

import re
from collections.abc import Iterator

from comments import summary
from kinds import Kind, UnsupportedError, conversion, element_type, field, is_handle, kind_of
from kinds import length_of, raw_type, reachable, role, visible_members, write_list
from model import Function, Member, Struct
from names import API, identifier, pascal, type_name

# The rules of a question include those of the unit, whose mover then comes from the world's cache.
BASES = {"tlr_path_options": "tlr_mover_def"}
# What a callback returns after an exception, so that the search ends soon.
FAILED_RESULTS = {"tlr_step_cost_fn": "long.MaxValue", "tlr_score_fn": "long.MinValue"}
CALLBACKS: dict[str, Function] = {}
# A length from which the member that holds it follows, such as "cell_count + 1".
SOLVABLE = re.compile(r"(?:(\d+) \* )?(\w+)(?: \+ (\d+))?")


def delegate_type(signature: Function) -> str:
    items = [each for each in signature.parameters if role(each) != "context"] + [signature.returns]
    return f"Func<{', '.join(conversion(signature.name, each).public for each in items)}>"


def callback_pointer(signature: Function) -> str:
    CALLBACKS[signature.name] = signature
    return f"Callbacks.{pascal(signature.name)}Pointer"


def callback(signature: Function) -> Iterator[str]:
    name, returns = pascal(signature.name), raw_type(signature.returns.type)
    parameters = ", ".join(f"{raw_type(p.type)} {identifier(p.name)}" for p in signature.parameters)
    arguments = ", ".join(
        conversion(signature.name, each).from_raw.format(identifier(each.name))
        for each in signature.parameters
        if role(each) != "context"
    )
    failed = FAILED_RESULTS.get(signature.name, "0")
    answer = conversion(signature.name, signature.returns).to_raw.format("answer")
    if signature.name == "tlr_score_fn":
        answer = f"double.IsNegativeInfinity(answer) ? {failed} : {answer}"
    yield f"""[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
private delegate {returns} {name}Delegate({parameters});
private static readonly {name}Delegate {name}Instance = {name};
internal static readonly IntPtr {name}Pointer = Marshal.GetFunctionPointerForDelegate({name}Instance);
[MonoPInvokeCallback(typeof({name}Delegate))]
private static {returns} {name}({parameters})
{{
if (Callback.From(context) is not {{ Context: {{ HasFailure: false }} call }} callback) return {failed};
call.BeginCallback();
try {{ var answer = (({delegate_type(signature)})callback.Target!)({arguments}); return {answer}; }}
catch (Exception exception) {{ call.Remember(exception); return {failed}; }}
finally {{ call.EndCallback(); }}
}}"""


def derived_lengths(struct: Struct) -> dict[str, tuple[Member, str]]:
    """For each member that holds an array's length, the array and how its count gives that length."""
    found: dict[str, tuple[Member, str]] = {}
    for member in visible_members(struct.name):
        if member.pointer and not member.pointer.optional and role(member) == "array":
            if match := SOLVABLE.fullmatch(member.pointer.length or ""):
                found.setdefault(match[2], (member, f"({{}} - {match[3] or 0}) / {match[1] or 1}"))
    return found


def array_member(struct: Struct, member: Member) -> tuple[str, str]:
    assert member.pointer
    name, local = pascal(member.name), member.name
    lines = [
        write_list(struct.name, member, f"{local}List", local),
        f"{field(member)} = {local}Items;",
    ]
    for holder in struct.members:
        array, count = derived_lengths(struct).get(holder.name, (None, ""))
        if array == member:
            lines.append(
                f"{field(holder)} = ({raw_type(holder.type)})({count.format(local + 'Count')});"
            )
    lines.append(f'Interop.CheckLength({local}Count, {length_of(struct.name, member)}, "{name}");')
    has_own_count = derived_lengths(struct).get(member.pointer.length or "", (None,))[0] == member
    if member.pointer.optional or has_own_count:  # The defaults then stand for a missing array.
        lines = [f"if ({local}List != null)", "{", *lines, "}"]
    code = "\n".join([f"var {local}List = options.{name};", *lines])
    return f"{element_type(struct.name, member)}[]?", code


def pointer_member(struct: Struct, member: Member) -> tuple[str, str]:
    """The type of a member that holds a pointer, and the statements that set the pointer."""
    source, target, public = (
        f"options.{pascal(member.name)}",
        field(member),
        type_name(member.type.scalar),
    )
    if role(member) == "array":
        return array_member(struct, member)
    if role(member) == "string":
        return "string?", f"{target} = call.WriteText({source});"
    if member.signature:
        sets = f"{target} = {callback_pointer(member.signature)}; raw->context = call.ContextOf(target);"
        return (
            f"{delegate_type(member.signature)}?",
            f"{{ if ({source} is {{ }} target) {{ {sets} }} }}",
        )
    if is_handle(member.type):
        return f"{public}?", f"{target} = call.UseOptional({source});"
    if kind_of(member.type.scalar) == Kind.OPTIONS:
        written = f"Write{public}({source}, call)"
        outlives_call = struct.name in reachable("tlr_path_options")
        written = f"call.Keep({written})" if outlives_call else written
        return f"{public}?", f"if ({source} != null) {target} = {written};"
    if role(member) == "out":  # To give a place for such a count is to ask for what it counts.
        return "bool", f"if ({source}) {target} = call.Allocate<uint>(1);"
    raise UnsupportedError(f"{struct.name}.{member.name} has no form as an option")


def given_bit(struct: Struct, member: Member) -> str:
    return f"{1 << struct.members.index(member)}u"


def merging(struct: Struct) -> Iterator[str]:
    """What RememberedUnit needs to lay the options that a caller has set over earlier ones."""
    name = type_name(struct.name)
    members = [m for m in visible_members(struct.name) if m.name not in derived_lengths(struct)]
    arrays = [pascal(each.name) for each in members if each.pointer]
    yield "private uint given;"
    yield f"internal void Reset()\n{{\ngiven = 0;\nraw{name} = Defaults<{name}>.Value.raw{name};"
    yield from (f"{array} = null;" for array in arrays)
    yield f"}}\ninternal void TakeGiven({name} other)\n{{"
    yield from (f"{array} = other.{array} ?? {array};" for array in arrays)
    for member in members:
        if not member.pointer:
            value = pascal(member.name)
            yield f"if ((other.given & {given_bit(struct, member)}) != 0) {value} = other.{value};"
    yield f"}}\ninternal void CopyArrays({name} earlier)\n{{"
    yield from (f"{array} = RememberedUnit.Copy({array}, earlier.{array});" for array in arrays)
    yield "}"


def options(struct: Struct) -> Iterator[str]:
    name, base = type_name(struct.name), BASES.get(struct.name)
    inherited = {member.name for member in API.structs[base].members} if base else set()
    sealed = "" if struct.name in BASES.values() else "sealed "
    yield summary(struct.comment, struct.name)
    yield f"public {sealed}partial class {name}{f' : {type_name(base)}' if base else ''}\n{{"
    yield f"internal {struct.name} raw{name} = Interop.Default{name}();"
    statements = []
    for member in visible_members(struct.name):
        if member.type.scalar == "tlr_error":
            statements.append(f"{field(member)} = call.NewError();")
        elif base and member.type.scalar == "tlr_mover":
            statements.append(
                f"{field(member)} = call.FindMover(Write{type_name(base)}(unit ?? options, call));"
            )
        elif member.name not in inherited and member.name not in derived_lengths(struct):
            declaration, statement = option(struct, member)
            yield f"{summary(member.comment, member.name)}\n{declaration}"
            statements.append(statement)
    if struct.name in BASES.values():
        yield from merging(struct)
    unit = f", {type_name(base)}? unit = null" if base else ""
    yield f"""}}
internal static unsafe partial class Interop
{{
internal static {struct.name} Default{name}()
{{
{struct.name} raw = default;
CheckDefaults(Native.{struct.init}(&raw, (nuint)sizeof({struct.name})));
return raw;
}}
internal static {struct.name}* Write{name}({name}? options, CallContext call{unit})
{{
if (options == null) return null;
var raw = call.Allocate<{struct.name}>(1);
*raw = options.raw{name};"""
    yield from (*filter(None, statements), "return raw;\n}\n}")


def option(struct: Struct, member: Member) -> tuple[str, str]:
    """A member's property, and any statement that a call needs to pass it on."""
    name = pascal(member.name)
    if member.pointer:
        public, statement = pointer_member(struct, member)
        return f"public {public} {name} {{ get; set; }}", statement
    how = conversion(struct.name, member)
    if how.public == "Cell":
        statement = f"{field(member)} = {how.to_raw.format(f'options.{name}')};"
        return f"public Cell {name} {{ get; set; }} = Cell.None;", statement
    stored = f"raw{type_name(struct.name)}.{identifier(member.name)}"
    sets = f"{stored} = {how.to_raw.format('value')};"
    if struct.name in BASES.values():
        sets += f" given |= {given_bit(struct, member)};"
    accessors = f"get => {how.from_raw.format(stored)}; set {{ {sets} }}"
    return f"public {how.public} {name} {{ {accessors} }}", ""
