"""api.json as typed objects, for the generators of bindings. README.md explains the terms."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

API_JSON = Path(__file__).with_name("api.json")

Json = dict[str, Any]
Value = bool | int | float | str | None


@dataclass(frozen=True)
class Type:
    """A C type: `const tlr_cell *` has the base tlr_cell, the scalar uint32_t and a depth of 1."""

    text: str
    base: str  # without const, stars or brackets; "" for a function pointer written in place
    scalar: str  # the base, with typedefs followed
    kind: str  # of the base: void, scalar, enum, struct, handle or callback
    is_const: bool
    depth: int  # the number of stars
    length: int | None  # of an array member, such as char[508]


@dataclass(frozen=True)
class Pointer:
    role: str
    optional: bool = False
    kept: bool = False
    length: str | None = None
    per: str | None = None
    element: str | None = None
    bytes: str | None = None
    destroy: str | None = None
    owner: str | None = None


@dataclass(frozen=True)
class Parameter:
    """A parameter, or a result, whose name is "returns"."""

    name: str
    type: Type
    pointer: Pointer | None


@dataclass(frozen=True)
class Function:
    """A function, or a type of callback."""

    name: str
    header: str
    comment: str
    returns: Parameter
    parameters: tuple[Parameter, ...]

    @property
    def keeps(self) -> bool:
        """Whether an object goes on using something that this call is given."""
        return any(each.pointer and each.pointer.kept for each in self.parameters)


@dataclass(frozen=True)
class Member(Parameter):
    comment: str
    offset: int
    size: int
    default: Value  # None if the default is no plain value
    default_source: str | None  # as C; None if the struct has no defaults
    signature: Function | None  # of a function pointer


@dataclass(frozen=True)
class Struct:
    name: str
    header: str
    comment: str
    members: tuple[Member, ...]
    size: int
    alignment: int
    is_union: bool
    init: str | None  # the function that writes its defaults


@dataclass(frozen=True)
class Constant:
    """A macro that has a value, or a constant of an enum."""

    name: str
    header: str
    comment: str
    type: str
    value: Value
    word: str = ""  # in a named enum: "few-turns" for TLR_LOOK_FEW_TURNS


@dataclass(frozen=True)
class Enum:
    name: str
    header: str
    comment: str
    constants: tuple[Constant, ...]


def enum_words(enum: str, names: list[str]) -> list[str]:
    """Each constant without the prefix that names its enum, in lower case and with hyphens."""
    shared = os.path.commonprefix(names).rpartition("_")[0]
    prefix = re.compile(f"^({enum.upper()}|TLR_ERROR|{shared})_")
    return [prefix.sub("", name).lower().replace("_", "-") for name in names]


def camel_case(name: str) -> str:
    """tlr_find_path gives findPath, and few-turns gives fewTurns."""
    return re.sub(r"[_-](.)", lambda match: match[1].upper(), name.lower().removeprefix("tlr_"))


def pascal_case(name: str) -> str:
    """tlr_path_options gives PathOptions."""
    camel = camel_case(name)
    return camel[:1].upper() + camel[1:]


class Api:
    """The whole API. Sizes, offsets and values are those of platforms with `bits` bits."""

    def __init__(self, bits: int = 64, path: Path = API_JSON) -> None:
        self.raw: Json = json.loads(path.read_text(encoding="utf-8"))
        self._bits = str(bits)
        raw = self.raw
        self.libraries = {name: str(entry["library"]) for name, entry in raw["headers"].items()}
        self.handles = {name: str(entry["comment"]) for name, entry in raw["handles"].items()}
        self.functions = {name: self._function(name, f) for name, f in raw["functions"].items()}
        self.callbacks = {name: self._function(name, f) for name, f in raw["callbacks"].items()}
        self.structs = {name: self._struct(name, entry) for name, entry in raw["structs"].items()}
        enums = [self._enum(name, entry) for name, entry in raw["enums"].items()]
        self.enums = {enum.name: enum for enum in enums if not raw["enums"][enum.name]["anonymous"]}
        self.constants = {
            name: Constant(
                name, macro["header"], macro["comment"], macro["type"], self._value(macro)
            )
            for name, macro in raw["macros"].items()
            if "value" in macro
        } | {c.name: c for enum in enums if enum.name not in self.enums for c in enum.constants}

    def destructor(self, name: str) -> Function | None:
        """The function that destroys a handle or a struct that the library made."""
        return self.functions.get(f"{name}_destroy")

    def parse_type(self, text: str) -> Type:
        if "(*)" in text:
            return Type(text, "", "", "callback", False, 0, None)
        bare, _, length = text.removesuffix("]").partition("[")
        scalar = base = re.sub(r"\b(const|struct)\b|\*", "", bare).strip()
        while scalar in self.raw["aliases"]:
            scalar = self.raw["aliases"][scalar]["type"]
        tables = ("enum", "struct", "handle", "callback")
        kind = next((kind for kind in tables if scalar in self.raw[f"{kind}s"]), "scalar")
        kind = {"void": "void", "FILE": "handle"}.get(scalar, kind)
        count = int(length) if length else None
        return Type(text, base, scalar, kind, text.startswith("const "), text.count("*"), count)

    def _value(self, entry: Json) -> Value:
        value: Value = entry.get(f"value_{self._bits}", entry.get("value"))
        is_long = isinstance(value, str) and re.fullmatch(r"-?\d{16,}", value)
        return int(str(value)) if is_long else value

    def _parameter(self, entry: Json) -> Parameter:
        pointer = Pointer(**entry["pointer"]) if "pointer" in entry else None
        return Parameter(entry.get("name", "returns"), self.parse_type(entry["type"]), pointer)

    def _function(self, name: str, entry: Json) -> Function:
        parameters = tuple(map(self._parameter, entry["parameters"]))
        header, comment = entry.get("header", ""), entry.get("comment", "")
        return Function(name, header, comment, self._parameter(entry["returns"]), parameters)

    def _member(self, entry: Json) -> Member:
        default = entry.get("default", {})
        signature = self._function(entry["name"], entry) if "parameters" in entry else None
        return Member(
            **vars(self._parameter(entry)),
            comment=entry.get("comment", ""),
            offset=entry["offset"][self._bits],
            size=entry["size"][self._bits],
            default=self._value(default),
            default_source=default.get("source"),
            signature=signature or self.callbacks.get(entry["type"]),
        )

    def _struct(self, name: str, entry: Json) -> Struct:
        return Struct(
            name,
            entry["header"],
            entry["comment"],
            members=tuple(map(self._member, entry["members"])),
            size=entry["size"][self._bits],
            alignment=entry["alignment"][self._bits],
            is_union=entry["union"],
            init=self.raw["macros"][entry["defaults"]]["function"] if "defaults" in entry else None,
        )

    def _enum(self, name: str, entry: Json) -> Enum:
        words = enum_words(name, [each["name"] for each in entry["constants"]])
        constants = tuple(
            Constant(c["name"], entry["header"], c.get("comment", ""), "int", self._value(c), word)
            for c, word in zip(entry["constants"], words)
        )
        return Enum(name, entry["header"], entry["comment"], constants)
