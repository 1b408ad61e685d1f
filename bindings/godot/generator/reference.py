"""Writes the documents that Godot's editor shows, from the comments of the C headers."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

import names
from methods import Method, Slot
from model import Api, Constant
from shapes import Shape, Shapes, godot_name

MAIN = """Constants and helpers of tilelore. Start at [TileloreWorld].
A method that fails prints its cause as an error, and returns an empty value, -1, INF or a negative \
status. [method last_status] and [method last_error] describe the last call.
A cell is a [Vector2i], and [constant Vector2i.MIN] means no cell. A point is a pixel of the \
world's layer. A cost is a [float] that counts straight steps. Options and results are \
Dictionaries, in which an enum may also be a word, such as [code]"few-turns"[/code]. Their keys \
follow."""
WORLD = """A map, with its walls, costs and terrain, and the questions that can be asked of it.
[codeblock]
var world := TileloreWorld.from_tile_map($TileMapLayer)
var path := world.find_path(Vector2i(0, 0), Vector2i(9, 4), {"nearest": true})
var seen := world.field_of_view(Vector2i(0, 0), 8)
[/codeblock]
[Tilelore] has the constants, and the keys of all options and results. Any thread may call a \
world, and its calls take turns."""
LAYER = """A [TileMapLayer] that reports its changed cells to a [TileloreWorld].
[method TileloreWorld.from_tile_map] gives each of its layers this class while the game runs, so \
you never need to create one. The layer and its script work as before."""
DESCRIPTIONS = {
    "main": MAIN,
    "world": WORLD,
    "cell_set": "A set of cells, such as those that units occupy or that a player has explored.",
    "view": "The cells round one cell, projected onto a flat window.",
    "scene": "Objects that stand on a world, block its cells, walk, and are sorted for drawing.",
    "picture": "A drawing of a world, with marks such as paths and areas.",
}
ONLY_FOR_C = re.compile(
    r"lasts? until|belongs to the query|Start from TLR_|only measures|small a capacity|"
    r"world to itself|^`\w+` may be (NULL|`{}`)( for the defaults)?\.|TLR_PAUSED: "
)
VARIANTS = {
    "details": "Works like [method {short}], and returns the whole result.",
    "centres": "Works like [method find_path], and returns the pixel at the centre of each cell.",
}


class Reference:
    def __init__(self, api: Api, shapes: Shapes, methods: list[Method], constants: list[Constant]):
        self.api, self.shapes, self.methods, self.constants = api, shapes, methods, constants
        self.links = {
            "NULL": "[code]null[/code]",
            "TLR_NO_CELL": "[constant Vector2i.MIN]",
            "TLR_COST_INFINITE": "[constant @GDScript.INF]",
            "TLR_NO_SCORE": "[code]-INF[/code]",
            "TLR_COST_ONE": "one step",
        }
        enums = [constant for enum in api.enums.values() for constant in enum.constants]
        self.links |= {c.name: f"[constant Tilelore.{c.name[4:]}]" for c in [*enums, *constants]}
        self.links |= {c: f"[{names.class_name(key)}]" for c, key in names.CLASS_OF_TYPE.items()}
        for name in api.functions:
            if name.endswith("_error"):
                self.links[name] = "[method Tilelore.last_error]"
        for method in reversed(methods):
            self.links[
                method.function.name
            ] = f"[method {names.class_name(method.key)}.{method.name}]"

    def markup(self, comment: str) -> str:
        """A C comment, less what concerns only C."""
        text = comment.replace("[", "[lb]").replace("\n\n", "\0")
        text = " ".join(re.sub(r"\n(TLR_\w+)  ", " \0\\1: ", text).split())
        text = re.sub(r",? and sets `size` to [^.]*", "", text)
        text = " ".join(s for s in re.split(r"(?<=\.) ", text) if not ONLY_FOR_C.search(s))
        text = re.sub(r"`\*?([^`]*)`", r"[code]\1[/code]", text.replace("\0", "\n"))
        return re.sub(
            r"\b(NULL|TLR_\w+|tlr_\w+)(\(\))?",
            lambda found: self.links.get(found[1], f"[code]{found[1][4:]}[/code]"),
            text,
        )

    def keys_of(self, shape: Shape) -> str:
        lines = [f"[b]{shape.name}[/b]: {self.markup(self.api.structs[shape.c_type].comment)}"]
        for member, type_name in shape.keys:
            default = member.default_source
            has_default = default not in (None, "NULL") and "{" not in str(default)
            usual = f" = {self.markup(str(default))}" if has_default else ""
            lines.append(
                f"- [code]{member.name}: {type_name}[/code]{usual} {self.markup(member.comment)}"
            )
        return "\n".join(lines)

    def describe(self, method: Method) -> str:
        short = method.name.removesuffix("_details")
        lines = [VARIANTS.get(method.variant, "").format(short=short)]
        comment = method.function.comment.replace("NULL", "`{}`" if method.records else "NULL")
        lines = lines if method.variant else [self.markup(comment)]
        lines += [f"[param {s.name}] is {s.about}." for s in method.slots if s.about]
        if method.records:
            groups = [
                f"{shape.name} ({', '.join(f'[code]{m.name}[/code]' for m, _ in shape.keys)})"
                for shape in method.option_shapes()
            ]
            lines.append(
                f"The Dictionary takes these keys, which [Tilelore] explains: {'; '.join(groups)}."
            )
        if any(slot.name == "into" for slot in method.slots):
            lines.append("Fills and returns [param into], or else a new object.")
        if method.has_status and "TLG_RETURNS_STATUS" not in method.flags:
            where = (
                'the key "status"' if method.has_status_key() else "[method Tilelore.last_status]"
            )
            lines.append(f"The status is in {where}.")
        return "\n".join(lines)

    def add_constant(self, parent: Element, constant: Constant, enum: str) -> None:
        value = str(as_int64(constant))
        entry = SubElement(parent, "constant", name=constant.name[4:], value=value)
        entry.attrib |= {"enum": enum} if enum else {}
        entry.text = self.markup(constant.comment)

    def document(self, key: str) -> str:
        about = DESCRIPTIONS.get(key) or self.markup(self.api.handles[names.CLASSES[key]])
        if key == "main":
            structs = [shape for shape in self.shapes.known.values() if shape.kind == "STRUCT"]
            about += "".join(f"\n{self.keys_of(s)}" for s in sorted(structs, key=lambda s: s.name))
        name = names.class_name(key)
        makers = [m for m in self.methods if m.result and m.result.class_name == name]
        if makers and key != "world":
            listed = ", ".join(f"[method {names.class_name(m.key)}.{m.name}]" for m in makers)
            about += f"\nIt comes from {listed}, and is freed when no longer used."
        root = class_element(name, "RefCounted", about)
        listing = SubElement(root, "methods")
        for method in sorted((m for m in self.methods if m.key == key), key=lambda m: m.name):
            entry = SubElement(listing, "method", name=method.name)
            entry.attrib |= {"qualifiers": "static"} if method.is_static else {}
            SubElement(
                entry, "return", type_of(method.result) if method.result else {"type": "void"}
            )
            for index, slot in enumerate(method.slots):
                SubElement(entry, "param", type_of(slot), index=str(index), name=slot.name)
            SubElement(entry, "description").text = self.describe(method)
        if key == "main":
            listing = SubElement(root, "constants")
            for enum in self.api.enums.values():
                for constant in enum.constants:
                    self.add_constant(listing, constant, names.enum_name(enum.name))
            for constant in self.constants:
                self.add_constant(listing, constant, "")
        return as_text(root)

    def documents(self) -> dict[str, str]:
        layer = as_text(class_element("TileloreLayer", "TileMapLayer", LAYER))
        return {names.class_name(k): self.document(k) for k in names.CLASSES} | {
            "TileloreLayer": layer
        }


def as_int64(constant: Constant) -> int:
    return (int(constant.value or 0) + 2**63) % 2**64 - 2**63


def type_of(slot: Slot) -> dict[str, str]:
    attributes = {"type": godot_name(slot.type)}
    if slot.item_type != "NIL":
        attributes["type"] = f"{godot_name(slot.item_type)}[]"
    if slot.class_name:
        attributes["enum" if slot.type == "INT" else "type"] = slot.class_name
    if slot.default is not None:
        spellings = {"DICTIONARY": "{}", "NIL": "null", "OBJECT": "null", "BOOL": "false"}
        spellings["VECTOR2"] = f"Vector2({slot.default}, {slot.default})"
        attributes["default"] = spellings.get(slot.type, str(slot.default))
    return attributes


def class_element(name: str, parent: str, about: str) -> Element:
    root = Element("class", name=name, inherits=parent)
    SubElement(root, "brief_description").text = about.partition("\n")[0]
    SubElement(root, "description").text = about.partition("\n")[2] or about
    return root


def as_text(root: Element) -> str:
    """Godot's reader takes the node after an opening tag for its text, so no text may be empty."""
    for element in root.iter():
        if element.tag in ("description", "constant"):
            element.text = element.text or " "
    return '<?xml version="1.0" encoding="UTF-8" ?>\n' + tostring(root, encoding="unicode")
