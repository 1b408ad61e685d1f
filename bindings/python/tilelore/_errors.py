"""The exceptions that the library's errors become. Each carries the library's own message."""

__all__ = [
    "ArgumentError",
    "Error",
    "FileError",
    "FormatError",
    "LimitError",
    "MapWarning",
    "OffMapError",
    "StaleError",
    "UnsupportedError",
]


class Error(Exception):
    """The base of tilelore's own exceptions."""


class ArgumentError(Error, ValueError):
    """An argument has the right type, and a value that the call cannot take."""


class OffMapError(Error, IndexError):
    """A cell or a point lies off the map."""


class LimitError(Error, ValueError):
    """A size or a value is past a stated limit."""


class UnsupportedError(Error):
    """The call has no meaning on this surface, or for this format."""


class FormatError(Error, ValueError):
    """A file or saved bytes are damaged or malformed."""


class FileError(Error, OSError):
    """A file could not be read, or may not be replaced."""


class StaleError(Error, LookupError):
    """A unit, an object or saved data no longer belongs to anything."""


class MapWarning(UserWarning):
    """A map was loaded, but the world may differ from what its author meant."""


ERROR_OF_STATUS: dict[str, type[Exception]] = {
    "argument": ArgumentError,
    "memory": MemoryError,
    "off-map": OffMapError,
    "limit": LimitError,
    "unsupported": UnsupportedError,
    "format": FormatError,
    "file": FileError,
    "stale": StaleError,
}

for _name in __all__:
    globals()[_name].__module__ = "tilelore"
