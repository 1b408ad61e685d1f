"""Rewrites the C headers' comments in Python's terms."""

import re
import textwrap

import choices
from model import Api

# Sentences about C's memory, buffers and threads, which do not apply in Python.
ONLY_IN_C = re.compile(
    r"_error\(\)|->error|_destroy\(\)|Start from TLR_|\blasts? until|(?:is|are) valid until"
    r"|belongs to the query|to itself|to oneself|may be NULL|small a capacity|only measures"
    r"|`capacity`|Later versions|last as long as|lasts as long as|must outlive|array is copied"
    r"|[Tt]hreads? may"
)
REWRITES = [
    (
        r"Writes up to `capacity` (?:of )?(.*?),? and returns how many (?:exist|the set has)",
        r"Returns \1",
    ),
    (r"Returns how many (.*?), and writes up to `capacity` of them", r"Returns the \1"),
    (r",? and sets `size` to (?:their number|the number of bytes)", ""),
    (r"^(?:Writes|Saves)\b", "Returns"),
    (r"\bNULL\b", "None"),
    (r"TLR_NO_(?:CELL|UNIT|TILE|LAYER|OWNER|REGION|SCORE|OBJECT)\b", "None"),
    (r"TLR_COST_INFINITE", "inf"),
    (r" \* TLR_COST_ONE| / TLR_COST_ONE", ""),
    (r"\btrue\b", "True"),
    (r"\bfalse\b", "False"),
    (r"`\*", "`"),
]
ERRORS = {"memory": "MemoryError", "off-map": "OffMapError"}


class Comments:
    def __init__(self, api: Api, names: dict[str, str]) -> None:
        """`names` gives the Python name of each C function and type that has one."""
        self.names = dict(names)
        for enum in api.enums.values():
            for constant in enum.constants:
                error = ERRORS.get(constant.word, f"{constant.word.title()}Error")
                is_error = constant.name.startswith("TLR_ERROR_")
                self.names[constant.name] = error if is_error else f'"{constant.word}"'

    def plain(self, comment: str, is_method: bool = False) -> str:
        paragraphs = (self._paragraph(each, is_method) for each in comment.split("\n\n"))
        return "\n\n".join(filter(None, paragraphs))

    def _paragraph(self, text: str, is_method: bool) -> str:
        is_table = "  " in text
        text = text if is_table else " ".join(text.split())
        for pattern, replacement in REWRITES[:4]:
            text = re.sub(pattern, replacement, text)
        if not is_table:
            sentences = re.split(r"(?<=\.) (?=[A-Z`]|tlr_)", text)
            text = " ".join(each for each in sentences if not ONLY_IN_C.search(each))
        for pattern, replacement in REWRITES[4:]:
            text = re.sub(pattern, replacement, text)
        for old, new in choices.PARAMETER_NAMES.items() if is_method else ():
            text = text.replace(f"`{old}`", f"`{new}`")
        text = re.sub(r"\b(?:tlr|TLR)_(\w+)", lambda name: self.names.get(name[0], name[1]), text)
        return text if is_table else textwrap.fill(text, 88)
