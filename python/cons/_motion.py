"""A simulated motion."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from ._command import Job, ReportWarning, Source, flags
from ._names import place_of
from ._report import Report

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def simulate(
    source: Source | Report,
    *,
    case: str | None = None,
    until: float = 10,
    step: float | None = None,
    only: str | Iterable[str] = (),
    constants: Mapping[str, int] | None = None,
    strict: bool = False,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Motion:
    """Follows the motion from a case of the text of a `.cons` file, of the file at a path, or of a report.

    The options are those of `cons simulate`, with `constants` for `--set`. A motion that stops before `until` gives a
    `ReportWarning` that says why.
    """
    job = Job.of(
        source._job if isinstance(source, Report) else source, only, constants, strict, time_limit, memory_limit
    )
    output = job.run("simulate", "--format=csv", *flags(case=case, until=until, step=step))
    if output.status or any(line.startswith(("warning", "stopped")) for line in output.messages.splitlines()):
        warnings.warn(f"\n{output.messages}", ReportWarning, stacklevel=2)
    return Motion(output.document, output.messages)


class Motion(Mapping[str, "NDArray[np.float64]"]):
    """An array for `t`, for each coordinate and speed, and for each scalar result."""

    def __init__(self, table: str, summary: str) -> None:
        # Imported here, so that the command starts without it.
        import numpy as np

        heads, *rows = table.splitlines()
        self._names = heads.split(",")
        self._columns = list(np.loadtxt(rows, delimiter=",", ndmin=2).T)
        self.summary: str = summary
        """The events, why it stopped if it did, and the drift of what is conserved."""

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        column: NDArray[np.float64] = self._columns[place_of(name, self._names)]
        return column

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<cons.Motion with {len(self['t'])} rows of {', '.join(self)}>"
