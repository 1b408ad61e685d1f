"""The decoders that the library's readers ask for. docs/formats.md says what each replies.

A decoder raises DecodingError for damaged data.
"""

import json
import re
import sys
import zlib
from collections.abc import Callable, Iterable
from typing import Any
from xml.parsers import expat


class DecodingError(Exception):
    def __init__(self, cause: object, line: int = 0) -> None:
        super().__init__(str(cause))
        self.line = line


def joined(strings: Iterable[str]) -> bytes:
    return "".join([f"{each}\0" for each in strings]).encode(errors="surrogateescape")


# ---- Documents ----


def decode_xml(data: bytes, limit: int) -> bytes:
    tokens: list[str] = []
    parser = expat.ParserCreate()
    parser.buffer_text = parser.ordered_attributes = True

    def start(name: str, attributes: list[str]) -> None:
        tokens.append(f"@{parser.CurrentLineNumber}\0<{name}")
        tokens.extend([":="[index % 2] + text for index, text in enumerate(attributes)])

    def doctype(name: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            cause = "a DOCTYPE may not declare an entity or anything else"
            raise DecodingError(cause, parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: tokens.append(">")
    parser.CharacterDataHandler = lambda text: tokens.append(f'"{text}')
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise DecodingError(expat.ErrorString(error.code), error.lineno) from error
    except (LookupError, ValueError) as error:
        raise DecodingError("the text is in another encoding; save it as UTF-8", 1) from error
    return joined(tokens)


class Number(str):
    """The text of a JSON number, which the library parses itself."""


def add_json_tokens(value: Any, tokens: list[str]) -> None:
    kind = type(value)
    if kind is Number:
        tokens.append(f"={value}")
    elif kind is str:
        tokens.append(f'"{value}')
    elif kind is dict:
        tokens.append("{")
        for key, member in value.items():
            tokens.append(f":{key}")
            add_json_tokens(member, tokens)
        tokens.append(">")
    elif kind is list:
        tokens.append("[")
        for item in value:
            add_json_tokens(item, tokens)
        tokens.append(">")
    else:
        tokens.append("=null" if value is None else "=true" if value else "=false")


def refuse_constant(text: str) -> None:
    raise DecodingError(f"{text} is not JSON")


def decode_json(data: bytes, limit: int) -> bytes:
    tokens: list[str] = []
    try:
        document = json.loads(
            data.decode(), parse_int=Number, parse_float=Number, parse_constant=refuse_constant
        )
        add_json_tokens(document, tokens)
        reply = ("\0".join(tokens) + "\0").encode()
    except json.JSONDecodeError as error:
        raise DecodingError(error.msg, error.lineno) from error
    except UnicodeError as error:
        raise DecodingError("the text is not valid UTF-8") from error
    if reply.count(0) != len(tokens):
        raise DecodingError("a string holds a NUL character")
    return reply


def decode_regex(data: bytes, limit: int) -> bytes:
    pattern, *names = data.decode(errors="surrogateescape").split("\0")[:-1]
    try:
        matches = filter(None, map(re.compile(pattern).search, names))
    except re.error as error:
        raise DecodingError(error) from error
    return joined(text for each in matches for text in (each.string, *each.groups(""), "", "")[:3])


# ---- Compression ----


def decompress(start: Callable[[], Any], errors: Any, data: bytes, limit: int) -> bytes:
    """Reads streams until the data ends, and stops one byte past the limit."""
    pieces, room = [], min(limit, 1 << 62) + 1
    while room:
        stream = start()
        try:
            pieces.append(stream.decompress(data, room))
        except errors as error:
            raise DecodingError(error) from error
        room -= len(pieces[-1])
        if room and not stream.eof:
            raise DecodingError("it ends early")
        if not room or not (data := stream.unused_data.lstrip(b"\0")):
            break
    return b"".join(pieces)


def decode_zlib(data: bytes, limit: int) -> bytes:
    return decompress(zlib.decompressobj, zlib.error, data, limit)


def decode_gzip(data: bytes, limit: int) -> bytes:
    return decompress(lambda: zlib.decompressobj(zlib.MAX_WBITS + 16), zlib.error, data, limit)


def decode_bzip2(data: bytes, limit: int) -> bytes:
    import bz2

    return decompress(bz2.BZ2Decompressor, OSError, data, limit)


def decode_xz(data: bytes, limit: int) -> bytes:
    import lzma

    return decompress(lzma.LZMADecompressor, lzma.LZMAError, data, limit)


def decode_zstd(data: bytes, limit: int) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return decompress(zstd.ZstdDecompressor, zstd.ZstdError, data, limit)


def decode_png(data: bytes, limit: int) -> bytes:
    from ._png import read_samples

    return read_samples(data)


# The extra `maps` in pyproject.toml installs these.
OPTIONAL_PACKAGES = {"png": "pillow", "zstd": "backports.zstd"}


def explain_missing_module(encoding: str, error: ImportError) -> str:
    is_built_in = encoding == "zstd" and sys.version_info >= (3, 14)
    if is_built_in or encoding not in OPTIONAL_PACKAGES:
        return f"this Python was built without {encoding}: {error}"
    package = OPTIONAL_PACKAGES[encoding]
    return f"{encoding} data needs the extra tilelore[maps], or `pip install {package}`"


DECODERS: dict[str, Callable[[bytes, int], bytes]] = {
    "xml": decode_xml,
    "json": decode_json,
    "regex": decode_regex,
    "zlib": decode_zlib,
    "gzip": decode_gzip,
    "bzip2": decode_bzip2,
    "xz": decode_xz,
    "zstd": decode_zstd,
    "png": decode_png,
}
