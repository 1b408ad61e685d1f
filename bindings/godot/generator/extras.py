"""Adds the declarations of src/extras.h to the API, so that they are bound like the library's."""

import re
from dataclasses import replace
from pathlib import Path

from model import Api, Function, Member, Parameter, Pointer, Struct

HEADER = Path(__file__).resolve().parents[1] / "src/extras.h"
COMMENT = r"/\*((?:(?!\*/).)*)\*/\s*"
FUNCTION = re.compile(COMMENT + r"([\w ]+?[ *]+)(tlg_\w+)\(([^)]*)\);", re.S)
STRUCT = re.compile(COMMENT + r"typedef struct (\w+) \{(.*?)\} \w+;", re.S)
MEMBER = re.compile(COMMENT + r"([^;]+);", re.S)


def sentences(comment: str) -> str:
    return " ".join(re.sub(r"^\s*\*", "", comment, flags=re.M).split())


def pointer_of(text: str, kind: str, following: str) -> Pointer | None:
    """The headers' conventions, as far as extras.h uses them."""
    if "*" not in text:
        return None
    if text == "const char *":
        return Pointer("string")
    if text.endswith("**"):
        return Pointer("out-borrowed" if text.startswith("const") else "out-owned")
    if kind == "handle":
        return Pointer("handle")
    if following in ("count", "capacity"):
        return Pointer("array" if following == "count" else "out-array", length=following)
    return Pointer("in" if text.startswith("const") else "out")


def parse_parameters(api: Api, declarations: list[str]) -> list[Parameter]:
    names = [re.split(r"\W", each.strip())[-1] for each in declarations]
    parameters = []
    for declaration, name, following in zip(declarations, names, [*names[1:], ""]):
        text = " ".join(declaration.strip().removesuffix(name).split())
        parsed = api.parse_type(text)
        if parsed.base in ("tlg_call", "tlg_world", "tlg_search"):
            parsed = replace(parsed, kind="handle")
        elif parsed.base in api.structs or parsed.base == "tlg_view_contents":
            parsed = replace(parsed, kind="struct")
        parameters.append(Parameter(name, parsed, pointer_of(text, parsed.kind, following)))
    return parameters


def add_extras(api: Api) -> None:
    text = HEADER.read_text(encoding="utf-8").partition("Bound from here on")[2]
    for comment, name, body in STRUCT.findall(text):
        comments, declarations = zip(*MEMBER.findall(body))
        members = tuple(
            Member(each.name, each.type, each.pointer, sentences(about), 0, 0, None, None, None)
            for each, about in zip(parse_parameters(api, list(declarations)), comments)
        )
        api.structs[name] = Struct(
            name, HEADER.name, sentences(comment), members, 0, 0, False, f"{name}_init"
        )
    for comment, result, name, listed in FUNCTION.findall(text):
        (returns,) = parse_parameters(api, [f"{result} returns"])
        parameters = tuple(parse_parameters(api, listed.split(",")))
        api.functions[name] = Function(name, HEADER.name, sentences(comment), returns, parameters)
    api.handles["tlg_search"] = "A pathfinding search that runs a slice at a time."
