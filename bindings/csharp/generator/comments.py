"""C comments as XML documentation, with C#'s names, and without what only C programs must do."""

import re
from html import escape

from model import camel_case
from names import API, enum_member, pascal, type_name, unnamed_enum_of

ONLY_FOR_C = re.compile(
    r"tlr_\w+_(error|destroy)\(|->error|belongs to the (query|scene|fog|light map)|Start from TLR_"
    r"|\b(lasts?|valid) until|the world to itself|for `bytes`|small a capacity|Threads may"
    r"|may be NULL\.$|outlive|Writes the first `capacity`|Writes up to `capacity` of them|thread at a time"
)
REWRITES = {
    r"[Ww]rites up to `capacity` (of )?(.*?), and returns how many \w+( \w+)*": r"Lists \2",
    r", and sets `size` to (their number|the number of bytes)": "",
    r"^Returns how many (.*?), and writes up to `capacity` of them": r"Lists the \1",
    r"^Returns the number of cells on the path to (.*), or 0": r"Lists the path to \1, or nothing",
    r"(each of )?`count` ": "the ",
    r"\bNULL\b": "null",
    r"\bU?INT32_MAX\b": "-1",
}

# The C# spelling of each C name. methods.py adds those of the functions.
SPELLINGS = {
    **{name: type_name(name) for name in (*API.structs, *API.enums, *API.handles)},
    **{name: f"Constants.{pascal(name)}" for name in API.constants},
    **{name: ".".join(found) for name in API.constants if (found := unnamed_enum_of(name))},
    **{
        constant.name: f"{type_name(enum.name)}.{enum_member(constant.word)}"
        for enum in API.enums.values()
        for constant in enum.constants
    },
    "tlr_find_paths": "World.FindPaths",
    "tlr_load": "World.Load",
    "tlr_scene_add": "Scene.Add",
    "tlr_world_scroll": "World.Scroll",
    "TLR_NO_CELL": "Cell.None",
    "TLR_NO_OBJECT": "ObjectId.None",
    "TLR_COST_INFINITE": "double.PositiveInfinity",
    "TLR_COST_ONE": "1",
}


def spell(match: re.Match[str]) -> str:
    name, member = match[1], f".{pascal(match[2])}" if match[2] else ""
    family = unnamed_enum_of(name) if name.endswith("_") else None
    return f"<c>{family[0] if family else SPELLINGS.get(name, pascal(name))}{member}</c>"


def translate(comment: str, parameters: tuple[str, ...] = ()) -> list[str]:
    """The paragraphs of a comment. Each row of a table of outcomes is a paragraph."""

    def quote(match: re.Match[str]) -> str:
        return f"<c>{camel_case(match[1]) if match[1] in parameters else pascal(match[1])}</c>"

    paragraphs = []
    for paragraph in re.split(r"\n\n|\n(?= *TLR_\w+  )", comment):
        sentences = re.split(r"(?<=\.) (?=[A-Z`t])", " ".join(paragraph.split()))
        text = " ".join(sentence for sentence in sentences if not ONLY_FOR_C.search(sentence))
        for pattern, replacement in REWRITES.items():
            text = re.sub(pattern, replacement, text)
        text = re.sub(r"`\*?([a-z_]+)`", quote, escape(text, quote=False))
        text = re.sub(r"\b((?:tlr|TLR)_\w+)(?:\.([a-z_]+))?(?:\(\)|\*)?", spell, text)
        if text := re.sub(r"`(.*?)`", r"<c>\1</c>", text):
            paragraphs.append(text[0].upper() + text[1:] + "." * (text[-1] not in ".:"))
    return paragraphs


def sentence(comment: str, name: str) -> str:
    words = name.lower().removeprefix("tlr_").replace("_", " ").replace("-", " ")
    return " ".join(translate(comment)) or f"The {words}."


def summary(comment: str, name: str, parameters: tuple[str, ...] = ()) -> str:
    first, *rest = translate(comment, parameters) or [sentence("", name)]
    return f"/// <summary>{first}{''.join(f'<para>{text}</para>' for text in rest)}</summary>"
