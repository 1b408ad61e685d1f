"""Reads a PNG's samples with Pillow, at their full depth and with no correction of colour."""

import io
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.PngImagePlugin import PngImageFile

from ._decoders import DecodingError

# Pillow keeps 8 bits of a 16-bit colour. By the PNG's colour type, these raw modes give every byte.
RAW_MODES_OF_DEEP_COLOUR = {2: ("RGB;16B", "RGB;16L"), 4: ("RGBA",), 6: ("RGBA;16B", "RGBA;16L")}
DEPTH_AT, COLOUR_TYPE_AT = 24, 25


def read_with_raw_mode(data: bytes, raw_mode: str) -> NDArray[np.uint8]:
    image = PngImageFile(io.BytesIO(data))
    image.tile = [(*tile[:3], raw_mode) for tile in image.tile]  # type: ignore[misc]
    return np.asarray(image)


def read_pixels(data: bytes) -> NDArray[Any]:
    """Returns [y, x, channel] as bytes, or as big-endian 16-bit samples."""
    PngImageFile(io.BytesIO(data)).verify()
    image = PngImageFile(io.BytesIO(data))
    depth, colour_type = data[DEPTH_AT], data[COLOUR_TYPE_AT]
    transparent = image.info.get("transparency")
    if image.mode == "P":
        return np.asarray(image.convert("RGB" if transparent is None else "RGBA"))
    if depth == 16 and colour_type in RAW_MODES_OF_DEEP_COLOUR:
        halves = [read_with_raw_mode(data, each) for each in RAW_MODES_OF_DEEP_COLOUR[colour_type]]
        pixels = np.stack(halves, axis=-1).reshape(image.height, image.width, -1).view(">u2")
    elif depth == 16:
        pixels = np.atleast_3d(np.asarray(image)).astype(">u2")
    else:
        pixels = np.atleast_3d(np.asarray(image.convert("L") if image.mode == "1" else image))
    if transparent is None:
        return pixels
    if depth < 8:
        # The pixels are scaled to 8 bits, and so must the transparent grey be.
        transparent = min(transparent * (255 // (2**depth - 1)), 255)
    alpha = (pixels != np.array(transparent)).any(axis=-1) * np.iinfo(pixels.dtype).max
    return np.dstack([pixels, alpha]).astype(pixels.dtype)


def read_samples(data: bytes) -> bytes:
    try:
        pixels = read_pixels(data)
    except (OSError, SyntaxError, ValueError, IndexError, struct.error, zlib.error) as error:
        raise DecodingError(error) from error
    return bytes([pixels.shape[2], pixels.itemsize]) + pixels.tobytes()
