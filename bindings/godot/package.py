"""Packs the add-on's zip: package.py ZIP PLATFORM=LIBRARY...

A platform is Godot's own pair of tags, such as linux.x86_64, windows.x86_64 or macos.arm64.
"""

import re
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUFFIXES = {"linux": "so", "windows": "dll", "macos": "dylib", "android": "so"}
# The library has the layouts of Godot's usual builds, so each entry has the tag "single".
SETTINGS = """[configuration]

entry_symbol = "tilelore_godot_init"
compatibility_minimum = "4.4"

[libraries]

"""
README = """# tilelore {version} for Godot 4

Pathfinding, field of view, fog of war and crowds on any TileMapLayer. Keep this folder at
`res://addons/tilelore`. There is no plug-in to enable. Press F1 in the editor, and look up `TileloreWorld`.
"""


def version() -> str:
    header = (ROOT / "include/tilelore/base.h").read_text(encoding="utf-8")
    return ".".join(re.findall(r"#define TLR_VERSION_\w+ (\d+)", header))


def main(target: str, *libraries: str) -> None:
    files = {
        "LICENSE": (ROOT / "LICENSE").read_bytes(),
        "README.md": README.format(version=version()).encode(),
    }
    settings = SETTINGS
    for platform, _, path in (each.partition("=") for each in libraries):
        name = f"bin/libtilelore.{platform}.{SUFFIXES[platform.partition('.')[0]]}"
        files[name] = Path(path).read_bytes()
        settings += f'{platform}.single = "{name}"\n'
    files["tilelore.gdextension"] = settings.encode()
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(f"addons/tilelore/{name}")
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
