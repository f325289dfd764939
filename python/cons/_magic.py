"""The `%%cons` cell."""

from __future__ import annotations

import shlex
import sys
import warnings

from IPython.core.magic import Magics, cell_magic, magics_class
from IPython.core.magic_arguments import MagicArgumentParser
from IPython.display import display

from ._command import ReportWarning
from ._report import derive


def variable(name: str) -> str:
    if not name.isidentifier():
        raise ValueError(name)
    return name


def constant(setting: str) -> tuple[str, int]:
    name, value = setting.split("=")
    return name, int(value)


OPTIONS = MagicArgumentParser(prog="%%cons")
OPTIONS.add_argument("name", nargs="?", type=variable)
OPTIONS.add_argument("--steps", action="store_true")
OPTIONS.add_argument("--method")
OPTIONS.add_argument("--figures", action="store_true")
OPTIONS.add_argument("--notation", default="prime")
OPTIONS.add_argument("--only", action="append", default=[])
OPTIONS.add_argument("--set", action="append", default=[], type=constant, dest="constants")
OPTIONS.add_argument("--strict", action="store_true")
OPTIONS.add_argument("--time-limit", type=float)
OPTIONS.add_argument("--memory-limit", type=int)


@magics_class
class ConsMagics(Magics):
    @cell_magic
    def cons(self, line: str, cell: str) -> None:
        """Derives the cell as a `.cons` file, and shows its report and figures.

        `%%cons NAME` keeps the report in that variable. Options are those of `cons.derive`, spelt as for the command.
        """
        options = vars(OPTIONS.parse_args(shlex.split(line, comments=True)))
        name, constants = options.pop("name"), dict(options.pop("constants"))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ReportWarning)
            # The first line of the cell is `%%cons`, and counts in the places of messages.
            report = derive(f"\n{cell}", constants=constants, **options)
        for warning in caught:
            print(str(warning.message).strip(), file=sys.stderr)
        if name and self.shell:
            self.shell.user_ns[name] = report
        display(report)
