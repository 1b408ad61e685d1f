"""Turns one C function into one Python method: its class, its signature and its C code."""

import re
from dataclasses import dataclass, field

import choices
from choices import Plan
from conversions import Conversion, Conversions, is_pointer_list, short
from model import Function, Parameter, Pointer

# Python hides these handles, so their functions are methods of World.
WORLD_HANDLES = ("tlr_world", "tlr_query", "tlr_mover", "tlr_mover_cache")
USUAL_NAMES = {"create": "__new__", "load": "from_bytes", "save": "to_bytes", "clone": "copy"}
CONSTRUCTORS = re.compile(r"__new__|from_\w+")

REMEMBER_OWN_MOVER = "if (!py_remember_mover(call.self, &a_rules.mover)) goto end;"


@dataclass
class Argument:
    name: str
    annotation: str
    default: str | None = None
    needs_keyword: bool = False


@dataclass
class Method:
    function: Function
    plan: Plan
    owner: Conversion | None
    name: str
    arguments: list[Argument] = field(default_factory=list)
    options: list[Conversion] = field(default_factory=list)
    returns: str = "None"
    code: str = ""

    @property
    def is_static(self) -> bool:
        return not self.owner or bool(CONSTRUCTORS.fullmatch(self.name))

    @property
    def is_property(self) -> bool:
        return self.function.name in choices.PROPERTIES

    @property
    def title(self) -> str:
        """The name by which a user calls it."""
        if not self.owner:
            return self.name
        return self.owner.made if self.name == "__new__" else f"{self.owner.made}.{self.name}"

    @property
    def c_name(self) -> str:
        return f"call_{self.owner.key if self.owner else 'module'}_{self.name.strip('_')}"


def place(types: Conversions, function: Function, plan: Plan) -> Method:
    """Chooses a function's class and name: tlr_fog_update() becomes Fog.update()."""
    api = types.api
    if plan.name:
        title, name = plan.name.split(".")
        snake = "query" if title == "Search" else re.sub(r"\B([A-Z])", r"_\1", title).lower()
        return Method(function, plan, types.named(f"tlr_{snake}"), name)
    used = [each.type.scalar for each in function.parameters]
    owners = [name for name in used if name in api.handles and function.name.startswith(f"{name}_")]
    owner = max(owners, key=len, default=used[0] if used else "")
    if owner not in api.handles and not (
        owner in api.structs and types.named(owner).kind == "RECORD"
    ):
        return Method(function, plan, None, short(function.name))
    name = short(function.name.removeprefix(f"{owner}_")).removeprefix("tiled_")
    owner = "tlr_world" if owner in WORLD_HANDLES else owner
    return Method(function, plan, types.named(owner), USUAL_NAMES.get(name, name))


@dataclass
class Output:
    code: str
    annotation: str


class Builder:
    """Collects the parts of a method's C code, in the order in which they run."""

    def __init__(self, types: Conversions, method: Method) -> None:
        self.types, self.method, self.plan = types, method, method.plan
        self.function = method.function
        self.values: dict[str, str] = dict(self.plan.fixed)  # What each C parameter is given.
        self.declarations: list[str] = []
        self.first_checks: list[str] = []  # These find the call's world, which the rest need.
        self.checks: list[str] = []
        self.locked_checks: list[str] = []
        self.roots: list[str] = []
        self.outputs: list[Output] = []
        self.error = ""
        self.has_self = self.edits = self.uses_rules = self.makes_an_object = False
        self.measured: Parameter | None = None  # An array that a first call must measure.
        self.filled = ""

    def build(self) -> None:
        extras = [self.extra(name, text) for name, text in self.plan.extra.items()]
        for parameter in (*self.function.parameters, *extras):
            if parameter.name not in self.values:
                self.add(parameter)
        self.method.arguments.sort(key=lambda each: (each.needs_keyword, each.default is not None))
        self.method.code = self.write()

    def extra(self, name: str, text: str) -> Parameter:
        pointer = Pointer("handle", optional=True) if "*" in text else None
        return Parameter(name, self.types.api.parse_type(text), pointer)

    # ---- Parameters ----

    def add(self, parameter: Parameter) -> None:
        role = parameter.pointer.role if parameter.pointer else "value"
        if role == "context":
            self.values[parameter.name] = "NULL"
            return
        adders = {
            "value": self.add_value,
            "string": self.add_value,
            "handle": self.add_handle,
            "in": self.add_struct,
            "in-out": self.add_struct,
            "array": self.add_array,
            "out": self.add_out,
            "out-borrowed": self.add_result,
            "out-owned": self.add_result,
            "out-array": self.add_out_array,
            "callback": self.add_callback,
        }
        self.values[parameter.name] = adders[role](parameter)

    def accept(
        self,
        name: str,
        annotation: str,
        read: str,
        default: str | None = None,
        keyword: bool = False,
    ) -> str:
        """Adds a Python parameter. In `read`, $ stands for its name and @ for its object."""
        name = choices.PARAMETER_NAMES.get(name, name)
        annotation += " | None" if default == "None" else ""
        self.method.arguments.append(Argument(name, annotation, default, keyword))
        given = f"given[GIVEN_{name}]"
        check = read.replace("$", f'"{name}"').replace("@", given)
        if check:
            self.checks.append(check if default is None else f"(!{given} || {check})")
        return given

    def default_of(self, parameter: Parameter) -> tuple[str, str | None]:
        found = (choices.DEFAULTS | self.plan.defaults).get(parameter.name)
        if found:
            return found
        if parameter.name in self.plan.extra and parameter.type.base == "bool":
            return "false", "False"
        is_optional = parameter.pointer and parameter.pointer.optional
        return "{0}", "None" if is_optional else None

    def add_value(self, parameter: Parameter) -> str:
        type, variable = self.types.of(parameter), f"a_{parameter.name}"
        initial, default = self.default_of(parameter)
        c_type = parameter.type.text if type.kind == "HANDLE" else type.c_type
        self.declarations.append(f"{c_type} {variable} = {initial};")
        read = f"py_read(&call, $, {type.address}, @, &{variable})"
        if type.kind == "CELL":
            # A call that cannot fail says in its comment what it gives off the map.
            lenient = self.function.returns.type.text not in ("tlr_status", "void")
            read = f"py_read_cell(&call, $, @, {str(lenient).lower()}, &{variable})"
        keyword = parameter.name in self.plan.extra and type.kind == "BOOL"
        self.accept(parameter.name, type.given, read, default, keyword)
        return variable

    def is_self(self, parameter: Parameter) -> bool:
        owner = self.method.owner
        if self.has_self or self.method.is_static or not owner:
            return False
        self.has_self = owner.c_type.removesuffix(" *") == parameter.type.scalar
        return self.has_self

    def add_handle(self, parameter: Parameter) -> str:
        base, is_changed = parameter.type.base, not parameter.type.is_const
        if self.is_self(parameter):
            if is_changed:
                self.note_change(base, "call.self->pointer")
                self.checks.append("py_check_changeable(call.self) && (call.changed = call.self)")
            return "call.self->pointer"
        if base == "tlr_query":
            self.declarations.append("tlr_query *a_query = NULL;")
            self.locked_checks.append("(a_query = py_query(&call))")
            self.error = self.error or "tlr_query_error(a_query)"
            return "a_query"
        if base == "tlr_mover":
            return self.add_mover(is_changed)
        if base == "tlr_mover_cache":
            return "call.space->movers"
        if base in ("tlr_world", "tlr_surface"):
            return self.add_space(parameter)
        if not is_changed:
            return self.add_value(parameter)
        self.edits = True
        if self.function.name.startswith("tlr_find_"):
            return self.add_filled(parameter)
        type, variable = self.types.of(parameter), f"a_{parameter.name}"
        self.declarations.append(f"py_handle *{variable} = NULL;")
        read = f"({variable} = py_read_handle(&call, $, {type.address}, @, true))"
        self.accept(parameter.name, type.made, read, self.default_of(parameter)[1])
        return f"{variable} ? {variable}->pointer : NULL"

    def note_change(self, base: str, pointer: str) -> None:
        self.edits = True
        if f"{base}_error" in self.types.api.functions:
            self.error = self.error or f"{base}_error({pointer})"

    def add_space(self, parameter: Parameter) -> str:
        type = self.types.of(parameter)
        pointer = f"call.space->{type.key}"
        if self.method.is_static:
            given = self.accept(parameter.name, type.made, "")
            self.first_checks.append(
                f'py_read_space(&call, "{parameter.name}", {type.address}, {given})'
            )
            if not parameter.type.is_const:
                self.note_change("tlr_world", pointer)
            return pointer
        if self.method.owner is type:
            return self.add_value(parameter)
        if self.method.name != "copy":
            return pointer
        # A copy may be made for another world, which then owns it.
        self.declarations.append("py_handle *a_target = &((py_handle *)self)->space->handle;")
        read = f"(a_target = py_read_handle(&call, $, {type.address}, @, false))"
        self.accept("world", "World", read, "None")
        return "a_target->pointer"

    def add_mover(self, is_changed: bool) -> str:
        self.add_root("mover_def", self.types.named("tlr_mover_def"))
        self.declarations.append("tlr_mover *a_mover = NULL;")
        holder = "&call.self->held" if is_changed else "NULL"
        self.locked_checks.append(f"(a_mover = py_find_mover(&call, &a_mover_def, {holder}))")
        self.edits = True
        if is_changed:
            self.note_change("tlr_world", "call.space->world")
        return "a_mover"

    def add_filled(self, parameter: Parameter) -> str:
        """A question that fills an object, such as a field, makes one unless it has `out`."""
        type, base = self.types.of(parameter), parameter.type.base
        read = f"(call.changed = py_read_handle(&call, $, {type.address}, @, true))"
        self.accept("out", type.made, read, "None", keyword=True)
        self.declarations.append(f"{base} *a_new = NULL;")
        self.checks += [
            f"(call.changed || (status = {base}_create(call.space->world, &a_new)) >= 0"
            " || py_fail(status, NULL))",
            "(call.changed || (call.changed = (py_handle *)py_keep(&call,"
            f" py_make_handle(call.space, {type.address}, a_new))))",
        ]
        self.filled = "call.changed->status = status;"
        if type.key in choices.REMEMBER_A_MOVER:
            self.filled += " if (!py_remember_mover(call.changed, &a_rules.mover)) goto end;"
        self.outputs.append(Output("Py_NewRef(&call.changed->base)", type.made))
        return "call.changed->pointer"

    def add_struct(self, parameter: Parameter) -> str:
        type, variable = self.types.of(parameter), f"a_{parameter.name}"
        assert parameter.pointer
        if self.is_self(parameter):
            return "((py_record *)self)->data"
        if type.kind == "OPTIONS":
            return self.add_root(parameter.name, type)
        if type.key == "viewer":
            return self.add_viewer()
        if type.kind == "RECORD":
            self.declarations.append(f"const void *{variable} = NULL;")
            read = f"({variable} = py_read_record(&call, $, {type.address}, @))"
            self.accept(parameter.name, type.made, read, self.default_of(parameter)[1])
            return variable
        if parameter.pointer.role == "in-out":
            self.outputs.append(self.made(type, f"&{variable}"))
        return f"&{self.add_value(parameter)}"

    def add_viewer(self) -> str:
        cell, radius, _ = self.types.api.structs["tlr_viewer"].members
        values = self.add_value(cell), self.add_value(radius)
        options = self.add_root("options", self.types.named("tlr_fov_options"))
        return f"&(tlr_viewer){{{', '.join(values)}, {options}}}"

    def add_root(self, name: str, type: Conversion) -> str:
        """Adds a struct of options, whose members are the method's keywords."""
        assert type.struct
        variable = f"a_{name}"
        self.method.options.append(type)
        self.roots.append(f"{{{type.address}, &{variable}}}")
        self.uses_rules |= type.has_rules
        if type.key == "rules":
            self.declarations += [f"py_rules {variable};", f"py_start_rules(&call, &{variable});"]
            return f"&{variable}.options"
        macro = self.types.api.raw["structs"][type.struct.name]["defaults"]
        self.declarations.append(f"{type.c_type} {variable} = {macro};")
        if any(member.name == "error" for member in type.struct.members):
            self.declarations.append(f"{variable}.error = {self.add_error()};")
        positional = choices.POSITIONAL.get(type.struct.name, {})
        for index, each in enumerate(type.fields):
            if each.name in positional:
                read = f"py_read_member(&call, &members_of_{type.key}[{index}], &{variable}, @)"
                self.accept(each.name, each.given, read, positional[each.name])
            if each.member.pointer and each.member.pointer.per == "source":
                array = f"{variable}.{each.name}"
                count = self.values["count"]
                self.checks.append(
                    f'(!{array} || py_check_length("{each.name}", {array}, {count}))'
                )
        if any(each.length for each in type.fields):
            self.checks.append(f"py_check_lengths({type.address}, &{variable})")
        return f"&{variable}"

    def add_error(self) -> str:
        self.declarations += ["tlr_error error;", "error.message[0] = 0;"]
        self.error = "error.message"
        return "&error"

    def add_array(self, parameter: Parameter) -> str:
        assert parameter.pointer
        name, variable = parameter.name, f"a_{parameter.name}"
        parameters = self.function.parameters
        if parameter.type.kind == "void":
            self.declarations += [f"const void *{variable} = NULL;", "size_t a_size = 0;"]
            self.accept(name, "Buffer", f"({variable} = py_read_bytes(&call, $, @, &a_size))")
            self.values["size"] = "a_size"
            return variable
        self.declarations.append(f"void *{variable} = NULL;")
        if parameter.pointer.per == "cell":
            assert parameter.type.base == "tlr_cost", f"{self.function.name}: {name} is unknown"
            self.accept(name, "ArrayLike", f"({variable} = py_read_cost_grid(&call, $, @))")
            return variable
        self.add_list(parameter, variable)
        following = parameters[parameters.index(parameter) + 1 :]
        count = parameter.pointer.length or next(p.name for p in following if "count" in p.name)
        if count in self.values:
            self.checks.append(f'py_check_length("{name}", {variable}, {self.values[count]})')
        self.values.setdefault(count, f"py_length({variable})")
        return variable

    def add_list(self, parameter: Parameter, variable: str) -> None:
        name, base = parameter.name, parameter.type.base
        if base in ("tlr_cell_pair", "tlr_path_request"):
            ends = f'{self.accept("starts", "Cells", "")}, {self.accept("ends", "Cells", "")}'
            if base == "tlr_cell_pair":
                self.checks.append(f"({variable} = py_read_pairs(&call, {ends}))")
                return
            self.add_root("rules", self.types.named("tlr_path_options"))
            each = self.accept("each", "Iterable[Rules]", "", "None", keyword=True)
            self.checks.append(f"({variable} = py_read_requests(&call, {ends}, &a_rules, {each}))")
            return
        type = self.types.of(parameter)
        self.uses_rules |= type.has_rules
        reader = "py_read_pointers" if type.kind == "OPTIONS" else "py_read_array"
        read = f"({variable} = {reader}(&call, $, {type.address}, @))"
        self.accept(
            name, type.given_many, read, "None" if is_pointer_list(parameter.type) else None
        )

    def add_callback(self, parameter: Parameter) -> str:
        function, annotation = choices.CALLBACKS[parameter.name]
        self.declarations.append("void *a_context = NULL;")
        self.accept(parameter.name, annotation, "(a_context = py_read_callback(&call, $, @))")
        self.values["context"] = "a_context"
        return function

    # ---- Results ----

    def made(self, type: Conversion, pointer: str) -> Output:
        is_shared = self.method.owner and self.method.owner.kind == "RECORD"
        memory = "((py_record *)self)->memory" if is_shared else "NULL"
        return Output(f"py_make(call.space, {memory}, {type.address}, {pointer})", type.made)

    def made_many(self, type: Conversion, items: str, count: str) -> Output:
        shape = f"py_list_shape({count})" if count else "py_grid_shape(call.space)"
        code = f"py_make_many(call.space, NULL, {type.address}, {items}, {shape})"
        return Output(code, type.made_many)

    def add_out(self, parameter: Parameter) -> str:
        if parameter.type.base == "tlr_error":
            return self.add_error()
        if parameter.type.base == "size_t":
            self.declarations.append("size_t count = 0;")
            return "&count"
        type, variable = self.types.of(parameter), f"a_{parameter.name}"
        self.declarations.append(f"{type.c_type} {variable} = {{0}};")
        self.outputs.append(self.made(type, f"&{variable}"))
        return f"&{variable}"

    def add_result(self, parameter: Parameter) -> str:
        assert parameter.pointer
        variable = f"a_{parameter.name}"
        self.declarations.append(f"{parameter.type.text[:-1]}{variable} = NULL;")
        if self.plan.result:
            return f"&{variable}"
        type = self.types.of(parameter)
        self.makes_an_object = parameter.pointer.role == "out-owned"
        if type.kind == "HANDLE" and "a_target->pointer" in self.values.values():
            code = f"py_make_copy(call.self, a_target->space, {variable})"
        elif type.kind == "HANDLE":
            code = f"py_adopt(&call, {type.address}, {variable})"
        elif self.makes_an_object:
            code = f"py_own_record(call.space, {type.address}, {variable})"
        elif type.kind == "RECORD":
            code = f"py_copy_record(call.space, {type.address}, {variable}, status)"
        else:
            code = self.made(type, f"&{variable}" if type.kind == "STRING" else variable).code
        self.outputs.append(Output(code, type.made))
        return f"&{variable}"

    def add_out_array(self, parameter: Parameter) -> str:
        assert parameter.pointer
        self.declarations.append("void *items = NULL;")
        if parameter.pointer.length == "capacity":
            self.measured = parameter
            self.declarations.append("size_t capacity = 0;")
            self.values["capacity"] = "capacity"
            return "items"
        type = self.types.of(parameter)
        if type.kind == "CELL":
            assert parameter.pointer.per == "cell", f"{self.function.name} has an unknown array"
            count = "call.space->info.cell_count"
            self.checks.append(f"(items = py_allocate(&call, {count}, sizeof(tlr_cell)))")
            self.outputs.append(self.made_many(type, "items", ""))
            return "items"
        count = self.values[parameter.pointer.length or ""]
        shape = "py_grid_shape(call.space)" if self.plan.is_grid else f"py_list_shape({count})"
        self.declarations.append("PyObject *array = NULL;")
        new = f"py_new_array(py_imports.empty, {type.address}, {shape}, &items)"
        self.checks.append(f"(array = py_keep(&call, {new}))")
        self.outputs.append(Output("Py_NewRef(array)", type.made_many))
        return "items"

    def add_returned(self) -> None:
        returned = self.function.returns
        pointer, comment = returned.pointer, self.function.comment
        if returned.type.text in ("void", "tlr_status") or self.measured:
            return
        type = self.types.of(returned, comment if returned.type.base == "tlr_unit" else "")
        if not pointer or pointer.role == "string":
            output = self.made(type, "&returned")
        elif pointer.role == "handle":
            output = Output(f"py_lend_handle(self, {type.address}, returned)", type.made)
        elif pointer.role == "array":
            count = re.sub(
                r"\w+", lambda name: self.values.get(name[0], name[0]), pointer.length or ""
            )
            output = self.made_many(type, "returned", count)
        else:
            output = self.made(type, "returned")
        mentions_none = re.search(r"TLR_NO_(CELL|UNIT|LAYER)\b" if not pointer else "NULL", comment)
        may_be_none = type.kind in ("CELL", "INDEX", "LAYER", "STRING", "RECORD")
        if (
            mentions_none
            and (may_be_none or type.key == "format")
            and "NDArray" not in output.annotation
        ):
            output.annotation += " | None"
        self.outputs.insert(0, output)

    def result(self) -> Output:
        comment = self.function.comment
        if self.plan.result:
            return Output(*self.plan.result)
        if len(self.outputs) > 1:
            items = ", ".join(each.code for each in self.outputs)
            return Output(
                f"py_pack({len(self.outputs)}, (PyObject *[]){{{items}}})",
                f"tuple[{', '.join(each.annotation for each in self.outputs)}]",
            )
        if self.outputs:
            output = self.outputs[0]
            roles = {each.pointer.role for each in self.function.parameters if each.pointer}
            if "TLR_UNREACHABLE" in comment and roles & {"out", "in-out"}:
                code = f"status == TLR_UNREACHABLE ? py_none() : {output.code}"
                return Output(code, f"{output.annotation} | None")
            return output
        if "TLR_VISIBLE" in comment:
            return Output("PyBool_FromLong(status == TLR_VISIBLE)", "bool")
        if "TLR_UNREACHABLE" in comment:
            return Output("py_make_word(&py_type_status, status)", "Status")
        return Output("py_none()", "None")

    # ---- The code ----

    def write_call(self) -> list[str]:
        function, text = self.function, self.function.returns.type.text
        call = f"{function.name}({', '.join(self.values[p.name] for p in function.parameters)});"
        target = {"void": "", "tlr_status": "status = "}.get(text, "returned = ")
        if target == "returned = ":
            self.declarations.append(f"{text} returned;")
        lines = [target + call]
        if function.name in choices.RELEASE_THE_GIL:
            self.declarations.append("PyThreadState *state;")
            lines = ["state = py_release_gil(&call);", *lines, "py_take_gil(state);"]
        failed = ["status < 0"] if text == "tlr_status" else []
        owner = self.method.owner
        may_call_back = self.roots or (owner and owner.key in ("crowd", "scene", "query"))
        if may_call_back and not self.makes_an_object:
            failed.append("PyErr_Occurred()")
        if failed:
            error = self.error or "NULL"
            lines.append(f"if ({' || '.join(failed)}) {{ py_fail(status, {error}); goto end; }}")
        return lines

    def write_measured_call(self, array: Parameter) -> list[str]:
        """The first call measures an array, and the second fills it."""
        call = self.write_call()
        count = "count" if self.function.returns.type.text == "tlr_status" else "returned"
        lines = [*call, f"capacity = {count};"]
        if array.type.kind == "void":
            self.declarations.append("PyObject *bytes;")
            self.outputs.append(Output("Py_NewRef(bytes)", "bytes"))
            new = "py_keep(&call, PyBytes_FromStringAndSize(NULL, (Py_ssize_t)capacity))"
            return [
                *lines,
                f"if (!(bytes = {new})) goto end;",
                "items = PyBytes_AsString(bytes);",
                *call,
            ]
        type = self.types.of(array)
        self.outputs.append(self.made_many(type, "items", "capacity"))
        new = f"py_allocate(&call, capacity, sizeof({type.c_type}))"
        return [*lines, f"if (!(items = {new})) goto end;", *call]

    def all_checks(self) -> list[str]:
        method, owner = self.method, self.method.owner
        options = "options" if self.roots else "NULL"
        checks = ["py_sort_arguments(&call, &signature, args, given_count, names, given)"]
        checks += self.first_checks
        if self.uses_rules and owner and owner.key in choices.REMEMBER_A_MOVER:
            checks.append("py_recall_mover(&call, &a_rules.mover)")
        # A save finds each unit's rules by their pointers, so it needs the ones that are kept.
        lasts = self.function.keeps or (self.uses_rules and self.function.name.endswith("_save"))
        if lifetime := self.plan.lifetime or ("LIFETIME_OWNER" if lasts else ""):
            checks += [f"py_set_lifetime(&call, {lifetime})"]
        checks.append(
            f"(!names || py_read_keywords(&call, &signature, args + given_count, names, {options}))"
        )
        checks += self.checks
        has_space = self.first_checks if method.is_static else owner and owner.key != "surface"
        if has_space and owner and owner.kind == "HANDLE":
            access = "ACCESS_EDIT" if self.edits or self.uses_rules else "ACCESS_READ"
            checks.append(f"py_enter(&call, {access})")
        checks += [self.plan.guard] * bool(self.plan.guard)
        return checks + self.locked_checks + ["py_find_movers(&call)"] * self.uses_rules

    def write_signature(self) -> list[str]:
        arguments = self.method.arguments
        names = ", ".join(f'"{each.name}"' for each in arguments) or "NULL"
        required = sum(each.default is None for each in arguments)
        positional = sum(not each.needs_keyword for each in arguments)
        return [
            f"enum {{ {''.join(f'GIVEN_{each.name}, ' for each in arguments)}COUNT }};",
            f"static const char *const parameters[] = {{{names}}};",
            "static const py_signature signature = "
            f'{{"{self.method.title}", {required}, {positional}, COUNT, parameters}};',
        ]

    def write(self) -> str:
        method, owner = self.method, self.method.owner
        self.add_returned()
        call = self.write_measured_call(self.measured) if self.measured else self.write_call()
        result = self.result()
        method.returns = result.annotation
        begin = "(py_handle *)self, NULL"
        if method.is_static or (owner and owner.kind == "RECORD"):
            begin = "NULL, NULL" if method.is_static else "NULL, ((py_record *)self)->space"
        if self.roots:
            self.declarations.append(
                f"const py_options options[] = {{{', '.join(self.roots)}, {{0}}}};"
            )
        lines = [
            *self.write_signature(),
            "PyObject *given[COUNT + 1], *result = NULL;",
            "tlr_status status = TLR_OK;",
            "py_call call;",
            f"py_begin(&call, {begin});",
            *self.declarations,
            "(void)self, (void)status;",
            *(f"if (!({check})) goto end;" for check in self.all_checks()),
            self.plan.before,
            *call,
            self.filled,
            REMEMBER_OWN_MOVER * (self.function.name in choices.REFILL_THEIR_FIELD),
            self.plan.after,
            f"result = {result.code};",
        ]
        body = "".join(f"    {line}\n" for line in lines if line)
        ending = "end:\n    return py_end(&call, result);\n}\n"
        return f"static PyObject *{method.c_name}(PY_PARAMETERS) {{\n{body}{ending}"
