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
BUFFER_REWRITES = [
    (
        r"Writes up to `capacity` (?:of )?(.*?),? and returns how many (?:exist|the set has)",
        r"Returns \1",
    ),
    (r"Returns how many (.*?), and writes up to `capacity` of them", r"Returns the \1"),
    (r",? and sets `size` to (?:their number|the number of bytes)", ""),
    (r"^(?:Writes|Saves)\b", "Returns"),
]
VALUE_REWRITES = [
    (r"\bNULL\b", "None"),
    (r"TLR_NO_(?:CELL|UNIT|TILE|LAYER|OWNER|REGION|SCORE|OBJECT)\b", "None"),
    (r"TLR_COST_INFINITE", "inf"),
    (r" \* TLR_COST_ONE| / TLR_COST_ONE", ""),
    (r"\btrue\b", "True"),
    (r"\bfalse\b", "False"),
    (r"`\*", "`"),
    (r"`count` (?!of\b|is\b)", ""),
    (r"`rules` \(or None\)", "the rules"),
]
ERRORS = {"memory": "MemoryError", "off-map": "OffMapError"}


def explain_statuses(comment: str, result: str) -> str:
    """Says what becomes of the statuses that the C function returns, given Python's result."""
    comment = re.sub(r"\sReturns\sTLR_OK;\seach", " Each", comment)
    if result.endswith("| None"):
        return re.sub(r"TLR_FOUND,\sor\sTLR_UNREACHABLE(\sand\s-1)?", "None", comment)
    if result in ("Status", "bool", "None"):
        return comment
    comment = re.sub(r"Returns(:?\s+TLR_(?:OK|FOUND|VISIBLE))", r"The status is\1", comment)
    return re.sub(r"([Ii]t)\sreturns(\sTLR_[A-Z]+\b)", r"\1 gives\2", comment)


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
        for pattern, replacement in BUFFER_REWRITES:
            text = re.sub(pattern, replacement, text)
        if not is_table:
            sentences = re.split(r"(?<=\.) (?=[A-Z`]|tlr_)", text)
            text = " ".join(each for each in sentences if not ONLY_IN_C.search(each))
        for pattern, replacement in VALUE_REWRITES:
            text = re.sub(pattern, replacement, text)
        for old, new in choices.PARAMETER_NAMES.items() if is_method else ():
            text = text.replace(f"`{old}`", f"`{new}`")
        text = re.sub(r"\b(?:tlr|TLR)_(\w+)", lambda name: self.names.get(name[0], name[1]), text)
        return text if is_table else textwrap.fill(text, 88)
