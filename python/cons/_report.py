"""A derivation and its results."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from . import _findings
from ._command import Error, Job, ReportWarning, Source, flags
from ._findings import Claim, Form, Formula, Json, Structure
from ._names import place_of

if TYPE_CHECKING:
    import sympy

Format = Literal["text", "ascii", "latex", "markdown", "typst", "html", "json"]
Method = Literal["multipliers", "lagrange", "newton", "hamilton"]
Notation = Literal["prime", "dot", "leibniz"]


def derive(
    source: Source,
    *,
    steps: bool = False,
    method: Method | None = None,
    figures: bool = False,
    notation: Notation = "prime",
    only: str | Iterable[str] = (),
    constants: Mapping[str, int] | None = None,
    strict: bool = False,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Report:
    """Derives and checks the text of a `.cons` file, or the file at a path.

    The options are those of `cons derive`, with `constants` for `--set`. Bad input, a limit or a failed check raises
    `Error`. A claim that is refuted or undecided gives a `ReportWarning`, and the report.
    """
    job = Job.of(source, only, constants, strict, time_limit, memory_limit)
    style = flags(steps=steps, method=method, figures=figures, notation=notation)
    output = job.run("derive", "--format=json", *style)
    found = json.loads(output.document)
    if "check" not in found or not found["check"]["passed"]:
        raise output.error()
    if output.messages:
        warnings.warn(f"\n{output.messages}", ReportWarning, stacklevel=2)
    return Report(job, style, found)


@dataclass(frozen=True)
class Figure:
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


class Report:
    """What a file derives. `report["T"]` is a result, and `print(report)` gives the report as the command does."""

    def __init__(self, job: Job, style: list[str], found: Json) -> None:
        self._job, self._style = job, style
        self._documents: dict[tuple[str, ...], str] = {}
        self._functions: dict[str, dict[int, Callable[..., Any]]] = {}
        self.json: Json = found
        self.title: str | None = found["title"]
        self.structure: Structure = _findings.structure(found["structure"])
        self.results: tuple[Result, ...] = tuple(Result(self, *each) for each in enumerate(found["results"]))
        self.definitions: dict[str, Formula] = {each["name"]: _findings.formula(each) for each in found["definitions"]}
        """The intermediates that long formulas are written with."""
        self.conserved: tuple[str, ...] = tuple(found["conserved"])
        self.claims: tuple[Claim, ...] = tuple(map(_findings.claim, found["claims"]))
        self.ok: bool = not found["errors"]
        """Whether every claim is proved or supported."""

    def __getitem__(self, name: str) -> Result:
        return self.results[place_of(name, list(self))]

    def __contains__(self, name: str) -> bool:
        try:
            return self[name] is not None
        except KeyError:
            return name in list(self)

    def __iter__(self) -> Iterator[str]:
        return (result.name for result in self.results)

    def render(self, format: Format = "text", *, standalone: bool = False) -> str:
        """The report in one of the command's formats."""
        return self._document("derive", *flags(format=format, standalone=standalone), *self._style)

    def figure(self, kind: str = "sketch") -> Figure:
        """As `cons figure` draws it. The kind is what follows the word `figure` in a file, such as `forces bob`."""
        return Figure(self._document("figure", kind, "--format=svg"))

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<cons.Report {self.title or self._job.name!r} with {', '.join(self) or 'no results'}>"

    def _repr_markdown_(self) -> str:
        return self.render("markdown")

    def _document(self, *arguments: str) -> str:
        if arguments not in self._documents:
            self._documents[arguments] = self._job.run(*arguments).document
        return self._documents[arguments]

    def _exported(self, language: str) -> dict[int, Callable[..., Any]]:
        if language not in self._functions:
            module: dict[str, Any] = {"__name__": "cons.exported"}
            code = self._document("export", f"--to={language}")
            exec(compile(code, f"<{self._job.name} exported>", "exec", dont_inherit=True), module)
            self._functions[language] = module["_RESULTS"]
        return self._functions[language]


class Result:
    """What one `derive` gives."""

    def __init__(self, report: Report, place: int, found: Json) -> None:
        self._report, self._place = report, place
        self.name: str = found["name"]
        self.line: int = found["line"]
        self.unit: str | None = found["unit"]
        self.positive_when: str | None = found["positive_when"]
        self.forms: tuple[Form, ...] = tuple(map(_findings.form, found["forms"]))
        """In the state, and then in the initial values; or else its pieces."""
        self.cases: dict[str, Form | None] = {
            each["case"]: each["form"] and _findings.form(each["form"]) for each in found["cases"]
        }
        """Under each case that changes it; `None` where the formula has no value."""
        self.integrated: dict[str | None, list[list[float]]] = {
            each["case"]: each["values"] for each in found.get("integrated", ())
        }
        """Where only integration gives it: by case, its components at each instant at which they differ."""

    @property
    def text(self) -> str:
        """The first form in Unicode, or all the pieces."""
        pieces = [f"{form.text} ({', '.join(scope(form, str, '{}'))})" for form in self._pieces()]
        return "; ".join(pieces) or self.forms[0].text

    @property
    def latex(self) -> str:
        """The first form, or all the pieces."""
        scopes = ((form, scope(form, lambda formula: formula.latex, r"\text{{{}}}")) for form in self._pieces())
        rows = r" \\ ".join(form.latex + " & " + r",\ ".join(own) for form, own in scopes)
        return rf"\begin{{cases}} {rows} \end{{cases}}" if rows else self.forms[0].latex

    def sympy(self) -> sympy.Expr | sympy.Matrix:
        """The first form, exactly, with any intermediates written out. Its symbols are named as in exported code."""
        return self._function("sympy")()

    def numpy(self) -> Callable[..., Any]:
        """The first form as a function of its free names, such as `T(theta, theta_dot, m, l, g)`. Arrays broadcast."""
        return self._function("python")

    def __repr__(self) -> str:
        return f"{self.name} = {self.text}" if self.forms else f"<cons.Result {self.name}, known only as numbers>"

    def _repr_latex_(self) -> str | None:
        return rf"$\displaystyle {self.latex}$" if self.forms else None

    def _pieces(self) -> tuple[Form, ...]:
        if not self.forms:
            raise Error(f"error: {self.name} has no formula; its numbers are in `cases` and `integrated`")
        return self.forms if self.forms[0].regime or self.forms[0].phase else ()

    def _function(self, language: str) -> Callable[..., Any]:
        function = None if self._pieces() else self._report._exported(language).get(self._place)
        if function is None:
            raise Error(f"error: {self.name} has no one formula; its pieces are in `forms`")
        return function


def scope(piece: Form, spell: Callable[[Formula], str], words: str) -> list[str]:
    """Where the piece holds."""
    formulas = [spell(formula) for formula in (piece.regime, *piece.conditions) if formula]
    return formulas + ([words.format(f"phase {piece.phase}")] if piece.phase else [])
