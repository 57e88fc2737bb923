"""Draws speed-ups over LLVM as bars, in SVG."""

from collections.abc import Iterator, Mapping
from html import escape

WIDTH, LEFT, RIGHT, TOP, BAR, GAP = 720, 130, 50, 58, 14, 10
COLOURS = ("#1f6feb", "#d4760a")
# Readable on a light page and on a dark one.
INK = "#768390"


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = INK) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def bars(rows: Mapping[str, Mapping[str, float]], scale: float) -> Iterator[str]:
    y = TOP
    for name, row in rows.items():
        yield text(LEFT - 8, y + len(row) * BAR / 2 + 4, name, "end")
        for ratio, colour in zip(row.values(), COLOURS, strict=True):
            yield f'<rect x="{LEFT}" y="{y}" width="{ratio * scale:.1f}" height="{BAR - 2}" fill="{colour}"/>'
            yield text(LEFT + ratio * scale + 5, y + BAR - 3, f"{ratio:.0f}")
            y += BAR
        y += GAP


def draw(title: str, rows: Mapping[str, Mapping[str, float]]) -> str:
    """Each row has the same two ratios, by their names."""
    scale = (WIDTH - LEFT - RIGHT) / max(ratio for row in rows.values() for ratio in row.values())
    bottom = TOP + len(rows) * (len(COLOURS) * BAR + GAP)
    names = next(iter(rows.values()))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 20}"',
        '     font-family="sans-serif" font-size="13">',
        text(LEFT, 18, title),
        *(text(LEFT + 200 * i, 42, f"■ {name}", colour=COLOURS[i]) for i, name in enumerate(names)),
        *bars(rows, scale),
        f'<path d="M{LEFT + scale:.1f} {TOP - 4}V{bottom}" stroke="{INK}"/>',
        text(LEFT + scale, bottom + 14, "LLVM", "middle"),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
