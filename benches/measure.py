"""Whole-process time and memory of a command."""

import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Timer

MOST_RUNS = 15
SECONDS_OF_REPEATS = 3.0


@dataclass(frozen=True)
class Measurement:
    seconds: float
    mebibytes: float
    output: str


@dataclass(frozen=True)
class Failure:
    reason: str


Outcome = Measurement | Failure


def measure(command: list[str], limit: float) -> Outcome:
    """One run warms the caches and gives the memory; the median of those that follow gives the time.

    A command so slow that repeats would not pay is timed by that first run alone.
    """
    print("running", " ".join(command), file=sys.stderr)
    first = run(command, limit, watch_memory=True)
    if isinstance(first, Failure) or first.seconds > SECONDS_OF_REPEATS:
        return first
    times: list[float] = []
    while len(times) < 3 or (len(times) < MOST_RUNS and sum(times) < SECONDS_OF_REPEATS):
        again = run(command, limit, watch_memory=False)
        if isinstance(again, Failure):
            return again
        times.append(again.seconds)
    return Measurement(statistics.median(times), first.mebibytes, first.output)


def run(command: list[str], limit: float, *, watch_memory: bool) -> Outcome:
    kibibytes = 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, start_new_session=True
        )
        timer = Timer(limit, kill_group, [process.pid])
        timer.start()
        try:
            errors = None
            while errors is None:
                with suppress(subprocess.TimeoutExpired):
                    _, errors = process.communicate(timeout=pause(start) if watch_memory else None)
                if watch_memory:
                    kibibytes = max(kibibytes, peak_kibibytes(process.pid))
            seconds = time.perf_counter() - start
        finally:
            timer.cancel()
            if process.returncode is None:
                kill_group(process.pid)
        if seconds >= limit:
            return Failure(f"over {limit:g} s")
        if process.returncode != 0:
            sys.stderr.buffer.write(errors)
            return Failure(f"status {process.returncode}")
        if b"waiting for another cons" in errors:
            print("warning: this run queued for the engine, so the machine is not quiet", file=sys.stderr)
        output.seek(0)
        return Measurement(seconds, kibibytes / 1024, output.read())


def pause(start: float) -> float:
    """Short processes are looked at often, and long ones are not slowed by it."""
    return min(0.02, 0.0005 + (time.perf_counter() - start) / 100)


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def peak_kibibytes(process: int) -> int:
    """The sum of the peak resident sizes of a process and of its living descendants, from Linux's /proc."""
    try:
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
        children = " ".join(path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children"))
    except OSError:
        return 0
    return (int(peak[1]) if peak else 0) + sum(peak_kibibytes(int(child)) for child in children.split())
