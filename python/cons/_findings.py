"""The parts of a report that are plain data, as the command's JSON has them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]


@dataclass(frozen=True)
class Formula:
    text: str
    ascii: str = field(repr=False)
    latex: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"


@dataclass(frozen=True)
class Form(Formula):
    """One way to write a result, or one piece of it."""

    by: tuple[str, ...]
    """The conservation laws that removed the speeds."""
    given: tuple[str, ...]
    """The values that went into it."""
    conditions: tuple[Formula, ...]
    """What must hold for it to have a value."""
    regime: Formula | None
    """Of a piece, its condition or its span of time."""
    phase: int | None
    """Of a piece that holds in one phase of a motion, the number of that phase."""
    estimate: bool
    """Whether it is a number that was found numerically."""
    value: tuple[float, ...] | None
    """Its components, where it is a pure number."""


@dataclass(frozen=True)
class Claim:
    text: str
    line: int
    verdict: Literal["proved", "supported", "refuted", "undecided"]
    conditions: tuple[Formula, ...]
    """What its proof needs."""


@dataclass(frozen=True)
class Structure:
    coordinates: tuple[str, ...]
    state: tuple[str, ...]
    """The coordinates that results are written in."""
    constraints: tuple[str, ...]
    rank: int
    dof: int
    holonomic: bool
    scleronomic: bool


def formula(json: Json) -> Formula:
    return Formula(json["text"], json["ascii"], json["latex"])


def form(json: Json) -> Form:
    return Form(
        **vars(formula(json)),
        by=tuple(json["by"]),
        given=tuple(json["given"]),
        conditions=tuple(map(formula, json["conditions"])),
        regime=json["regime"] and formula(json["regime"]),
        phase=json.get("phase"),
        estimate=json["estimate"],
        value=None if json["value"] is None else tuple(json["value"]),
    )


def claim(json: Json) -> Claim:
    return Claim(json["text"], json["line"], json["verdict"], tuple(map(formula, json.get("conditions", ()))))


def structure(json: Json) -> Structure:
    coordinates, state, constraints = (tuple(json[name]) for name in ("coordinates", "state", "constraints"))
    return Structure(coordinates, state, constraints, json["rank"], json["dof"], json["holonomic"], json["scleronomic"])
