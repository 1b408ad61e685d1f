"""Writes the C function behind each method: it reads the arguments, calls C and writes the result."""

from dataclasses import dataclass

import names
from model import Function, Parameter
from shapes import Shape, Shapes, is_array, length_of

# The Godot type and class of each result that a function of extras.h writes itself.
OWN_RESULTS = {"gd_world": "TileloreWorld", "gd_array_mesh": "ArrayMesh"}


@dataclass
class Slot:
    """A parameter or a result, as Godot sees it."""

    name: str
    type: str
    class_name: str = ""
    item_type: str = "NIL"
    default: int | None = None  # 0 also stands for {} and for null
    about: str = ""  # what an untyped parameter takes

    def row(self) -> str:
        types = f"GD_TYPE({self.type}), GD_TYPE({self.item_type})"
        return f'{{"{self.name}", {types}, "{self.class_name}", {self.default or 0}}}'


@dataclass
class Output:
    name: str
    slot: Slot
    code: str  # a statement that writes it to the Variant at PLACE


def slot_for(name: str, shape: Shape) -> Slot:
    return Slot(name, shape.single, shape.class_name)


def array_slot(shape: Shape) -> Slot:
    return Slot("", shape.array, item_type=shape.single if shape.array == "ARRAY" else "NIL")


class Method:
    """`variant` is "" for the usual method, "details" for a whole result, or "centres"."""

    def __init__(self, shapes: Shapes, function: Function, variant: str = "") -> None:
        self.shapes, self.function, self.variant = shapes, function, variant
        self.key = names.class_of(function)
        self.name = names.method_name(function, self.key) + ("_details" if variant else "")
        if variant == "centres":
            self.name = "find_point_path"
        self.slots: list[Slot] = []
        self.records: list[tuple[str, Shape]] = []
        self.outputs: list[Output] = []
        self.before: list[str] = []
        self.reads: list[str] = []
        self.late: list[str] = []  # what needs the options or the lengths
        self.after: list[str] = []
        self.counts: set[str] = set()
        self.measured: Parameter | None = None
        self.flags = {"TLG_ONLY_READS"}
        self.cause = "NULL"
        self.owner = "call->world"
        self.is_static = self.key == "main" or (self.key == "world" and self.makes_a_new_world())
        self.arguments = [self.argument(i, each) for i, each in enumerate(function.parameters)]
        self.add_options()
        self.slots.sort(key=lambda slot: (slot.default is not None, slot.name in names.RARE))
        self.add_returned_value()
        self.result = self.result_slot()

    @property
    def has_status(self) -> bool:
        return self.function.returns.type.text == "tlr_status"

    def makes_a_new_world(self) -> bool:
        parameters = self.function.parameters
        is_given = any(p.type.depth == 1 and p.type.base in names.OF_THE_WORLD for p in parameters)
        made = ("tlr_world", "tlr_surface", "gd_world")
        return not is_given and any(p.type.base in made for p in parameters)

    # ---- Parameters. Each function returns the C argument. ----

    def argument(self, index: int, each: Parameter) -> str:
        base, role = each.type.base, each.pointer.role if each.pointer else ""
        if base == "tlg_call":
            return "call"
        if base == "tlr_error":
            return "&call->error"
        if base.startswith("gd_") and role:
            return self.variant_argument(each)
        if role == "context":
            has_callback = any(p.type.kind == "callback" for p in self.function.parameters)
            return "context" if has_callback else "NULL"
        if role == "callback":
            return self.callback_argument(each)
        if is_array(each):
            return self.out_array(each) if role == "out-array" else self.in_array(each)
        if role in ("out", "out-owned", "out-borrowed"):
            return self.out_argument(each)
        if role == "handle" or base in ("tlr_view", "tlr_tiled_map"):
            return self.handle_argument(index, each)
        if each.name in self.lengths():
            return each.name
        if role == "in" and self.shapes.api.structs[each.type.scalar].init:
            return self.options_argument(each)
        return self.value_argument(each)

    def lengths(self) -> set[str]:
        return {length_of(each) for each in self.function.parameters if is_array(each)}

    def take(self, slot: Slot) -> str:
        """Adds a parameter. Its position is filled in once the optional ones have moved last."""
        self.slots.append(slot)
        if {slot.name, f"{self.function.name}.{slot.name}"} & names.OPTIONAL:
            slot.default = 0
        return f"tlg_argument(call, @{slot.name}@)"

    def variant_argument(self, each: Parameter) -> str:
        if each.type.base in OWN_RESULTS:
            self.outputs.append(Output("", Slot("", "OBJECT", OWN_RESULTS[each.type.base]), ""))
            return "call->result"
        return self.take(Slot(each.name, "NIL"))

    def callback_argument(self, each: Parameter) -> str:
        value = self.take(Slot(each.name, "CALLABLE"))
        self.reads.append(f"void *context = tlg_read_callable(call, {value});")
        self.reads.append("if (!context) return;")
        return self.shapes.trampoline(self.shapes.api.callbacks[each.type.base], self.function.name)

    def value_argument(self, each: Parameter) -> str:
        role = each.pointer.role if each.pointer else ""
        by_address = role in ("in", "in-out")
        shape = self.shapes.behind(each, self.function, int(by_address))
        slot = slot_for(each.name, shape)
        slot.default = names.DEFAULTS.get(each.name)
        value = self.take(slot)
        self.reads.append(f"{each.type.base if by_address else each.type.text} {each.name};")
        if shape.kind == "CELL" and self.function.returns.type.text not in ("tlr_status", "void"):
            self.reads.append(f"if (!tlg_read_any_cell(call, {value}, &{each.name})) return;")
        else:
            self.read(shape, value, each.name)
        if role == "in-out":
            self.add_value(each.name, shape)
        return "&" * by_address + each.name

    def read(self, shape: Shape, value: str, name: str) -> None:
        self.reads.append(f"if (!tlg_read(call, {shape.reference}, {value}, &{name})) return;")

    def in_array(self, each: Parameter) -> str:
        shape, length = self.shapes.behind(each, self.function, 1), length_of(each)
        is_bytes = shape.name == "uint8_t"
        slot = Slot(each.name, shape.array if is_bytes else "NIL")
        slot.about = "" if is_bytes else shape.type_name(as_array=True)
        is_first = length.isidentifier() and length not in self.counts
        count = length if is_first else f"{each.name}_length"
        self.counts.add(count)
        self.reads += [
            f"size_t {count};",
            f"{each.type.text} {each.name} = "
            f"tlg_read_array(call, {shape.reference}, {self.take(slot)}, &{count});",
            f"if (!{each.name}) return;",
        ]
        if not is_first:
            self.reads.append(f"if (!tlg_expect_length(call, {count}, {length})) return;")
        if each.name == "sources":
            self.reads.append(f"call->sources = {count};")
        return each.name

    def note_use(self, each: Parameter, argument: str) -> None:
        """A call that changes an object, or asks a query, leaves the cause of a failure there."""
        if each.type.is_const:
            return
        self.flags.discard("TLG_ONLY_READS")
        explainer = f"{each.type.base}_error"
        if each.type.base in ("tlr_mover", "tlg_world"):
            explainer, argument = "tlr_world_error", "call->world->world"
        if self.cause == "NULL" and explainer in self.shapes.api.functions:
            self.cause = f"{explainer}({argument})"

    def handle_argument(self, index: int, each: Parameter) -> str:
        base = each.type.base
        earlier = [p.type.base for p in self.function.parameters[:index]]
        if base == "tlr_mover":
            self.records.append(("def", self.shapes.struct("tlr_mover_def")))
            getter = "tlg_prepared_mover" if self.function.name in names.PREPARES else "tlg_mover"
            self.late += [f"tlr_mover *mover = {getter}(call, &def);", "if (!mover) return;"]
            self.flags.discard("TLG_ONLY_READS")
            argument = "mover"
        elif base == names.CLASSES[self.key] and base not in earlier and self.key != "world":
            argument = f"(({base} *)call->self->pointer)"
            self.flags |= set() if each.type.is_const else {"TLG_CHANGES_SELF"}
        elif base in names.OF_THE_WORLD and (base != "tlr_world" or set(earlier) <= {"tlg_call"}):
            argument = names.OF_THE_WORLD[base]
            if base == "tlr_batch":
                self.before += ["tlr_batch *batch = tlg_batch(call);", "if (!batch) return;"]
        elif self.function.name in names.FILLS and each is self.function.parameters[-1]:
            argument = self.filled_argument(each)
        else:
            argument = self.given_handle(each)
        self.note_use(each, argument)
        return argument

    def given_handle(self, each: Parameter) -> str:
        assert each.pointer
        may_be_null = each.pointer.optional or f"{self.function.name}.{each.name}" in names.OPTIONAL
        shape = self.shapes.handle(each.type.base, not each.type.is_const, may_be_null)
        slot = slot_for(each.name, shape)
        if each.type.text == "const tlr_cell_set *":
            slot = Slot(each.name, "NIL", about="TileloreCellSet, or an Array[Vector2i]")
        slot.default = 0 if may_be_null else None
        self.reads.append(f"{each.type.text} {each.name};")
        self.read(shape, self.take(slot), each.name)
        if each.type.base == "tlr_world":
            self.owner = "call->other_world"
        return each.name

    def filled_argument(self, each: Parameter) -> str:
        base, name = each.type.base, each.name
        shape = self.shapes.handle(base, is_written=True)
        value = self.take(Slot("into", "OBJECT", shape.class_name, default=0))
        self.reads.append(f"{base} *{name};")
        self.read(shape, value, name)
        made = f"&tlg_class_{names.CLASS_OF_TYPE[base]}, {name}"
        self.late += [
            f"if ({name}) gd.variant_new_copy(call->result, {value});",
            f"else if (!tlg_check(call, {base}_create(call->world->world, &{name}), NULL) ||",
            f"         !tlg_return_owned(call, call->world, {made})) return;",
        ]
        self.outputs.append(Output(name, slot_for("", shape), ""))
        return name

    def options_argument(self, each: Parameter) -> str:
        """No options at all are NULL, which some functions take to mean more than the defaults."""
        shape = self.shapes.struct(each.type.scalar)
        self.records.append((each.name + "_given", shape))
        members = self.shapes.api.structs[each.type.scalar].members
        if shape.name == "path_options" or any(m.type.base == "tlr_error" for m in members):
            return f"&{each.name}_given"
        return f"records[{len(self.records) - 1}].given ? &{each.name}_given : NULL"

    def add_options(self) -> None:
        """All the structs of options share one Dictionary."""
        if not self.records:
            return
        keys = [member.name for shape in self.option_shapes() for member, _ in shape.keys]
        repeated = {key for key in keys if keys.count(key) > 1}
        assert repeated <= {"diagonals", "straight", "diagonal"}, (self.function.name, repeated)
        has_rules = any(shape.name in ("path_options", "mover_def") for _, shape in self.records)
        value = self.take(Slot("rules" if has_rules else "options", "DICTIONARY", default=0))
        listed = ", ".join(f"{{.type = {s.reference}, .place = &{n}}}" for n, s in self.records)
        self.reads += [f"{shape.c_type} {name};" for name, shape in self.records]
        self.reads += [
            f"tlg_record records[] = {{{listed}}};",
            f"if (!tlg_read_options(call, {value}, records, TLG_COUNT(records))) return;",
        ]

    def option_shapes(self) -> list[Shape]:
        listed = [shape for _, shape in self.records]
        has_rules = any(shape.name == "path_options" for shape in listed)
        return listed + [self.shapes.struct("tlr_mover_def")] * has_rules

    # ---- Results ----

    def add_value(self, name: str, shape: Shape) -> None:
        code = f"tlg_write(call, {shape.reference}, &{name}, PLACE);"
        self.outputs.append(Output(name, slot_for("", shape), code))

    def add_array(self, name: str, shape: Shape, items: str, count: str, stride: str = "") -> None:
        stride = stride or f"sizeof({shape.c_type})"
        code = f"tlg_write_array(call, {shape.reference}, {items}, {count}, {stride}, PLACE);"
        self.outputs.append(Output(name, array_slot(shape), code))

    def out_array(self, each: Parameter) -> str:
        shape, length = self.shapes.behind(each, self.function, 1), length_of(each)
        if length == "capacity":
            self.measured = each
            self.late += ["size_t capacity = 0;", f"{each.type.text} {each.name} = NULL;"]
        else:
            if length.isidentifier() and length not in self.counts:
                self.late.append(f"size_t {length} = tlr_world_cell_count(call->world->world);")
            room = f"tlg_allocate(call, {length}, sizeof({shape.c_type}))"
            self.late += [f"{each.type.text} {each.name} = {room};", f"if (!{each.name}) return;"]
        self.add_array(each.name, shape, each.name, length)
        return each.name

    def out_argument(self, each: Parameter) -> str:
        function, name = self.function.name, each.name
        if function in names.GIVE_VISIBILITY and not self.variant:
            return "NULL"
        first = "TLR_NO_CELL" if each.type.base == "tlr_cell" else "{0}"
        self.late.append(f"{each.type.text[:-1]} {name} = {first};")
        assert each.pointer
        if each.pointer.role == "out-owned":
            self.add_owned(each)
        elif function in names.GIVE_CELLS and self.variant != "details":
            shape = self.shapes.plain("centre" if self.variant else "cell")
            self.add_array(
                name, shape, f"{name} ? {name}->cells : NULL", f"{name} ? {name}->count : 0"
            )
        elif function in names.GIVE_POINTS and not self.variant:
            items, count = f"{name} ? {name}->items : NULL", f"{name} ? {name}->count : 0"
            self.add_array(name, self.shapes.plain("point"), items, count, "sizeof(tlr_waypoint)")
        elif each.type.base != "size_t":
            self.add_value(name, self.shapes.behind(each, self.function, 1))
        return f"&{name}"

    def add_owned(self, each: Parameter) -> None:
        base, name = each.type.base, each.name
        self.flags.discard("TLG_ONLY_READS")
        if base == "tlr_surface":
            code = f"tlr_world *world; status = tlr_world_create_on({name}, &world);\n"
            code += f"    tlr_surface_destroy({name});\n"
            code += "    if (tlg_check(call, status, NULL)) tlg_return_world(call, world);"
        elif base == "tlr_world":
            code = f"tlg_return_world(call, {name});"
        elif base in names.CLASS_OF_TYPE:
            made = f"&tlg_class_{names.CLASS_OF_TYPE[base]}, (void *){name}"
            code = f"tlg_return_owned(call, {self.owner}, {made});"
        else:
            self.add_value(name, self.shapes.behind(each, self.function, 1))
            self.after.append(f"{base}_destroy({name});")
            return
        key = names.CLASS_OF_TYPE.get(base, "world")
        self.outputs.append(Output(name, Slot("", "OBJECT", names.class_name(key)), code))

    def add_returned_value(self) -> None:
        returns = self.function.returns
        if self.function.name in names.GIVE_TRUTH and not self.variant:
            self.after.append(f"bool truth = status == {names.GIVE_TRUTH[self.function.name]};")
            self.after.append("gd_wrap(call->result, GD_TYPE(BOOL), &truth);")
            self.outputs.append(Output("", Slot("", "BOOL"), ""))
        elif self.has_status and not self.outputs:
            self.flags.add("TLG_RETURNS_STATUS")
            self.add_value("status", self.shapes.enum("tlr_status"))
        elif self.has_status or self.measured or returns.type.text == "void":
            return
        elif returns.type.base == "tlr_cell_set":
            self.flags.discard("TLG_ONLY_READS")
            code = "tlg_return_borrowed(call, result);"
            self.outputs.append(Output("", Slot("", "OBJECT", "TileloreCellSet"), code))
        elif is_array(returns):
            length = length_of(returns).lstrip("*")
            for each, argument in zip(self.function.parameters, self.arguments):
                length = length.replace(f"({each.name})", f"({argument})")
            self.add_array(
                "result", self.shapes.behind(returns, self.function, 1), "result", length
            )
        else:
            self.add_value("result", self.shapes.behind(returns, self.function, 0))

    def result_slot(self) -> Slot | None:
        if len(self.outputs) > 1:
            return Slot("", "DICTIONARY")
        return self.outputs[0].slot if self.outputs else None

    def has_status_key(self) -> bool:
        return self.has_status and self.result is not None and self.result.type == "DICTIONARY"

    # ---- Code ----

    def call_lines(self) -> list[str]:
        returns = self.function.returns.type.text
        call = f"{self.function.name}({', '.join(self.arguments)});"
        if returns == "void":
            return [call]
        name = "status" if self.has_status else "result"
        check = [f"if (!tlg_check(call, status, status < 0 ? {self.cause} : NULL)) return;"]
        if not self.has_status or self.function.name == "tlg_main_last_status":
            check = []
        lines = [f"{returns} {name} = {call}", *check]
        if self.measured:
            items = self.measured.name
            size = "1" if self.measured.type.base == "void" else f"sizeof *{items}"
            lines += [
                f"capacity = {'size' if self.has_status else 'result'};",
                f"if (!({items} = tlg_allocate(call, capacity, {size}))) return;",
                f"if (capacity) {name} = {call}",
                *check,
            ]
        return lines

    def write_lines(self) -> list[str]:
        def entry(name: str) -> str:
            return f"tlg_entry(call->result, {self.shapes.key(name)})"

        is_alone = len(self.outputs) == 1
        lines = [
            output.code.replace("PLACE", "call->result" if is_alone else entry(output.name))
            for output in self.outputs
        ]
        if self.has_status_key():
            lines.append(f"gd_wrap({entry('status')}, GD_TYPE(INT), &(int64_t){{status}});")
        return lines

    def code(self) -> str:
        if self.function.name in names.MOVES_ORIGIN:
            self.before.append("if (!tlg_may_move_origin(call)) return;")
        if self.function.keeps or self.function.name in names.KEEPS:
            is_made = self.result is not None and self.result.type == "OBJECT"
            self.before.append(
                f"call->keeper = &call->{'for_result' if is_made else 'self->kept'};"
            )
        if self.function.name == "tlr_refine_route":
            self.before.append("call->route = tlg_handle_of(tlg_argument(call, @route@));")
        if remembered := names.REMEMBERS.get(self.function.name):
            self.after.append(f"tlg_remember_unit(call, {remembered});")
        lines = [*self.before, *self.reads, *self.late, *self.call_lines(), *self.write_lines()]
        body = "".join(f"    {line}\n" for line in [*lines, *self.after] if line)
        for index, slot in enumerate(self.slots):
            body = body.replace(f"@{slot.name}@", str(index))
        return f"static void run_{self.key}_{self.name}(tlg_call *call) {{\n{body}}}"

    def row(self) -> str:
        flags = self.flags | ({"TLG_STATIC"} if self.is_static else set())
        flags |= {"TLG_RETURNS"} if self.result else set()
        required = sum(slot.default is None for slot in self.slots)
        slots = ", ".join(slot.row() for slot in self.slots) or "{0}"
        return (
            f'\n    {{"{self.name}", run_{self.key}_{self.name}, {" | ".join(sorted(flags)) or 0}, '
            f"{(self.result or Slot('', 'NIL')).row()}, {len(self.slots)}, {required}, {{{slots}}}}},"
        )
