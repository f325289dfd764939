"""Measurements as tables in Markdown."""

from collections.abc import Iterable

from measure import Measurement, Outcome


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heads, ["---"] * len(heads), *rows])


def time_and_memory(outcome: Outcome | None) -> str:
    if not isinstance(outcome, Measurement):
        return outcome.reason if outcome else ""
    duration = f"{outcome.seconds * 1000:.0f} ms" if outcome.seconds < 1 else f"{outcome.seconds:.3g} s"
    return f"{duration}, {outcome.mebibytes:.0f} MiB"


def ratio(above: float | None, below: float | None) -> float | None:
    return above / below if above and below else None


def target(what: str, value: float | None, relation: str, bound: float) -> list[str]:
    if value is None:
        return [what, f"{relation} {bound:,g}", "not measured", ""]
    is_met = value >= bound if relation == "≥" else value <= bound
    shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return [what, f"{relation} {bound:,g}", shown, "yes" if is_met else "**no**"]
