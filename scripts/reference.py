#!/usr/bin/env python3
"""Writes docs/reference from the public headers. With --check it only says whether that is stale."""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "docs/reference"
NOTICE = "<!-- Written by scripts/reference.py. Edit the headers, and run it. -->"
CORE_ROOMS = ["tilelore", "base", "surface", "world", "move", "sight", "view", "gen", "scene"]
OTHER_LIBRARIES = ["io", "draw", "threads"]

NAME = r"\b(?:tlr|TLR)_\w+"
COMMENT = r"/\*(?s:.*?)\*/"
SCAFFOLD = re.compile(
    r"^#(?:ifndef|define) TILELORE\w*_H\n|^#include .*\n|^#endif\n\Z"
    r"|^#ifdef __cplusplus\n.*\n#endif\n",
    re.M,
)
PIECE = re.compile(
    rf"(?P<gap>\n)|(?P<comment>{COMMENT})\n"
    r"|(?P<code>#if.*\n(?:#.*\n)+"  # a choice among definitions
    r"|#define(?:.*\\\n)*.*\n"
    r"|[a-z].*\{\n(?:(?: .*)?\n)*\}.*\n"  # a body that closes at the margin
    rf"|\w[^;]*;(?: +{COMMENT})?\n)"
)


@dataclass
class Entry:
    """Declarations that stand together, under the comment that they share."""

    comment: str = ""
    declarations: list[str] = field(default_factory=list)


@dataclass
class Section:
    title: str = ""
    comment: str = ""
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Header:
    stem: str
    comment: str
    sections: list[Section]

    @property
    def room(self) -> str:
        return self.stem.partition("_")[0]

    @property
    def entries(self) -> list[Entry]:
        return [entry for section in self.sections for entry in section.entries]


# ---- Reading ----


def comment_text(comment: str) -> str:
    return re.sub(r"^ \*(?: |$)", "", comment[2:-2], flags=re.M).strip(" ").strip("\n")


def pieces(path: Path) -> Iterator[tuple[str, str]]:
    text = SCAFFOLD.sub("\n", path.read_text())
    at = 0
    while at < len(text):
        piece = PIECE.match(text, at)
        if not piece or not piece.lastgroup:
            sys.exit(f"{path}: cannot read the declaration `{text[at:].splitlines()[0]}`")
        yield piece.lastgroup, piece[piece.lastgroup]
        at = piece.end()


def read_header(path: Path) -> Header:
    (kind, opening), *rest = pieces(path)
    if kind != "comment":
        sys.exit(f"{path}:1: a header starts with a comment that says what it is for")
    sections = [Section()]
    entry = None
    for kind, text in rest:
        if kind == "gap":
            entry = None
        elif kind == "comment" and (title := re.match("---- (.*) ----", comment_text(text))):
            name, _, remark = title[1].partition(". ")
            sections.append(Section(name, (remark + title.string[title.end() :]).strip()))
            entry = None
        else:
            if kind == "comment" or not entry:
                entry = Entry(comment_text(text) if kind == "comment" else "")
                sections[-1].entries.append(entry)
            if kind == "code":
                entry.declarations.append(text)
    for section in sections:
        section.entries = list(join_defaults(section.entries))
    return Header(path.stem, comment_text(opening), sections)


def is_initialiser(declaration: str) -> bool:
    return bool(re.match(r"#define \w+[\s\\]+\{[\s\\]+sizeof", declaration))


def join_defaults(entries: list[Entry]) -> Iterator[Entry]:
    """Puts the macro of a struct's defaults with the struct that it follows."""
    last = None
    for entry in entries:
        if last and not entry.comment and is_initialiser(entry.declarations[0]):
            last.declarations += entry.declarations
        else:
            last = entry
            yield entry


def declared_name(declaration: str) -> str:
    """For an enum that has no name, its first constant."""
    code = re.sub(COMMENT, "", declaration).replace("TLR_API ", "").strip()
    if code.startswith("typedef") and not code.endswith(");"):
        return str(re.findall(NAME, code)[-1])
    called = re.search(rf"({NAME})\)?\(", code)
    return called[1] if called and code[0] != "#" else str(re.findall(NAME, code)[0])


def enumerators(declaration: str) -> list[str]:
    code = re.sub(COMMENT, "", declaration)
    return re.findall(rf"[{{,]\s*({NAME})", code) if re.match("(typedef )?enum", code) else []


def defaults(struct: str, macro: str) -> list[tuple[str, str]]:
    """Pairs a struct's members with the values that its macro lists."""
    body = re.sub(COMMENT, "", struct).partition("{")[2].rpartition("}")[0]
    body = re.sub(r"\(\*(\w+)\)\([^)]*\)", r" \1", body)
    members = re.findall(r"(\w+)(?:\[\w+\])*\s*[,;]", body)
    listed = " ".join(macro.replace("\\", "").partition("{")[2].rpartition("}")[0].split())
    values = [value.strip() for value in re.findall(r"(?:\{[^}]*\}|[^,])+", listed)]
    if len(members) != len(values):
        sys.exit(f"{declared_name(macro)} has {len(values)} values for {len(members)} members")
    return list(zip(members, values))[1:]


# ---- Writing ----


def title_of(entry: Entry) -> str:
    names = [declared_name(each) for each in entry.declarations if not is_initialiser(each)]
    if len(names) > 4:
        return f"{names[0]}, {names[1]} and others"
    return ", ".join(names or map(declared_name, entry.declarations))


def anchor(title: str) -> str:
    """As git hosts make it from a heading."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def link_targets(headers: list[Header]) -> dict[str, str]:
    targets = {}
    for header in headers:
        taken = [anchor(section.title) for section in header.sections]
        for entry in header.entries:
            place = anchor(title_of(entry))
            suffix = f"-{taken.count(place)}" if place in taken else ""
            taken.append(place)
            for declaration in entry.declarations:
                for name in (declared_name(declaration), *enumerators(declaration)):
                    targets[name] = f"{header.stem}.md#{place}{suffix}"
    return targets


def linked(text: str, targets: dict[str, str]) -> str:
    """A comment's sentences as Markdown, with links for the names, headers and pages in them."""

    def mark(found: re.Match[str]) -> str:
        word = found[0].strip("`")
        header = re.fullmatch(r"(?:<tilelore/)?(\w+)\.h>?", word)
        if header and (ROOT / f"include/tilelore/{header[1]}.h").exists():
            return f"[`{word}`]({header[1]}.md)"
        if word.startswith("docs/"):
            return f"[{word}](../{word.removeprefix('docs/')})"
        if word in ("*", "<"):
            return "\\" + word
        target = targets.get(word.removesuffix("()"))
        return f"[`{word}`]({target})" if target else f"`{word}`"

    marked = (
        rf"`[^`]*`|{NAME}(?:\(\)|\*)?|<tilelore/\w+\.h>|\b\w+\.h\b|docs/[\w-]+\.md|\bNULL\b|[*<]"
    )
    return re.sub(marked, mark, " ".join(text.split()))


def paragraphs(comment: str, targets: dict[str, str]) -> Iterator[str]:
    for paragraph in filter(None, comment.split("\n\n")):
        rows = [re.fullmatch(rf"({NAME})  +(.*)", line) for line in paragraph.splitlines()]
        if all(rows):
            yield "\n".join(f"- {linked(f'{row[1]}: {row[2]}', targets)}" for row in rows if row)
        elif "  " in paragraph:
            yield f"```text\n{textwrap.dedent(paragraph)}\n```"
        else:
            yield linked(paragraph, targets)


def without_export(declaration: str) -> str:
    """Drops TLR_API, and keeps the parameters of later lines in their column."""
    if not declaration.startswith("TLR_API "):
        return declaration
    return re.sub(r"\ATLR_API |^ {8}(?= {4})", "", declaration, flags=re.M)


def write_entry(entry: Entry, targets: dict[str, str]) -> Iterator[str]:
    shown = [without_export(each) for each in entry.declarations if not is_initialiser(each)]
    if entry.declarations:
        yield f"### {title_of(entry)}"
    if shown:
        yield f"```c\n{''.join(shown)}```"
    yield from paragraphs(entry.comment, targets)


def write_defaults(macro: str, structs: dict[str, str]) -> str:
    name = declared_name(macro)
    struct = structs[re.findall(r"sizeof\((\w+)\)", macro)[0]]
    pairs = defaults(struct, macro)
    given = [f"`{m} = {value}`" for m, value in pairs if value not in ("0", "0.0", "NULL", "false")]
    if not given:
        return f"Start from `{name}`, in which all but the size is zero."
    rest = " The rest is zero." if len(given) < len(pairs) else ""
    return f"Start from `{name}`: {', '.join(given)}.{rest}"


def write_header(header: Header, targets: dict[str, str]) -> Iterator[str]:
    library = f"tilelore-{header.room}" if header.room in OTHER_LIBRARIES else "tilelore"
    yield f"# {header.stem}.h"
    yield f"`#include <tilelore/{header.stem}.h>` · library `{library}` · [all headers](README.md)"
    yield from paragraphs(header.comment, targets)
    structs = {declared_name(each): each for e in header.entries for each in e.declarations}
    for section in header.sections:
        if section.title:
            yield f"## {section.title}"
        yield from paragraphs(section.comment, targets)
        for entry in section.entries:
            yield from write_entry(entry, targets)
            for macro in filter(is_initialiser, entry.declarations):
                yield write_defaults(macro, structs)


def write_index(headers: list[Header], targets: dict[str, str]) -> Iterator[str]:
    yield "# API reference"
    yield (
        "A page for each header, and [all names](names.md) in order. [base.h](base.md) has the"
        " conventions that hold throughout, and [Installing](../install.md) how to link."
    )
    for title, rooms in (("The core", CORE_ROOMS), ("Other libraries", OTHER_LIBRARIES)):
        rows = ["| Header | |", "|---|---|"]
        for header in (header for room in rooms for header in headers if header.room == room):
            summary = re.split(r"(?<=\.)\s", header.comment)[0]
            rows.append(f"| [{header.stem}.h]({header.stem}.md) | {linked(summary, targets)} |")
        yield f"## {title}"
        yield "\n".join(rows)


def write_names(targets: dict[str, str]) -> Iterator[str]:
    yield "# All names"
    for title, prefix in (("Functions and types", "tlr_"), ("Constants and macros", "TLR_")):
        names = sorted(name for name in targets if name.startswith(prefix))
        yield f"## {title}"
        yield "\n".join(f"- [`{name}`]({targets[name]})" for name in names)


def pages() -> dict[Path, str]:
    headers = [read_header(path) for path in sorted((ROOT / "include/tilelore").glob("*.h"))]
    targets = link_targets(headers)
    parts = {header.stem: write_header(header, targets) for header in headers}
    parts |= {"README": write_index(headers, targets), "names": write_names(targets)}
    return {FOLDER / f"{stem}.md": "\n\n".join([NOTICE, *parts[stem]]) + "\n" for stem in parts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    wanted = pages()
    present = {path: path.read_text() for path in FOLDER.glob("*.md")}
    stale = sorted(path for path in wanted | present if wanted.get(path) != present.get(path))
    if check and stale:
        sys.exit(f"Run scripts/reference.py. Stale: {' '.join(path.name for path in stale)}")
    FOLDER.mkdir(exist_ok=True)
    for path in stale:
        if path in wanted:
            path.write_text(wanted[path])
        else:
            path.unlink()


if __name__ == "__main__":
    main()
