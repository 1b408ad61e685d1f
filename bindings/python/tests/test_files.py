"""Loading maps through Python's decoders, and saving worlds."""

import base64
import bz2
import gzip
import json
import lzma
import os
import struct
import subprocess
import sys
import warnings
import zlib
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

import tilelore as tl

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ROOT = Path(__file__).parents[3]
COMMAND_LINE = ROOT / "build/dev/bin/tilelore"
WALLS = np.array([[0, 1, 0], [0, 0, 1]], bool)


def load_quietly(path, **options):
    with warnings.catch_warnings(action="ignore", category=tl.MapWarning):
        return tl.load(path, **options)


def assert_same_as_in_c(path, folder, *flags, **options):
    """The command line decodes with C libraries, and so is an independent check of each decoder."""
    if not COMMAND_LINE.exists():
        pytest.skip("the command line is not built")
    converted = folder / "converted.tlw"
    command = [COMMAND_LINE, "convert", path, converted, "--force", *flags]
    if subprocess.run(command, capture_output=True).returncode:
        assert not flags
        with pytest.raises(tl.Error):
            load_quietly(path)
        return
    assert load_quietly(path, **options).to_bytes() == converted.read_bytes(), path


@pytest.mark.parametrize("name", ["cellar.ldtk", "keep.txt", "ridge.board", "village.tmx"])
def test_example_maps(name, tmp_path):
    assert_same_as_in_c(ROOT / "examples/maps" / name, tmp_path)


def test_public_maps(tmp_path):
    if "TILELORE_DATA" not in os.environ:
        pytest.skip("TILELORE_DATA is not set")
    paths = sorted(Path(os.environ["TILELORE_DATA"]).rglob("*"))
    maps = [each for each in paths if each.suffix in (".tmx", ".tmj", ".ldtk", ".world", ".board")]
    assert maps
    for path in maps[:: len(maps) // 20 + 1]:
        assert_same_as_in_c(path, tmp_path)


def tiled_map(compression, data):
    layer = {"type": "tilelayer", "name": "collision", "width": 3, "height": 2}
    layer |= {"encoding": "base64", "compression": compression}
    layer["data"] = base64.b64encode(data).decode()
    tileset = {"firstgid": 1, "name": "a", "tilewidth": 8, "tileheight": 8, "tilecount": 1}
    sizes = {"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    properties = [{"name": "depth", "type": "int", "value": 4}, {"name": "é", "value": "ü"}]
    parts = {"layers": [layer], "tilesets": [tileset], "properties": properties}
    return {"a.tmj": json.dumps({"type": "map", "orientation": "orthogonal", **sizes, **parts})}


@pytest.mark.parametrize("name, module", [("zlib", zlib), ("gzip", gzip), ("zstd", zstd)])
def test_compressed_layers(name, module):
    data = module.compress(WALLS.astype("<u4").tobytes())
    world = tl.load("a.tmj", files=tiled_map(name, data))
    assert np.array_equal(world.get_layer("blocks_move"), WALLS)
    assert world.details.tiled.properties.to_dict() == {"depth": 4, "é": "ü"}
    for bad in data[:-3], data[::-1], module.compress(bytes(10**7)):
        with pytest.raises(tl.FormatError, match="a.tmj"):
            tl.load("a.tmj", files=tiled_map(name, bad))


@pytest.mark.parametrize(
    "suffix, module", [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)]
)
def test_freeciv_maps(suffix, module):
    scenarios = sorted(
        Path("/usr/share/games/freeciv/scenarios").glob("*.sav.*"), key=os.path.getsize
    )
    if not scenarios:
        pytest.skip("Freeciv's scenarios are not installed")
    text = {".gz": gzip, ".xz": lzma}[scenarios[0].suffix].decompress(scenarios[0].read_bytes())
    files = {
        "a.sav": text,
        f"a.sav.{suffix}": module.compress(text[:99]) + module.compress(text[99:]),
    }
    plain, packed = (load_quietly(name, files=files) for name in files)
    assert plain.to_bytes() == packed.to_bytes()


def png(samples, depth, colour_type, extra=()):
    def chunk(content):
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    bits = samples.reshape(len(samples), -1, 1) >> np.arange(depth)[::-1] & 1
    rows = b"".join(b"\0" + np.packbits(row).tobytes() for row in bits)
    header = b"IHDR" + struct.pack(">IIBB3x", samples.shape[1], len(samples), depth, colour_type)
    chunks = [header, *extra, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def test_only_numpy_is_required():
    assert [each for each in metadata.requires("tilelore") if "extra" not in each] == [
        "numpy>=1.24"
    ]


def test_a_missing_decoder_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "tilelore._png", raising=False)
    monkeypatch.setitem(sys.modules, "PIL.PngImagePlugin", None)
    monkeypatch.setitem(sys.modules, "backports", None)
    with pytest.raises(tl.UnsupportedError, match=r"a.png.*tilelore\[maps\].*pillow"):
        tl.load("a.png", files={"a.png": png(WALLS * 1, 1, 0)})
    if sys.version_info < (3, 14):
        with pytest.raises(tl.UnsupportedError, match=r"a.tmj.*tilelore\[maps\].*backports.zstd"):
            tl.load("a.tmj", files=tiled_map("zstd", zstd.compress(bytes(24))))


PNG_DEPTHS = {0: (1, 2, 4, 8, 16), 2: (8, 16), 3: (1, 4, 8), 4: (8, 16), 6: (8, 16)}


@pytest.mark.parametrize(
    "kind, depth", [(k, d) for k, depths in PNG_DEPTHS.items() for d in depths]
)
def test_every_kind_of_png(kind, depth, tmp_path):
    random = np.random.default_rng(depth)
    samples = random.integers(0, 2**depth, (6, 9, {2: 3, 4: 2, 6: 4}.get(kind, 1)))
    palette = [b"PLTE" + random.bytes(3 * 2**depth)] if kind == 3 else []
    transparent = b"tRNS" + (b"\xff\0" if kind == 3 else samples[2, 2].astype(">u2").tobytes())
    for extra in [palette, [*palette, transparent]][: 1 if kind > 3 else 2]:
        path = tmp_path / "a.png"
        path.write_bytes(png(samples, depth, kind, extra))
        assert_same_as_in_c(path, tmp_path)
        assert_same_as_in_c(path, tmp_path, "--as", "heights", meaning="heights")


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.tmx", "<map>\n<layer>\n</map>", "a.tmx: line 3"),
        ("a.tmx", '<!DOCTYPE map [<!ENTITY a "b">]><map/>', "DOCTYPE"),
        ("a.tmx", '<?xml version="1.0" encoding="shift_jis"?><map/>', "UTF-8"),
        ("a.tmj", '{"type":\n\n map}', "a.tmj: line 3"),
        ("a.tmj", '{"type": "\\u0000"}', "NUL"),
        ("a.tmj", '{"type": "\\ud800"}', "UTF-8"),
        ("a.tmj", '{"width": NaN}', "a.tmj"),
        ("a.png", png(np.ones((9, 9, 1), int), 8, 0)[:-20], "a.png"),
        ("a.png", png(np.ones((9, 9, 1), int), 8, 0).replace(b"IDATx", b"IDATy"), "a.png"),
    ],
)
def test_damaged_files(name, content, message):
    with pytest.raises(tl.FormatError, match=message):
        tl.load(name, files={name: content})


def test_a_world_of_maps_that_match_a_pattern():
    piece = tiled_map("zlib", zlib.compress(WALLS.astype("<u4").tobytes()))["a.tmj"]
    pattern = {"regexp": r"m(\d)-(\d)\.tmj", "multiplierX": 24, "multiplierY": 16}
    files = {"maps/a.world": json.dumps({"patterns": [pattern]})}
    world = tl.load("maps/a.world", files=files | {"maps/m0-0.tmj": piece, "maps/m1-0.tmj": piece})
    assert np.array_equal(world.get_layer("blocks_move"), np.hstack([WALLS, WALLS]))


def test_warnings_and_choices():
    files = {"a.txt": "..~\n.~.\n"}
    with pytest.warns(tl.MapWarning, match="a.txt") as caught:
        world = tl.load("a.txt", files=files)
    assert caught[0].filename == __file__ and world.details.needs_choice
    (water,) = [each for each in world.details.choices if each.text == "~"]
    assert tl.load("a.txt", files=files, solid=water.selector).blocks((2, 0))


def test_a_tiled_map_outlasts_its_world():
    exit = tl.load(ROOT / "examples/maps/village.tmx").details.tiled.find_object("exit")
    tiled = exit.world.details.tiled
    assert list(exit.cell) in tiled.footprint(exit).tolist()
    with pytest.raises(tl.ArgumentError):
        tl.load(ROOT / "examples/maps/village.tmx").details.tiled.footprint(exit)


def test_missing_files(tmp_path):
    (tmp_path / "folder.txt").mkdir()
    for name in "none.txt", "folder.txt":
        with pytest.raises(OSError, match=name):
            tl.load(tmp_path / name)


def test_a_save_replaces_only_a_world(world, tmp_path):
    path = tmp_path / "a.tlw"
    tl.World(2, 2).save(path)
    world.save(path)
    assert tl.load(path).to_bytes() == world.to_bytes()
    path.write_text("my notes")
    with pytest.raises(tl.FileError, match="force"):
        world.save(path)
    assert path.read_text() == "my notes"
    world.save(path, force=True)
    with pytest.raises(tl.UnsupportedError):
        world.save(tmp_path / "a.tmx")
    with pytest.raises(tl.FileError):
        world.save(tmp_path / "none/a.tlw")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == world.to_bytes()
