"""Derives the forces of constrained mechanics as a textbook prints them, and checks them numerically.

`derive` and `simulate` take the text of a `.cons` file or its path. `%load_ext cons` adds `%%cons` cells.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._command import Error, ReportWarning
from ._findings import Claim, Form, Formula, Structure
from ._motion import Motion, simulate
from ._report import Figure, Report, Result, derive

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = [
    "Claim",
    "Error",
    "Figure",
    "Form",
    "Formula",
    "Motion",
    "Report",
    "ReportWarning",
    "Result",
    "Structure",
    "derive",
    "simulate",
]


def load_ipython_extension(shell: InteractiveShell) -> None:
    """What `%load_ext cons` calls."""
    from ._magic import ConsMagics

    shell.register_magics(ConsMagics)
