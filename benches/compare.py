"""Times cons beside Maxima and SymPy, prints the tables in Markdown, and draws the growth.

Run it on a quiet Linux machine, with `make bench`. A rival that is not installed is left out.
"""

import argparse
import importlib.metadata
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import mechanisms
from measure import Failure, Measurement, Outcome, measure
from plot import Series, growth_plot
from tables import ratio, table, target, time_and_memory

PROJECT = Path(__file__).resolve().parent.parent
PEERS = PROJECT / "benches/peers"

# A name with its subscript, a number, or a raised exponent. Operators and primes are free.
SYMBOL = re.compile(r"[⁰¹²³⁴-⁹]+|\d+(?:\.\d+)?|√|[^\W\d⁰¹²³⁴-⁹][^\W⁰¹²³⁴-⁹]*")

# What a rival's script prints last. Maxima exits with 0 even after an error, so a run counts only with this.
RIVAL_SIZE = re.compile(r"(\d+) (characters|ops):")


@dataclass
class Family:
    """One program on one kind of system, at growing sizes."""

    name: str
    sizes: list[int]
    command: Callable[[int], list[str]]
    constraints: Callable[[int], int] = lambda n: n
    is_rival: bool = False
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    symbols: dict[int, int] = field(default_factory=dict)

    def run(self, limit: float) -> None:
        """Stops at the first size that fails."""
        for n in self.sizes:
            outcome = measure(self.command(n), limit)
            if self.is_rival and isinstance(outcome, Measurement) and not RIVAL_SIZE.search(outcome.output):
                print(outcome.output, file=sys.stderr)
                outcome = Failure("no result")
            self.outcomes[n] = outcome
            if isinstance(outcome, Failure):
                return

    def measured(self) -> dict[int, Measurement]:
        return {n: outcome for n, outcome in self.outcomes.items() if isinstance(outcome, Measurement)}

    def seconds(self, n: int) -> float | None:
        return self.measured()[n].seconds if n in self.measured() else None


def own_families(cons: str) -> list[Family]:
    def on(file: str) -> Callable[[int], list[str]]:
        return lambda n: [cons, "derive", str(PROJECT / f"{file}.cons"), "--set", f"n={n}"]

    return [
        Family("chain", [1, 3, 6, 10, 12, 30, 100], on("derivations/pendulums/n_link_pendulum")),
        Family("tree", [1, 5, 15, 49], on("benches/systems/tree_of_links"), lambda n: 2 * n + 1),
        Family("loop", [4, 10, 30, 99], on("benches/systems/closed_loop"), lambda n: n + 1),
        Family("net", [2, 3, 5, 7], on("benches/systems/net_of_rods"), lambda n: 2 * n * n - n),
        Family("wagons", [10, 100, 1000], on("derivations/virtual_work/train_of_wagons"), lambda n: n - 1),
    ]


def rival_families() -> list[Family]:
    def maxima(n: int) -> list[str]:
        return ["maxima", "--very-quiet", f'--batch-string=n:{n}$ batchload("{PEERS}/chain_maxima.mac")$']

    def sympy(mode: str) -> Callable[[int], list[str]]:
        return lambda n: [sys.executable, str(PEERS / "chain_sympy.py"), str(n), mode]

    has_sympy = importlib.util.find_spec("sympy") is not None
    return [
        Family("Maxima", [1, 3, 6, 10, 12] if shutil.which("maxima") else [], maxima, is_rival=True),
        Family("SymPy, simplify", [1, 3, 6] if has_sympy else [], sympy("simplify"), is_rival=True),
        Family("SymPy, raw", [1, 3, 6, 10, 12] if has_sympy else [], sympy("raw"), is_rival=True),
    ]


def printed_symbols(command: list[str]) -> int:
    """In every form of every result, and on both sides of every definition."""
    report = json.loads(subprocess.run([*command, "--format", "json"], capture_output=True, check=True).stdout)
    texts = [form["text"] for result in report["results"] for form in result["forms"]]
    texts += [f"{definition['name']} = {definition['text']}" for definition in report["definitions"]]
    return sum(len(SYMBOL.findall(text)) for text in texts)


def rival_cell(outcome: Outcome | None) -> str:
    size = RIVAL_SIZE.search(outcome.output) if isinstance(outcome, Measurement) else None
    return time_and_memory(outcome) + (f"; {int(size[1]):,} {size[2]}" if size else "")


def rivals_table(chain: Family, rivals: list[Family]) -> str:
    rows = [
        [str(n), time_and_memory(chain.outcomes.get(n)), *(rival_cell(rival.outcomes.get(n)) for rival in rivals)]
        for n in chain.sizes
    ]
    return table(["links", "cons", *(f"{rival.name}; first tension" for rival in rivals)], rows)


def growth_table(families: list[Family]) -> str:
    def row(family: Family, n: int, outcome: Outcome) -> list[str]:
        sizes = [family.symbols[n], len(outcome.output)] if isinstance(outcome, Measurement) else []
        counts = [f"{size:,}" for size in sizes] or ["", ""]
        return [family.name, str(n), str(family.constraints(n)), time_and_memory(outcome), *counts]

    rows = [row(family, n, outcome) for family in families for n, outcome in family.outcomes.items()]
    return table(["system", "n", "constraints", "time, memory", "symbols in all", "characters of the report"], rows)


def targets_table(families: dict[str, Family], check: Outcome, further: list[list[str]]) -> str:
    chain, wagons, maxima, sympy = (families[name] for name in ["chain", "wagons", "Maxima", "SymPy, simplify"])
    hundred = chain.measured().get(100)
    check_seconds = check.seconds if isinstance(check, Measurement) else None
    rows = [
        *(
            target(f"Maxima's time over ours, n = {n}", ratio(maxima.seconds(n), chain.seconds(n)), "≥", 10)
            for n in (1, 3, 6)
        ),
        target("SymPy's time over ours, n = 3", ratio(sympy.seconds(3), chain.seconds(3)), "≥", 100),
        target("our time for 100 links over Maxima's for 6", ratio(chain.seconds(100), maxima.seconds(6)), "≤", 1),
        target("MiB for 100 links", hundred.mebibytes if hundred else None, "≤", 256),
        target("symbols for 100 links", chain.symbols.get(100), "≤", 6000),
        target("symbols, 100 links over 10", ratio(chain.symbols.get(100), chain.symbols.get(10)), "≤", 12),
        # The chart of n links has n (n + 1) terms.
        target("time, 100 links over 10", ratio(chain.seconds(100), chain.seconds(10)), "≤", round(100 * 101 / 110)),
        target("time, 1000 wagons over 100", ratio(wagons.seconds(1000), wagons.seconds(100)), "≤", 20),
        target("that `cons check` over SymPy's time, n = 3", ratio(check_seconds, sympy.seconds(3)), "≤", 0.25),
    ]
    return table(["figure", "target", "measured", "met"], rows + further)


def machine(cons: str, rivals: list[Family]) -> str:
    programs = [cons, "maxima"] if rivals[0].sizes else [cons]
    versions = [subprocess.check_output([program, "--version"], text=True).strip() for program in programs]
    versions += [f"SymPy {importlib.metadata.version('sympy')}"] if rivals[1].sizes else []
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{', '.join(versions)}; {len(os.sched_getaffinity(0))} cores of {model[1] if model else 'unknown make'}.\n"


def curve(family: Family) -> Series:
    points = [(family.constraints(n), each.seconds) for n, each in family.measured().items()]
    name = f"{family.name}: chain" if family.is_rival else f"cons: {family.name}"
    return Series(name, points, dashed=family.is_rival)


def main() -> None:
    built = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cons", default=str(built / "release/cons"), help="the binary to measure")
    parser.add_argument("--limit", type=float, default=60, help="seconds after which a run is given up")
    parser.add_argument("--plot", type=Path, default=built / "growth.svg", help="where to write the plot")
    parser.add_argument("--alone", action="store_true", help="leave out the rivals")
    arguments = parser.parse_args()

    own, rivals = own_families(arguments.cons), rival_families()
    for family in own if arguments.alone else own + rivals:
        family.run(arguments.limit)
    for family in own:
        family.symbols = {n: printed_symbols(family.command(n)) for n in family.measured()}
    folder = [str(PROJECT / name) for name in (PROJECT / "benches/folder.txt").read_text(encoding="utf-8").split()]
    check = measure([arguments.cons, "check", *folder], arguments.limit)

    print(machine(arguments.cons, rivals))
    print(rivals_table(own[0], rivals))
    print(growth_table(own))
    print(f"`cons check` on the {len(folder)} files of `benches/folder.txt`: {time_and_memory(check)}.\n")
    has_sympy = bool(rivals[1].sizes) and not arguments.alone
    print(mechanisms.rivals_table(arguments.cons, arguments.limit, has_sympy=has_sympy))
    growth = mechanisms.growth_targets(arguments.cons, arguments.limit)
    print(targets_table({family.name: family for family in own + rivals}, check, growth))
    curves = [curve(family) for family in own + rivals if family.measured()]
    if curves:
        arguments.plot.write_text(growth_plot(curves), encoding="utf-8")
        print(f"wrote {arguments.plot}", file=sys.stderr)


if __name__ == "__main__":
    main()
