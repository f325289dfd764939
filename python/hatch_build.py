"""Adds the command, FLINT, and what their licences ask for, to the wheel. `make wheel` runs it."""

import json
import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig

PROJECT = Path(__file__).resolve().parent.parent
ON_FLINT = ("--locked", "--no-default-features", "--features", "flint")
ON_MACOS = sys.platform == "darwin"


class Hook(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.work = tempfile.TemporaryDirectory()
        work, release = Path(self.work.name), self.metadata.version
        (work / "crates.txt").write_text(notices_of_crates(), encoding="utf-8")
        cargo("package", "--locked", "--no-verify", "--allow-dirty", "--target-dir", str(work))
        files = {
            command(release): "bin/cons",
            work / "crates.txt": "licences/crates.txt",
            work / "package" / f"cons-{release}.crate": "licences/source.tar.gz",
            **{licence: f"licences/{licence.name}" for licence in PROJECT.glob("LICENSE-*")},
            **flint(),
        }
        build_data["force_include"] = {str(path): f"cons/{place}" for path, place in files.items()}
        system = f"macosx_11_0_{platform.machine()}" if ON_MACOS else sysconfig.get_platform().replace("-", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{system}")


def command(release: str) -> Path:
    if "CONS_COMMAND" not in os.environ:
        sys.exit("error: build this package with `make wheel`")
    path = Path(os.environ["CONS_COMMAND"])
    # Only a build on FLINT gives its workers this version.
    if f"{release}+flint".encode() not in path.read_bytes():
        sys.exit(f"error: {path} is not cons {release} on FLINT, and Symbolica may not be redistributed")
    return path


def flint() -> dict[Path, str]:
    """FLINT under the name that the command looks for, the libraries that it needs, and their licences."""
    files = {}
    for file in metadata.files("python-flint") or []:
        if file.parent.name in ("python_flint.libs", ".dylibs"):
            plain = "libflint.dylib" if ON_MACOS else "libflint.so"
            files[Path(file.locate())] = f"bin/{plain if file.name.startswith('libflint') else file.name}"
        elif file.name.startswith("COPYING"):
            files[Path(file.locate())] = f"licences/{file.parent.name}/{file.name}"
    return files


def notices_of_crates() -> str:
    tree = cargo("tree", *ON_FLINT, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    described = cargo("metadata", *ON_FLINT, "--format-version", "1", "--filter-platform", "host-tuple")
    notices = []
    for crate in json.loads(described)["packages"]:
        if (crate["name"], f"v{crate['version']}") in linked:
            notices.append(f"==== {crate['name']} {crate['version']}: {crate['license']} ====")
            notices.extend(crate["authors"])
            files = sorted(path for path in Path(crate["manifest_path"]).parent.iterdir() if path.is_file())
            texts = (path for path in files if path.name.upper().startswith(("LICEN", "COPY", "NOTICE")))
            notices.extend(path.read_text(encoding="utf-8", errors="replace") for path in texts)
    return "\n\n".join(notices)


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments], cwd=PROJECT, encoding="utf-8")
