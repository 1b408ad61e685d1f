"""Checks the native libraries inside the packages of a release: libraries.py FOLDER

Each package must have a library for each platform. A library must be for the right processor, export
what its binding calls, and need nothing but the oldest system that the release supports.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import bound
from model import Api

ROOT = Path(__file__).resolve().parents[2]
ENTRY_POINTS = {"wheel": "PyInit__native", "Godot": "tilelore_godot_init"}
SYSTEM_LIBRARIES = {
    "linux": r"lib(c|m|pthread)\.so\.\d|ld-linux-[\w-]+\.so\.\d",
    "windows": r"(?i)(kernel32|api-ms-win-crt-[\w-]+)\.dll",
    "macos": r"/usr/lib/libSystem\.B\.dylib",
}
# The linker defines these in every library for macOS.
LINKER_SYMBOLS = {"__dso_handle", "_mh_dylib_header"}


def version_of(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split(".") if part)


@dataclass(frozen=True)
class Platform:
    """A row of platforms.txt."""

    name: str
    zig_target: str
    wheel_tag: str
    runtime: str

    @property
    def system(self) -> str:
        return self.name.partition("-")[0]

    @property
    def oldest_version(self) -> tuple[int, ...]:
        """The version of glibc or of macOS that the wheel's tag promises."""
        return tuple(int(part) for part in self.wheel_tag.split("_")[1:3])


@dataclass(frozen=True)
class Library:
    package: str
    platform: Platform
    path: Path

    def find(self, pattern: str, *command: str) -> set[str]:
        """The matches in what one of LLVM's tools prints about the library."""
        text = subprocess.check_output([*command, str(self.path)], text=True)
        return set(re.findall(pattern, text, re.M))

    def exports(self) -> set[str]:
        if self.platform.system == "windows":
            return self.find(r"Name: (\S+)", "llvm-readobj", "--coff-exports")
        if self.platform.system == "macos":
            return (
                self.find(r" _(\S+)$", "llvm-objdump", "--macho", "--exports-trie") - LINKER_SYMBOLS
            )
        return self.find(r" (\w+)(?:@\S+)?$", "llvm-nm", "--dynamic", "--defined-only")

    def dependencies(self) -> set[str]:
        names = self.find(r"^  (\S+)$", "llvm-readobj", "--needed-libs")
        if self.platform.system == "macos":  # The list has the library's own name too.
            names -= self.find(r"^(\S+)$", "llvm-objdump", "--macho", "--dylib-id")
        return names

    def unresolved(self) -> set[str]:
        """The symbols that no dependency has, which the running program must supply."""
        if self.platform.system == "linux":
            return self.find(r" U (\w+)$", "llvm-nm", "--dynamic")
        if self.platform.system == "macos":
            return self.find(
                r"flat-namespace +_(\w+)", "llvm-objdump", "--macho", "--bind", "--lazy-bind"
            )
        return set()

    def needed_version(self) -> tuple[int, ...]:
        if self.platform.system == "linux":
            found = self.find(r"@GLIBC_([\d.]+)", "llvm-nm", "--dynamic")
        else:
            pattern = r"(?:minos|LC_VERSION_MIN_MACOSX\s+cmdsize \d+\s+version) ([\d.]+)"
            found = self.find(pattern, "llvm-objdump", "--macho", "--private-headers")
        return max(map(version_of, found))


def export_faults(library: Library, api: Api) -> Iterator[str]:
    if library.package in ENTRY_POINTS:
        required = {ENTRY_POINTS[library.package]}
    else:
        required = api.functions.keys() - bound.excluded(api, ROOT / "bindings/csharp").keys()
    # Linux has one namespace for a process's symbols, in which two copies of the API would clash.
    hides_api = library.package in ENTRY_POINTS and library.platform.system == "linux"
    allowed = required if hides_api else required | api.functions.keys()
    exports = library.exports()
    yield from (f"does not export {name}" for name in sorted(required - exports))
    yield from (f"exports {name}" for name in sorted(exports - allowed))


def dependency_faults(library: Library) -> Iterator[str]:
    platform, is_wheel = library.platform, library.package == "wheel"
    for name in sorted(library.dependencies()):
        is_python = is_wheel and name == "python3.dll"
        if not is_python and not re.fullmatch(SYSTEM_LIBRARIES[platform.system], name):
            yield f"needs {name}"
    for name in sorted(library.unresolved()):
        if not (is_wheel and re.match("_?Py", name)):
            yield f"leaves {name} undefined"
    if platform.system != "windows" and library.needed_version() > platform.oldest_version:
        yield f"needs version {'.'.join(map(str, library.needed_version()))} of the system"


def faults(library: Library, api: Api) -> Iterator[str]:
    processors = library.find(r"^Arch: (\S+)", "llvm-readobj", "--file-header")
    if processors != {library.platform.zig_target.partition("-")[0]}:
        yield f"is for {' and '.join(processors)}"
    if bytes(ROOT / "build") in library.path.read_bytes():
        yield "names the folder in which it was built"
    if library.platform.name == "macos-arm64":
        if not library.find("LC_CODE_SIGNATURE", "llvm-objdump", "--macho", "--private-headers"):
            yield "has no signature, without which macOS refuses it"
    yield from export_faults(library, api)
    yield from dependency_faults(library)


def unpack(folder: Path, package: str, platform: Platform, path: Path) -> Library:
    godot_name = "macos" if platform.system == "macos" else platform.name.replace("-", ".")
    archives, member = {
        "wheel": (f"*-cp311-abi3-{platform.wheel_tag}.whl", r"tilelore/_native\.(abi3\.so|pyd)"),
        "Godot": ("tilelore-godot-*.zip", rf".*/bin/libtilelore\.{godot_name}\.\w+"),
        "NuGet": ("*.nupkg", rf"runtimes/{platform.runtime}/native/.+"),
    }[package]
    found = [
        ZipFile(archive).read(name)
        for archive in folder.glob(archives)
        for name in ZipFile(archive).namelist()
        if re.fullmatch(member, name)
    ]
    if len(found) != 1:
        sys.exit(f"{package} {platform.name}: there are {len(found)} libraries in {archives}")
    path.write_bytes(found[0])
    if (package, platform.system) == ("Godot", "macos"):
        processor = platform.name.partition("-")[2]
        subprocess.run(["llvm-lipo", path, "-thin", processor, "-output", path], check=True)
    return Library(package, platform, path)


def main(folder: Path) -> int:
    rows = Path(__file__).with_name("platforms.txt").read_text(encoding="utf-8").splitlines()
    platforms = [Platform(*row.split()) for row in rows if not row.startswith("#")]
    api, failed = Api(64), False
    with tempfile.TemporaryDirectory() as scratch:
        for package in ("wheel", "Godot", "NuGet"):
            for platform in platforms:
                library = unpack(folder, package, platform, Path(scratch, "library"))
                for fault in faults(library, api):
                    print(f"{package} {platform.name}: the library {fault}", file=sys.stderr)
                    failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
