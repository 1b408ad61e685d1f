"""Writes the generated part of the extension: the methods, and the tables of native/types.h."""

import json

import choices
from classes import Binding, Class, Entry
from conversions import Conversion, Field

FLAGS = "METH_FASTCALL | METH_KEYWORDS"


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("??", r"?\?")


def member_functions(owner: Conversion, field: Field) -> dict[str, str]:
    """The small functions that a member's row points at, by their column."""
    assert owner.struct
    holder = "tlr_mover_def" if field.prefix == "mover." else owner.struct.name
    data = f"&((py_rules *)data)->{field.prefix[:-1]}" if field.prefix else "data"
    name = f"{owner.key}_{field.name}"
    functions = {}
    if field.length:
        functions["length"] = (
            f"static size_t length_of_{name}(const void *data) {{ const {holder} *s = {data}; "
            f"(void)s; return (size_t)({field.length}); }}"
        )
    if field.set_length:
        functions["set_length"] = (
            f"static void set_length_of_{name}(void *data, size_t length) {{ "
            f"{holder} *s = {data}; {field.set_length} }}"
        )
    if field.form == "CALLBACK":
        functions["set_callback"] = (
            f"static void set_callback_of_{name}(void *data, void *context) {{ "
            f"{holder} *s = {data}; s->context = context; "
            f"s->{field.name} = {choices.CALLBACKS[field.name][0]}; }}"
        )
    return functions


def write_members(type: Conversion) -> list[str]:
    lines: list[str] = []
    rows = []
    for field in type.fields:
        functions = member_functions(type, field)
        lines += functions.values()
        pointer = field.member.pointer
        columns = [
            f'.name = "{field.name}"',
            f".offset = offsetof({type.c_type}, {field.prefix}{field.member.name})",
            f".form = FORM_{field.form}",
            f".type = {field.type.address if field.type else 'NULL'}",
            f".is_optional = {int(bool(pointer and pointer.optional))}",
            f".is_sorted = {int('in rising order' in field.member.comment)}",
            f".is_parameter = {int(field.name in choices.POSITIONAL.get(type.c_type, ()))}",
            *(f".{column} = {column}_of_{type.key}_{field.name}" for column in functions),
        ]
        rows.append(f"    {{{', '.join(columns)}}},")
    return [*lines, f"static const py_member members_of_{type.key}[] = {{", *rows, "};"]


def method_row(entry: Entry) -> str:
    flags = f"{FLAGS} | METH_STATIC" if entry.is_static else FLAGS
    doc = literal(f"{entry.name}{entry.text_signature}\n--\n\n{entry.doc}")
    return f'    {{"{entry.name}", (PyCFunction)(void (*)(void)){entry.function}, {flags}, {doc}}},'


def write_method_table(name: str, entries: list[Entry]) -> list[str]:
    return [f"PyMethodDef {name}[] = {{", *map(method_row, entries), "    {0}};"]


def write_class(each: Class) -> list[str]:
    key = each.type.key
    properties = [
        f'    {{"{entry.name}", {entry.function}, NULL, {literal(entry.doc)}, {entry.closure}}},'
        for entry in each.properties
    ]
    slots = {
        "tp_doc": literal(each.doc),
        "tp_methods": f"methods_of_{key}",
        "tp_getset": f"properties_of_{key}",
        **each.slots,
    }
    lines = write_method_table(f"methods_of_{key}", each.methods)
    lines[0] = f"static {lines[0]}"
    if constructor := each.constructor:
        doc = f"{each.type.made}{constructor.text_signature}\n--\n\n{each.doc}\n\n{constructor.doc}"
        slots |= {"tp_new": f"new_{key}", "tp_doc": literal(doc)}
        lines.append(
            f"static PyObject *new_{key}(PyTypeObject *class, PyObject *args, PyObject *keywords) "
            f"{{ (void)class; return py_construct({constructor.function}, args, keywords); }}"
        )
    return [
        *lines,
        f"static PyGetSetDef properties_of_{key}[] = {{",
        *properties,
        '    {"__class__", py_class_of, NULL, NULL, NULL}, {0}};',
        f"static PyType_Slot slots_of_{key}[] = {{",
        *(f"    {{Py_{slot}, (void *){value}}}," for slot, value in slots.items()),
        "    {0}};",
    ]


def write_type(binding: Binding, type: Conversion) -> list[str]:
    key, lines = type.key, []
    is_class = type.kind in ("HANDLE", "RECORD")
    columns: dict[str, object] = {
        "kind": f"KIND_{type.kind}",
        "name": literal(f"tilelore.{type.made}" if is_class else type.made),
        "size": f"sizeof({type.c_type})",
        "dtype_name": literal(type.dtype) if type.dtype else "NULL",
        "lanes": type.lanes,
        "required_count": type.required,
        "slots": f"slots_of_{key}" if is_class else "NULL",
    }
    if type.words:
        words = "".join(f'{{"{word}", {value}, NULL}}, ' for word, value in type.words.items())
        lines.append(f"static py_word words_of_{key}[] = {{{words}{{0}}}};")
        columns["words"] = f"words_of_{key}"
    if type.fields:
        columns |= {"members": f"members_of_{key}", "member_count": len(type.fields)}
    if type.kind == "RECORD":
        columns["pointer_count"] = sum(f.form not in ("VALUE", "INLINE_ARRAY") for f in type.fields)
        if cells := type.cells:
            columns["cells"] = f"&members_of_{key}[{type.fields.index(cells)}]"
    if type.struct and type.struct.init:
        init = f"(void){type.struct.init}(data, sizeof({type.struct.name}));"
        lines.append(f"static void init_{key}(void *data) {{ {init} }}")
        columns["init"] = f"init_{key}"
    if is_class and (destroy := binding.api.destructor(f"tlr_{key}")):
        lines.append(f"static void destroy_{key}(void *pointer) {{ {destroy.name}(pointer); }}")
        columns["destroy"] = f"destroy_{key}"
    values = ", ".join(f".{column} = {value}" for column, value in columns.items())
    return [*lines, f"py_type py_type_{key} = {{{values}}};"]


def write(binding: Binding) -> str:
    types = binding.types
    lines = ["/* Generated from api/api.json. Do not edit. */", '#include "call.h"']
    lines += [f"extern py_type py_type_{type.key};" for type in types]
    lines += [line for type in types if type.fields for line in write_members(type)]
    for method in binding.methods:
        lines.append(method.code)
        if method.is_property:
            lines.append(
                f"static PyObject *get_{method.c_name}(PyObject *self, void *unused) "
                f"{{ (void)unused; return {method.c_name}(self, NULL, 0, NULL); }}"
            )
    lines += [line for each in binding.classes for line in write_class(each)]
    lines += [line for type in types for line in write_type(binding, type)]
    lines += write_method_table("py_functions", binding.functions)
    lines.append(f"py_type *const py_types[] = {{{''.join(f'{t.address}, ' for t in types)}NULL}};")
    return "\n".join(lines) + "\n"
