"""Times `cons export` beside SymPy, counts the operations of each, and measures how mechanisms grow."""

import ast
import json
import sys
from pathlib import Path

from measure import Measurement, Outcome, measure
from tables import ratio, table, target, time_and_memory

PROJECT = Path(__file__).resolve().parent.parent
MECHANISMS = PROJECT / "derivations/mechanisms"
RIVALLED = ["whipple_bicycle", "puma_arm", "planar_arm", "cart_pendulums", "rolling_disc", "rattleback"]

# A file, the smaller of two sizes, and the power of the size that its job grows with.
GROWING = [
    (MECHANISMS / "arm_efforts.cons", 30, 1),
    (PROJECT / "benches/systems/closed_loop.cons", 30, 1),
    (MECHANISMS / "planar_arm.cons", 4, 3),
    (MECHANISMS / "cart_pendulums.cons", 4, 3),
]


def operations(code: str, routine: str) -> int:
    """As SymPy's `count_ops` counts: operators, powers, functions, and the negation of anything but a number."""

    def is_operation(node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            return ast.unparse(node.func).startswith("np.")
        is_negation = isinstance(node, ast.UnaryOp) and not isinstance(node.operand, ast.Constant)
        return is_negation or isinstance(node, ast.BinOp)

    function = next(own for own in ast.parse(code).body if isinstance(own, ast.FunctionDef) and own.name == routine)
    return sum(is_operation(node) for node in ast.walk(function))


def seconds(outcome: Outcome | None) -> float | None:
    return outcome.seconds if isinstance(outcome, Measurement) else None


def rivals_table(cons: str, limit: float, *, has_sympy: bool) -> str:
    def row(name: str) -> list[str]:
        file, script = str(MECHANISMS / f"{name}.cons"), str(PROJECT / "benches/peers/kane_sympy.py")
        # The two rivals are timed back to back, since the pace of a shared machine drifts.
        check, ours = measure([cons, "check", file], limit), measure([cons, "export", file, "--to", "python"], limit)
        theirs = measure([sys.executable, script, name], limit) if has_sympy else None
        routine = "efforts" if name == "puma_arm" else "dynamics"
        counts = [
            f"{operations(ours.output, routine):,}" if isinstance(ours, Measurement) else "",
            f"{json.loads(theirs.output)['ops']:,}" if isinstance(theirs, Measurement) else "",
        ]
        factor = ratio(seconds(theirs), seconds(ours))
        times = [time_and_memory(ours), time_and_memory(theirs), f"{factor:.3g}" if factor else ""]
        return [f"`{name}`", *times, *counts, time_and_memory(check)]

    heads = ["mechanism", "`cons export`", "SymPy", "ratio", "our operations", "SymPy's", "`cons check`"]
    return table(heads, map(row, RIVALLED))


def growth_targets(cons: str, limit: float) -> list[list[str]]:
    rows = []
    for file, n, power in GROWING:
        small, large = (measure([cons, "derive", str(file), "--set", f"n={size}"], limit) for size in (n, 10 * n))
        lengths = [len(own.output) if isinstance(own, Measurement) else None for own in (large, small)]
        # A fifth more allows for longer subscripts, and for noise.
        what, bound = f"`{file.stem}`, n = {10 * n} over {n}", 1.2 * 10**power
        rows.append(target(f"time of {what}", ratio(seconds(large), seconds(small)), "≤", bound))
        rows.append(target(f"output of {what}", ratio(*lengths), "≤", bound))
    return rows
