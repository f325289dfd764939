"""A plot of time against size, both on logarithmic axes, as SVG."""

import math
from dataclasses import dataclass
from html import escape

WIDTH, HEIGHT = 800, 440
LEFT, RIGHT, TOP, BOTTOM = 70, 580, 20, 385
COLOURS = ["#0072b2", "#009e73", "#56b4e9", "#7a4fa3", "#555555", "#d55e00", "#e69f00", "#cc79a7"]


@dataclass(frozen=True)
class Series:
    name: str
    points: list[tuple[int, float]]
    dashed: bool


@dataclass(frozen=True)
class Axis:
    decades: range
    start: float
    end: float

    @staticmethod
    def covering(values: list[float], start: float, end: float) -> "Axis":
        lowest = math.floor(math.log10(min(values)))
        highest = max(lowest + 1, math.ceil(math.log10(max(values))))
        return Axis(range(lowest, highest + 1), start, end)

    def place(self, value: float) -> float:
        share = (math.log10(value) - self.decades[0]) / (len(self.decades) - 1)
        return round(self.start + share * (self.end - self.start), 1)


def label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def grid(across: Axis, up: Axis) -> list[str]:
    parts = [label((LEFT + RIGHT) / 2, HEIGHT - 12, "number of constraints", "middle")]
    for decade in across.decades:
        x = across.place(10**decade)
        parts += [f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>', label(x, BOTTOM + 20, f"{10**decade}", "middle")]
    for decade in up.decades:
        y = up.place(10**decade)
        duration = f"{10**decade} s" if decade >= 0 else f"{10 ** (decade + 3)} ms"
        parts += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>', label(LEFT - 8, y + 4, duration, "end")]
    return parts


def growth_plot(everything: list[Series]) -> str:
    points = [point for series in everything for point in series.points]
    across = Axis.covering([size for size, _ in points], LEFT, RIGHT)
    up = Axis.covering([seconds for _, seconds in points], BOTTOM, TOP)
    parts = grid(across, up)
    for row, series in enumerate(everything):
        colour = COLOURS[row % len(COLOURS)]
        stroke = f'fill="none" stroke="{colour}" stroke-width="2"' + ' stroke-dasharray="6 3"' * series.dashed
        places = [(across.place(size), up.place(seconds)) for size, seconds in series.points]
        parts.append(f'<polyline points="{" ".join(f"{x},{y}" for x, y in places)}" {stroke}/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in places]
        key = TOP + 10 + 22 * row
        parts += [f'<path d="M{RIGHT + 16} {key}h26" {stroke}/>', label(RIGHT + 48, key + 4, series.name, "start")]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif"',
            ' font-size="13"><title>Time of the whole process against the number of constraints</title>',
            f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
