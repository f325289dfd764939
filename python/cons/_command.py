"""Running the command that is inside this package."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

COMMAND = Path(__file__).parent / "bin" / "cons"

Source = str | os.PathLike[str]


class Error(Exception):
    """Bad input, a failed check or a limit. Its text is the command's message, and `status` its exit status."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the frames of this package."""
        return str(self).splitlines()


class ReportWarning(UserWarning):
    """The file may not mean what it seems to, a claim is refuted or undecided, or a motion stopped early."""


@dataclass(frozen=True)
class Output:
    document: str
    messages: str
    status: int

    def error(self) -> Error:
        return Error(self.messages or f"cons ended with status {self.status}", self.status)


@dataclass(frozen=True)
class Job:
    """A file as it was when it was read, so that all that is later made of it agrees."""

    name: str
    contents: bytes
    options: tuple[str, ...]

    @classmethod
    def of(
        cls,
        source: Source | Job,
        only: str | Iterable[str],
        constants: Mapping[str, int] | None,
        strict: bool,
        time_limit: float | None,
        memory_limit: int | None,
    ) -> Job:
        options = [f"--only={name}" for name in ([only] if isinstance(only, str) else only)]
        options += [f"--set={name}={value}" for name, value in (constants or {}).items()]
        options += flags(strict=strict, time_limit=time_limit, memory_limit=memory_limit)
        if isinstance(source, Job):
            # Constants make the model what it is. The other options were for that one derivation.
            kept = [option for option in source.options if option.startswith("--set=")]
            return cls(source.name, source.contents, (*kept, *options))
        if isinstance(source, str) and not is_path(source):
            return cls("input.cons", source.encode(errors="surrogatepass"), tuple(options))
        try:
            return cls(Path(source).name, Path(source).expanduser().read_bytes(), tuple(options))
        except OSError as error:
            raise Error(f"error: cannot read {os.fspath(source)}: {error.strerror}") from None

    def run(self, subcommand: str, *arguments: str) -> Output:
        """Raises an error unless there is a document, as there is even if a claim is refuted."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, self.name).write_bytes(self.contents)
            name = f"./{self.name}" if self.name.startswith("-") else self.name
            line = [str(COMMAND), subcommand, name, "--color=never", *arguments, *self.options]
            ended = subprocess.run(
                line, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
            )
        output = Output(ended.stdout, ended.stderr.rstrip(), ended.returncode)
        if not output.document or output.status not in (0, 1, 3):
            raise output.error()
        return output


def is_path(source: str) -> bool:
    return "\n" not in source and (source.lower().endswith(".cons") and "#" not in source or os.path.exists(source))


def flags(**options: object) -> list[str]:
    """`time_limit=3` gives `--time-limit=3`, and `steps=True` gives `--steps`."""
    given = {
        name.replace("_", "-"): value for name, value in options.items() if value is not None and value is not False
    }
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()]


def main() -> NoReturn:
    os.execv(COMMAND, ["cons", *sys.argv[1:]])
