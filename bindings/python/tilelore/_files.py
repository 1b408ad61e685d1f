"""Loads maps and saves worlds. The library parses each format, and Python reads the disk."""

import os
import posixpath
import secrets
import shutil
import stat
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Unpack

from ._arrays import Buffer, FilePath
from ._attach import method_of
from ._decoders import DECODERS, DecodingError, explain_missing_module
from ._errors import Error, FileError, MapWarning, UnsupportedError
from ._native import World, _load
from ._types import MAX_FILE_BYTES, LoadOptions

# Bytes or, after an expected failure, a status, a line and a cause.
Reply = bytes | tuple[str, int, bytes]


def failure(status: str, cause: object, line: int = 0) -> Reply:
    return status, line, str(cause).replace("\0", "").encode(errors="replace")


def name_list(names: list[bytes] | set[bytes]) -> bytes:
    return b"".join(name + b"\0" for name in names)


class DiskHost:
    """The callbacks of a load, which native/load.c calls."""

    def read_file(self, path: bytes) -> Reply:
        try:
            facts = os.stat(path)
            if not stat.S_ISREG(facts.st_mode):
                return failure("file", "not a regular file")
            if facts.st_size > MAX_FILE_BYTES:
                return failure("limit", f"it is too large: the limit is {MAX_FILE_BYTES >> 30} GiB")
            return Path(os.fsdecode(path)).read_bytes()
        except OSError as error:
            return failure("file", error.strerror)

    def list_folder(self, path: bytes) -> Reply:
        try:
            return name_list(os.listdir(path or b"."))
        except OSError as error:
            return failure("file", error.strerror)

    def decode(self, encoding: str, data: bytes, limit: int) -> Reply:
        try:
            return DECODERS[encoding](data, limit)
        except DecodingError as error:
            return failure("format", error, error.line)
        except ImportError as error:
            return failure("unsupported", explain_missing_module(encoding, error))


class MemoryHost(DiskHost):
    def __init__(self, files: Mapping[str, Buffer | str]) -> None:
        self.files = {self.tidy(os.fsencode(path)): content for path, content in files.items()}

    @staticmethod
    def tidy(path: bytes) -> bytes:
        return posixpath.normpath(path.replace(b"\\", b"/"))

    def read_file(self, path: bytes) -> Reply:
        content = self.files.get(self.tidy(path))
        if content is None:
            return failure("file", "it is not among the given files")
        return content.encode() if isinstance(content, str) else bytes(memoryview(content))

    def list_folder(self, path: bytes) -> Reply:
        prefix = (self.tidy(path).rstrip(b"/") + b"/").removeprefix(b"./")
        inside = [each.removeprefix(prefix) for each in self.files if each.startswith(prefix)]
        names = {each.partition(b"/")[0] for each in inside} - {b""}
        return name_list(names) if names else failure("file", "there is no such folder")


def load(
    source: FilePath,
    *,
    files: Mapping[str, Buffer | str] | None = None,
    **options: Unpack[LoadOptions],
) -> World:
    """Loads a map in the format that its extension names, or a shape such as "sphere:radius=30".

    With `files`, a dict from paths to contents, the disk is not read. Each doubt about the map is a
    MapWarning, and `details` of the world has the rest of the file, such as a Tiled map's objects.
    """
    host = DiskHost() if files is None else MemoryHost(files)
    world = _load(os.fsencode(source), host, **options)
    for warning in world.details.warnings if world.details else ():
        warnings.warn(f"{os.fspath(source)}: {warning}", MapWarning, stacklevel=2)
    return world


def would_lose_content(path: Path) -> bool:
    """Another kind of file does not load, and a later version's loses sections when it is saved."""
    if not path.exists() or not (old := path.read_bytes()):
        return False
    try:
        return len(World.from_bytes(old).to_bytes()) < len(old)
    except Error:
        return True


def replace_file(path: Path, data: bytes) -> None:
    temporary = path.with_name(f".tilelore-{secrets.token_hex(8)}.part")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@method_of("save", World)
def save(self: World, path: FilePath, *, force: bool = False) -> None:
    """Saves the whole world as a .tlw file, which is replaced whole or not at all.

    Without `force`, a file that holds anything but a world of this version is kept.
    """
    if Path(path).suffix.lower() != ".tlw":
        raise UnsupportedError(
            f"{os.fspath(path)}: Python saves only .tlw files, which `tilelore convert` turns into "
            "other formats"
        )
    target = Path(path).resolve()
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "not a regular file that may be written")
        if not force and would_lose_content(target):
            raise OSError(0, "it holds content that would be lost; give force=True to replace it")
        replace_file(target, self.to_bytes())
    except OSError as error:
        raise FileError(f"cannot write {os.fspath(path)}: {error.strerror}") from error
