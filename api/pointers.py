"""Says what each pointer means, from the headers' conventions and from pointers.toml.

A wrong guess would corrupt memory in a binding, so a convention applies only where it is safe.
api/README.md lists the roles.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from compiler import Node
from values import resolve

NOTES = Path(__file__).with_name("pointers.toml")


class Pointer:
    """One parameter, result or member of pointer type, among its siblings."""

    def __init__(self, api: Node, entry: Node, siblings: list[Node]) -> None:
        self.api = api
        self.name: str = entry.get("name", "returns")
        self.siblings = [each["name"] for each in siblings]
        self.handles = [each["name"] for each in siblings if base_of(each) in api["handles"]]
        self.is_question = any(base_of(each) in ("tlr_query", "tlr_batch") for each in siblings)
        self.depth: int = entry["type"].count("*")
        self.is_const: bool = entry["type"].startswith("const ")
        self.is_list: bool = entry["type"].endswith("*const *")
        self.base = resolve(api, base_of(entry))
        self.is_struct = self.base in api["structs"]
        self.is_options = self.is_struct and "defaults" in api["structs"][self.base]
        self.is_plural = self.name.endswith("s") and not self.base.endswith("s")
        self.is_callback = "(*)" in entry["type"] or self.base in api["callbacks"]
        self.destructor = f"{self.base}_destroy"

    def length_after(self, *names: str) -> str | None:
        """The next sibling, if it has one of these names or ends in _count."""
        rest = self.siblings[self.siblings.index(self.name) + 1 :]
        return rest[0] if rest and (rest[0] in names or rest[0].endswith("_count")) else None

    def anywhere(self) -> Node | None:
        if self.is_callback:
            return {"role": "callback"}
        if self.is_list:
            length = self.length_after("count") or ("count" if "count" in self.siblings else None)
            return {"role": "array", "length": length} if length else None
        if self.depth > 1:
            return None
        if self.base == "void" and self.name in ("context", "data"):
            return {"role": "context"}
        if self.base == "char" and self.is_const:
            return {"role": "string"}
        if self.base in self.api["handles"]:
            return {"role": "handle"}
        if self.base == "tlr_error":
            return {"role": "out", "optional": True}
        return None

    def as_parameter(self, function: str) -> Node | None:
        if self.depth == 2:
            return None if self.is_list else self.as_received_object()
        if function == self.destructor:
            return {"role": "handle"}
        if self.is_options and self.is_const:
            return {"role": "in", "optional": True}
        if self.is_options and function.endswith("_init"):
            return {"role": "out", "bytes": "size"}
        if self.is_const:
            if length := self.length_after("count", "size"):
                return {"role": "array", "length": length}
            return {"role": "in"} if self.is_struct and not self.is_plural else None
        if length := self.length_after("capacity"):
            return {"role": "out-array", "length": length}
        may_be_array = self.is_plural or self.base == "void"
        may_be_array |= self.name != "count" and "count" in self.siblings
        return None if may_be_array else {"role": "out"}

    def as_received_object(self) -> Node | None:
        if self.destructor in self.api["functions"]:
            return {"role": "out-owned", "destroy": self.destructor}
        if self.is_const and self.is_struct and self.handles:
            return {"role": "out-borrowed", "owner": self.handles[0]}
        return None

    def as_result(self) -> Node | None:
        takes_count = "count" in self.siblings
        return {"role": "in"} if self.is_struct and self.depth == 1 and not takes_count else None

    def as_member(self) -> Node | None:
        if self.depth > 1:
            return None
        if self.is_options or self.base == "tlr_allocator":
            return {"role": "in", "optional": True}
        length = self.length_after("count")
        if length and self.is_const and (length == "count" or self.is_counted_by(length)):
            return {"role": "array", "length": length}
        is_single = self.is_struct and self.is_const and self.depth == 1 and not self.is_plural
        return {"role": "in"} if is_single and not self.length_after() else None

    def is_kept(self) -> bool:
        """Rules of movement are taken to outlast any call but a question, which is the safe guess."""
        return self.is_const and not self.is_question and holds_rules(self.api, self.base)

    def is_counted_by(self, length: str) -> bool:
        """`tiles` by `tile_count`, and `terrain_costs` by `terrain_count`."""
        return self.name.startswith(length.removesuffix("_count"))


def base_of(entry: Node) -> str:
    return re.sub(r"\bconst\b|[* ]", "", entry["type"])


def holds_rules(api: Node, struct: str) -> bool:
    members = api["structs"].get(struct, {}).get("members", [])
    return "tlr_path_options" in (struct, *map(base_of, members))


def is_pointer(api: Node, entry: Node) -> bool:
    return "*" in entry["type"] or entry["type"] in api["callbacks"]


# The dotted name of a pointer, its entry, and what the conventions make of it.
Guess = tuple[str, Node, Node | None]


def signature_guesses(api: Node, name: str, signature: Node) -> Iterator[Guess]:
    parameters = signature["parameters"]
    for entry in [*parameters, signature["returns"]]:
        if is_pointer(api, entry):
            pointer = Pointer(api, entry, parameters)
            guess = pointer.anywhere()
            if not guess:
                guess = pointer.as_parameter(name) if "name" in entry else pointer.as_result()
            if guess and pointer.is_kept():
                guess["kept"] = True
            yield f"{name}.{pointer.name}", entry, guess


def guesses(api: Node) -> Iterator[Guess]:
    for name, signature in (api["functions"] | api["callbacks"]).items():
        yield from signature_guesses(api, name, signature)
    for name, struct in api["structs"].items():
        for member in struct["members"]:
            place = f"{name}.{member['name']}"
            if is_pointer(api, member):
                pointer = Pointer(api, member, struct["members"])
                yield place, member, pointer.anywhere() or pointer.as_member()
            if "parameters" in member:
                yield from signature_guesses(api, place, member)


def explain_pointers(api: Node) -> Iterator[str]:
    """Gives each pointer its meaning, and yields a sentence for each fault."""
    notes = tomllib.loads(NOTES.read_text())
    for place, entry, guess in guesses(api):
        note = notes.pop(place, {})
        meaning = note if "role" in note else (guess or {}) | note
        if "role" in meaning:
            entry["pointer"] = meaning
        else:
            yield f"no convention explains the pointer {place}: add it to api/{NOTES.name}"
    for place in notes:
        yield f"api/{NOTES.name} explains {place}, which is no pointer in the headers"
