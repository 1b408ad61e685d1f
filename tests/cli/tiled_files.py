"""Writes small Tiled maps for the tests, and reads a loaded world back as text."""

import harness


def tmx(body, width=3, height=2, **more):
    head = {
        "orientation": "orthogonal",
        "width": width,
        "height": height,
        "tilewidth": 16,
        "tileheight": 16,
        **more,
    }
    return (
        "<map " + " ".join(f'{key}="{value}"' for key, value in head.items()) + f">\n{body}</map>"
    )


def layer(name, gids, more=""):
    return f'<layer name="{name}" {more}><data encoding="csv">{",".join(map(str, gids))}</data></layer>\n'


class Case(harness.Case):
    def rows(self, name, content, *flags):
        """The map as text, level after level: # blocks both, m movement and s sight."""
        self.write(name, content)
        self.call("convert", name, "made.tlw", *flags)
        info = self.ask("info", "made.tlw")
        (left, top), width = info["origin"], info["width"]
        self.cells = self.batch(
            "made.tlw",
            *(
                f"cell {left + x},{top + y}" + (f"@{level}" if info["levels"] > 1 else "")
                for level in range(info["levels"])
                for y in range(info["height"])
                for x in range(width)
            ),
        )
        marks = "".join(
            ".ms#"[cell["blocks_move"] + 2 * cell["blocks_sight"]] for cell in self.cells
        )
        return " ".join(marks[at : at + width] for at in range(0, len(marks), width))

    def warnings(self, name, content, *flags):
        return "\n".join(self.ask("info", self.write(name, content), *flags)["warnings"])

    def bad(self, cause, content, *flags, name="bad.tmx"):
        self.refused(1, cause, "info", self.write(name, content), *flags)
