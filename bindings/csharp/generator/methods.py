"""A method, property or constructor for each C function."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from comments import SPELLINGS, summary
from data_types import has_outcome
from kinds import Kind, UnsupportedError, conversion, element_type, is_bytes, is_handle, kind_of
from kinds import list_type, raw_element, raw_type, reachable, read_list, role, write_list
from model import Function, Parameter
from names import API, BY_HAND, METHODS, parameter_name, pascal, type_name
from options import callback_pointer, delegate_type

OUTCOME = re.compile("TLR_(FOUND|PARTIAL|UNREACHABLE|BLOCKED)")
# These return true for one outcome and false for the other.
BOOLEANS = {"tlr_check_reach": "Found", "tlr_line_of_sight*": "Visible"}
# These write a value that also tells the outcome, as Cell.None does, so they return only that.
VALUES = ["tlr_check_step", "tlr_find_nearest_open*", "tlr_*_distance", "tlr_find_shot"]
# The types of a crowd's and a scene's members, for which the library keeps the rules that it is given.
MEMBERS = ("tlr_unit", "tlr_object")
# These objects take about this much memory for each cell of their world.
BYTES_PER_CELL = {"tlr_crowd": 8, "tlr_field": 8, "tlr_fog": 4, "tlr_light_map": 12}
# For these arguments null means "remove", so it is allowed but is never the default.
REMOVING = {"tlr_fog_set_viewer.viewer", "tlr_light_map_set.light"}
DEFAULTS = {"level": "0", "from_level": "0", "to_level": "0", "clamp": "false"}
DEFAULTS |= {"formation": "Formation.Gather", "metric": "Metric.Default"}
FILLED = ("tlr_field", "tlr_range", "tlr_route")
# These remember the kind of unit that they were filled for.
REMEMBERING = ("tlr_field", "tlr_route")
ROOTS = ("tlr_world", "tlr_surface")
INTO = "/// <remarks>To make no garbage, pass an earlier result as <c>into</c>, which is filled again and returned.</remarks>"


def matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def created_by(function: Function) -> Parameter | None:
    return next((each for each in function.parameters if role(each) == "out-owned"), None)


def receiver_of(function: Function) -> Parameter | None:
    """The parameter whose world the call belongs to. It is `this`, unless the call creates an object."""
    candidates = [
        each
        for each in function.parameters
        if role(each) in ("handle", "in")
        and (is_handle(each.type) or kind_of(each.type.scalar) == Kind.PART)
    ]
    if len(candidates) > 1 and candidates[0].type.scalar == "tlr_query":
        if (
            candidates[1].type.scalar.removeprefix("tlr_") in function.name
            and "_find_" not in function.name
        ):
            return candidates[1]
    return candidates[0] if candidates else None


def placement(function: Function) -> tuple[str, str]:
    """The C type whose class gets the member, and the member's name, which is "" for a constructor."""
    created, receiver = created_by(function), receiver_of(function)
    owner = created or receiver
    home = owner.type.scalar if owner else "tlr_hex" if "_hex_" in function.name else "tlr_library"
    home = "tlr_world" if home == "tlr_query" else home
    rest = function.name.removeprefix(f"{home}_").removeprefix("tlr_").removeprefix("tiled_")
    if created and rest.startswith("create"):
        return home, ""
    has_setter = f"{home}_set_{rest}" in API.functions or rest == "ground_blocks"
    is_indexed = len(function.parameters) > 1
    return home, METHODS.get(function.name) or pascal(
        f"get_{rest}" if has_setter and is_indexed else rest
    )


def keeping(function: Function) -> str:
    """A statement that says which members have what the call was given, and let go of the rest."""
    member = next((each for each in function.parameters if each.type.base in MEMBERS), None)
    if not member:
        return "keeper.Assign(0, true);" * function.keeps
    number = f"(ulong){parameter_name(member.name)}"
    if function.name.endswith("_remove"):
        return f"if (status >= 0) keeper.Forget({number});"
    return {
        "": f"keeper.Assign({number}, status >= 0);",
        "out": f"if (status >= 0) keeper.Assign({member.name}Raw, true);",
        "array": f"keeper.Assign({member.name}Items, {member.name}Count, status >= 0);",
    }[role(member)] * function.keeps


class Method:
    def __init__(self, function: Function) -> None:
        self.function, self.name = function, function.name
        self.home, self.member = placement(function)
        self.receiver, self.created = receiver_of(function), created_by(function)
        self.is_static = not self.receiver or bool(self.created and not self.is_clone)
        self.has_status = function.returns.type.base == "tlr_status"
        self.required: list[str] = []
        self.optional: list[str] = []
        self.outside: list[str] = []  # statements before the lock is taken
        self.before: list[str] = []
        self.last: list[
            str
        ] = []  # options go last, so that no user code runs after a mover is found
        self.after: list[str] = []
        self.arguments: dict[str, str] = {}
        self.returns, self.value = "void", ""
        self.listed: Parameter | None = None  # an array whose length the call gives
        for parameter in function.parameters:
            if parameter.name not in self.arguments:
                self.arguments[parameter.name] = self.add(parameter)
        self.add_result()

    @property
    def is_clone(self) -> bool:
        return self.name.endswith("_clone")

    def set_result(self, public: str, value: str) -> None:
        if self.value:
            raise UnsupportedError(f"{self.name} has several results")
        self.returns, self.value = public, value

    def fill_into(self, public: str, argument: str = "") -> None:
        self.optional.append(f"{public}? into = null")
        self.outside.append(f"into ??= new {public}({argument});")
        self.set_result(public, "into")

    # ---- Parameters. Each of these returns the native argument. ----

    def add(self, item: Parameter) -> str:
        if item.type.scalar == "tlr_error":
            return "call.NewError()"
        if role(item) in ("handle", "in") and is_handle(item.type):
            return self.add_handle(item)
        adders: dict[str, Callable[[Parameter], str]] = {
            "": self.add_value,
            "string": self.add_text,
            "in": self.add_struct,
            "out": self.add_output,
            "in-out": self.add_reference,
            "array": self.add_array,
            "out-array": self.add_output_array,
            "out-borrowed": self.add_answer,
            "out-owned": self.add_created,
            "callback": self.add_callback,
            "context": lambda _: "null",
        }
        return adders[role(item)](item)

    def add_value(self, item: Parameter) -> str:
        how, name = conversion(self.name, item), parameter_name(item.name)
        if item.name in DEFAULTS:
            self.optional.append(f"{how.public} {name} = {DEFAULTS[item.name]}")
        else:
            self.required.append(f"{how.public} {name}")
        return how.to_raw.format(name)

    def add_text(self, item: Parameter) -> str:
        name = parameter_name(item.name)
        if item.pointer and item.pointer.optional:
            self.optional.append(f"string? {name} = null")
            return f"call.WriteText({name})"
        self.required.append(f"string {name}")
        return f"call.WriteText(Interop.Required({name}))"

    def add_handle(self, item: Parameter) -> str:
        name, local, ctype = parameter_name(item.name), f"{item.name}Pointer", item.type.scalar
        public, use = type_name(ctype), "Use" if item.type.is_const else "Change"
        if ctype == "tlr_query":
            asks_fov = any(each.type.scalar == "tlr_fov" for each in self.function.parameters)
            value = "call.FovQuery(into)" if asks_fov else "call.Query()"
        elif item == self.receiver and not self.is_static:
            value = f"call.{use}(this)"
        elif ctype == "tlr_world" and item != self.receiver and item.name != "source":
            value = "call.World"
        elif ctype in FILLED and self.name.startswith("tlr_find_"):
            self.fill_into(public, "this")
            self.after += ["into.Status = status;"] * (ctype != "tlr_field")
            self.after += ["into.Unit.Replace(rules);"] * (ctype in REMEMBERING)
            value = "call.Change(into)"
        elif item.pointer and item.pointer.optional:
            self.optional.append(f"{public}? {name} = null")
            value = f"{name} == null ? IntPtr.Zero : call.{use}({name})"
        else:
            self.required.append(f"{public} {name}")
            value = f"call.{use}({name})"
            if (
                item != self.receiver
                and item.type.is_const
                and ctype in ("tlr_world", "tlr_cell_set")
            ):
                self.outside.append(
                    f"using var other{name} = Context.EnterOther(Interop.Required({name}).Context);"
                )
                value = f"{name}.Context.Use({name})"
        is_kept = item.pointer and item.pointer.kept
        (self.last if is_kept else self.before).append(f"var {local} = {value};")
        return local

    def add_struct(self, item: Parameter) -> str:
        assert item.pointer
        name, local, public = (
            parameter_name(item.name),
            f"{item.name}Raw",
            type_name(item.type.scalar),
        )
        kind, removes = kind_of(item.type.scalar), f"{self.name}.{item.name}" in REMOVING
        if kind == Kind.PART and item == self.receiver:
            self.before.append("call.Use(owner);")
            return "raw"
        if kind == Kind.PART:
            self.required.append(f"{public} {name}")
            self.before.append(f"call.Use({name}.owner);")
            return f"{name}.raw"
        if kind == Kind.OPTIONS:
            return self.add_options(item, removes)
        self.required.append(f"{public}{'?' * removes} {name}")
        value = conversion(self.name, item).to_raw.format(
            f"{name}.GetValueOrDefault()" if removes else name
        )
        self.last.append(f"var {local} = {value};")
        return f"{name} == null ? null : &{local}" if removes else f"&{local}"

    def add_options(self, item: Parameter, removes: bool) -> str:
        name, public = parameter_name(item.name), type_name(item.type.scalar)
        if removes:
            self.required.append(f"{public}? {name}")
        elif self.created and item.name == "def" and self.home in ROOTS:
            self.required.append(f"{public} {name}")
            name = f"Interop.Required({name})"
        else:
            self.optional.append(f"{public}? {name} = null")
            members = API.structs[item.type.scalar].members
            if public == "PathOptions" or any(each.type.scalar == "tlr_error" for each in members):
                self.last.append(f"{name} ??= Defaults<{public}>.Value;")
        unit = ""
        if public == "PathOptions" and self.home in REMEMBERING:
            unit = f", Unit.With({name})"
            refills = self.home == "tlr_field" and self.receiver and not self.receiver.type.is_const
            self.after += [f"Unit.Amend({name});"] * bool(refills)
        self.last.append(f"var {item.name}Raw = Interop.Write{public}({name}, call{unit});")
        return f"{item.name}Raw"

    def add_output(self, item: Parameter) -> str:
        how, local = conversion(self.name, item), f"{item.name}Raw"
        self.before.append(f"{raw_element(item.type)} {local} = default;")
        outputs = [
            each
            for each in self.function.parameters
            if role(each) == "out" and each.name != "error"
        ]
        tells_all = not OUTCOME.search(self.function.comment) or matches(self.name, VALUES)
        if self.has_status and len(outputs) == 1 and tells_all:
            self.set_result(how.public, how.from_raw.format(local))
        elif not (
            self.function.returns.pointer
            and self.function.returns.pointer.length == f"*{item.name}"
        ):
            self.required.append(f"out {how.public} {parameter_name(item.name)}")
            self.after.append(f"{parameter_name(item.name)} = {how.from_raw.format(local)};")
        return f"&{local}"

    def add_reference(self, item: Parameter) -> str:
        how, name = conversion(self.name, item), parameter_name(item.name)
        self.required.append(f"ref {how.public} {name}")
        self.before.append(f"var {item.name}Raw = {how.to_raw.format(name)};")
        self.after.append(f"{name} = {how.from_raw.format(item.name + 'Raw')};")
        return f"&{item.name}Raw"

    def add_array(self, item: Parameter) -> str:
        assert item.pointer
        name, element = parameter_name(item.name), element_type(self.name, item)
        public = "byte[]" if element == "byte" else f"IReadOnlyList<{element}>"
        count, length = f"{item.name}Count", item.pointer.length
        if "tlr_path_options" in reachable(item.type.scalar):
            self.before.append("call.KeepUntilExit();")
        if item.pointer.optional:  # No list stands for every cell.
            self.optional.append(f"{public}? {name} = null")
            self.before.append(write_list(self.name, item, name, item.name))
            self.before.append(f"if ({name} == null) {count} = call.Grid.CellCount;")
        else:
            self.required.append(f"{public} {name}")
            self.before += [
                f"Interop.Required({name});",
                write_list(self.name, item, name, item.name),
            ]
        if length and length not in self.arguments:
            self.arguments[length] = f"(nuint){count}"
            self.last += [f"call.ImpliedLength = {count};"] * (item.name == "sources")
        else:
            expected = f"(long){self.arguments[length]}" if length else "call.Grid.CellCount"
            self.before.append(f'Interop.CheckLength({count}, {expected}, "{name}");')
        return f"{item.name}Items"

    def add_output_array(self, item: Parameter) -> str:
        assert item.pointer
        local, length = f"{item.name}Items", item.pointer.length
        if is_bytes(item.type):
            self.set_result("byte[]", "result")
        else:
            self.fill_into(list_type(self.name, item))
        if length == "capacity":
            self.listed, self.arguments["capacity"] = item, "(nuint)capacity"
            if self.has_status:
                self.arguments[self.function.parameters[-1].name] = "&size"
            return local
        count = self.arguments.setdefault(length or "", "(nuint)call.Grid.CellCount")
        self.before.append(f"var {local} = call.Allocate<{raw_element(item.type)}>((long){count});")
        self.after.append(read_list(self.name, item, "into", local, count))
        return local

    def add_answer(self, item: Parameter) -> str:
        assert item.pointer
        local, public = f"{item.name}Raw", type_name(item.type.scalar)
        self.before.append(f"{raw_element(item.type)}* {local} = null;")
        if item.type.scalar == "char":
            self.set_result("string", f"Interop.ReadText({local})")
        elif kind_of(item.type.scalar) == Kind.VALUE:
            self.set_result(public, conversion(self.name, item).from_raw.format(f"*{local}"))
        elif kind_of(item.type.scalar) != Kind.RESULT:
            raise UnsupportedError(f"{self.name}.{item.name} is no result")
        elif item.pointer.optional and item.name == "why":
            self.optional.append(f"{public}? why = null")
            self.after.append(f"why?.Read({local}, call);")
            return f"why == null ? null : &{local}"
        else:
            self.fill_into(public)
            self.after.append(f"into.Read({local}, call);")
            self.after += ["into.Status = status;"] * has_outcome(item.type.scalar)
        return f"&{local}"

    def add_created(self, item: Parameter) -> str:
        assert item.pointer
        if item.type.scalar in ROOTS:
            resource = f"CallContext.Adopt{type_name(item.type.scalar)}(created)"
        else:
            destroy = f"static pointer => Native.{item.pointer.destroy}(pointer)"
            resource = f"call.Adopt(created, {destroy}, {BYTES_PER_CELL.get(item.type.scalar, 0)})"
        self.before.append("IntPtr created = default;")
        if self.member:
            self.set_result(type_name(self.home), f"new {type_name(self.home)}({resource})")
        else:
            self.set_result("Resource", resource)
        return "&created"

    def add_callback(self, item: Parameter) -> str:
        signature, name = API.callbacks[item.type.base], parameter_name(item.name)
        self.required.append(f"{delegate_type(signature)} {name}")
        self.arguments["context"] = f"call.ContextOf(Interop.Required({name}))"
        return callback_pointer(signature)

    # ---- The result ----

    def add_result(self) -> None:
        item = self.function.returns
        truth = next(
            (each for name, each in BOOLEANS.items() if fnmatchcase(self.name, name)), None
        )
        if truth:
            self.set_result("bool", f"status == Status.{truth}")
        elif self.has_status and not self.value and OUTCOME.search(self.function.comment):
            self.set_result("Status", "status")
        elif self.has_status or self.listed or item.type.text == "void":
            pass
        elif item.pointer:
            self.add_returned_pointer(item)
        else:
            how = conversion(self.name, item)
            self.set_result(how.public, how.from_raw.format("returned"))

    def add_returned_pointer(self, item: Parameter) -> None:
        assert item.pointer
        public, kind = type_name(item.type.scalar), kind_of(item.type.scalar)
        may_be_null = (
            "NULL" in self.function.comment and "if `surface`" not in self.function.comment
        )
        if role(item) == "array":
            self.fill_into(list_type(self.name, item))
            length = item.pointer.length or "call.Grid.CellCount"
            length = re.sub(
                r"\*(\w+)", r"\1Raw", re.sub(r"(\w+)\((\w+)\)", r"Native.\1(\2Pointer)", length)
            )
            self.after.append(read_list(self.name, item, "into", "returned", length))
            return
        if role(item) == "handle":
            value = f"borrowed{self.member} ??= new {public}(Borrow(returned))"
        elif kind == Kind.RESULT:
            self.optional.append(f"{public}? into = null")
            value = "(into ?? new()).Read(returned, call)"
        elif kind == Kind.PART:
            value = f"new {public}(owner, returned)"
        else:
            how = conversion(self.name, item)
            public, value = how.public, how.from_raw.format("*returned" if kind else "returned")
        self.set_result(
            public + "?" * may_be_null,
            f"returned == null ? null : {value}" if may_be_null else value,
        )

    # ---- The code ----

    def error_text(self) -> str:
        """The library's message is in the first object that the call may change."""
        for each in self.function.parameters:
            ctype = "tlr_world" if each.type.scalar == "tlr_mover" else each.type.scalar
            if (
                role(each) == "handle"
                and not each.type.is_const
                and f"{ctype}_error" in API.functions
            ):
                pointer = "call.World" if ctype == "tlr_world" else self.arguments[each.name]
                return f"Native.{ctype}_error({pointer})"
        return "null"

    def native_call(self) -> str:
        arguments = ", ".join(self.arguments[each.name] for each in self.function.parameters)
        code = f"Native.{self.name}({arguments});"
        code += f"\n{keeping(self.function)}".rstrip()
        if self.has_status:
            return f"var status = {code}\nif (call.Failed(status)) throw call.Error(status, {self.error_text()});"
        return code if raw_type(self.function.returns.type) == "void" else f"var returned = {code}"

    def listing_call(self, item: Parameter) -> str:
        """Calls again if the first call had too little room."""
        items, size = f"{item.name}Items", "size" if self.has_status else "returned"
        lines = ["nuint size = 0;"] if self.has_status else []
        if is_bytes(item.type):
            lines.append(
                "byte[] result = Array.Empty<byte>();\nwhile (true)\n{\nint capacity = result.Length;"
            )
            lines.append(f"fixed (byte* {items} = result)\n{{\n{self.native_call()}")
            lines.append(
                f"if ({size} <= (nuint)capacity) break;\nresult = new byte[checked((int){size})];\n}}\n}}"
            )
        else:
            lines.append("for (long capacity = Math.Max(into.Capacity, 16); ;)\n{")
            lines.append(
                f"var {items} = call.Allocate<{raw_element(item.type)}>(capacity);\n{self.native_call()}"
            )
            lines.append(f"if ((long){size} > capacity) {{ capacity = (long){size}; continue; }}")
            lines.append(f"{read_list(self.name, item, 'into', items, size)}\nbreak;\n}}")
        return "\n".join(lines)

    def edits(self) -> bool:
        """Finding a mover is an edit, and reading a field's values may write them out first."""
        return self.name == "tlr_field_values" or any(
            "tlr_path_options" in reachable(each.type.scalar)
            or (
                role(each) == "handle"
                and not each.type.is_const
                and each.type.scalar != "tlr_query"
            )
            for each in self.function.parameters
        )

    def body(self) -> str:
        keeper = ["var keeper = call.KeepFor(Resource);"] * bool(keeping(self.function))
        call = self.listing_call(self.listed) if self.listed else self.native_call()
        lines = [*self.before, *keeper, *self.last, call, *self.after]
        lines += [f"return {self.value};"] * bool(self.value)
        if not self.receiver:
            context = "new CallContext()"
        elif self.is_static:
            context = f"Interop.Required({parameter_name(self.receiver.name)}).Context"
        else:
            context = "owner.Context" if kind_of(self.home) == Kind.PART else "Context"
        if any(re.search(r"\bcall\b", line) for line in lines):
            access = "Edit" if self.edits() else "Read"
            lines.insert(
                0, f"var call = {context};\nusing var scope = call.Enter(Access.{access});"
            )
        return "\n".join(["{", *self.outside, *lines, "}"])

    def is_property(self) -> bool:
        reads = all(each.type.is_const for each in self.function.parameters) and not self.has_status
        is_verb = self.member.startswith(("Count", "Get")) and self.member != "Count"
        return reads and bool(self.value) and not is_verb and not self.required + self.optional

    def comment(self) -> str:
        """The C comment, reworded where the method does not return the status."""
        comment = re.sub(r"\nTLR_PAUSED .*", "", self.function.comment)
        if self.returns == "bool":
            comment = re.sub("TLR_(VISIBLE|FOUND)", "true", comment)
            return re.sub("TLR_(HIDDEN|UNREACHABLE)", "false", comment)
        if matches(self.name, VALUES):
            comment = re.sub(r"Returns\s+TLR_VISIBLE\s+or\s+TLR_HIDDEN\.", "", comment)
            comment = re.sub(r"TLR_FOUND\s+and\s+writes\s+|TLR_FOUND,\s+or\s+", "", comment)
            comment = re.sub(r"TLR_UNREACHABLE\s+and\s+(writes\s+)?", "", comment)
            return comment.replace("TLR_UNREACHABLE", "TLR_NO_CELL")
        return re.sub(r"Returns:", "The status is:", comment) if self.value == "into" else comment

    def code(self) -> Iterator[str]:
        # `into` comes last, so that rules can be given by position.
        declared = self.required + sorted(self.optional, key=lambda text: " into " in text)
        parameters, static = ", ".join(declared), "static " * self.is_static
        yield summary(
            self.comment(), self.name, tuple(each.name for each in self.function.parameters)
        )
        if " into " in parameters:
            yield INTO
        if not self.member:
            names = ", ".join(text.split(" = ")[0].split()[-1] for text in declared)
            yield f"public {type_name(self.home)}({parameters}) : this(Create({names})) {{ }}"
            yield f"private static Resource Create({parameters})\n{self.body()}"
        elif self.is_property():
            yield f"public {static}{self.returns} {self.member}\n{{\nget\n{self.body()}\n}}"
        else:
            yield f"public {static}{self.returns} {self.member}({parameters})\n{self.body()}"
        if role(self.function.returns) == "handle":
            yield f"private {self.returns}? borrowed{self.member};"


def methods(excluded: dict[str, str]) -> Iterator[str]:
    functions = [
        each
        for name, each in API.functions.items()
        if name not in excluded and not matches(name, BY_HAND)
    ]
    for function in functions:
        home, member = placement(function)
        SPELLINGS[function.name] = f"{type_name(home)}.{member}".rstrip(".")
    for home in dict.fromkeys(placement(function)[0] for function in functions):
        form = {Kind.PART: "struct", Kind.VALUE: "record struct"}.get(
            kind_of(home) or Kind.OWNED, "class"
        )
        yield f"{'static ' * (home == 'tlr_library')}unsafe partial {form} {type_name(home)}\n{{"
        for function in functions:
            if placement(function)[0] == home:
                yield from Method(function).code()
        yield "}"
