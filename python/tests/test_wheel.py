import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import cons

PACKAGE = Path(cons.__file__).parent


def run(*arguments, **options):
    return subprocess.run(
        [Path(sys.executable).with_name("cons"), *arguments], capture_output=True, text=True, **options
    )


def test_the_command_needs_nothing_of_its_surroundings():
    Path("p.cons").write_text(run("examples", "planar_pendulum").stdout)
    ended = run("p.cons", env={})
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "T = m (g cos θ + l θ′²)" in ended.stdout
    assert run("missing.cons").returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="asks the loader of glibc")
def test_the_libraries_are_those_of_the_wheel(pendulum):
    run("check", "-", input=pendulum, env={**os.environ, "LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": "log"})
    log = "".join(path.read_text() for path in Path().glob("log.*"))
    loaded = {Path(path) for path in re.findall(r"calling init: (\S*lib(?:flint|gmp|mpfr|ntl)\S*)", log)}
    assert len(loaded) == 3
    assert {path.resolve().parent for path in loaded} == {(PACKAGE / "bin").resolve()}


def test_its_flint_gives_the_stored_snapshots(project):
    ended = run("test", "derivations/pendulums", cwd=project)
    assert ended.returncode == 0, ended.stdout + ended.stderr


def test_it_holds_what_the_licences_ask_for():
    notice = next(PACKAGE.parent.glob("cons-*.dist-info/licenses/NOTICE.md")).read_text()
    libraries = [path for path in (PACKAGE / "licences").iterdir() if path.is_dir()]
    assert len(libraries) == 3
    for library in libraries:
        assert library.name.upper().replace("-", " ") in notice
        assert len(list(library.glob("COPYING*"))) == 2
    crates = re.findall(r"^==== (\S+)", (PACKAGE / "licences/crates.txt").read_text(), re.MULTILINE)
    assert {"rug", "gmp-mpfr-sys"} <= set(crates)
    assert not {"symbolica", "numerica"} & set(crates)
    with tarfile.open(PACKAGE / "licences/source.tar.gz") as source:
        names = {name.split("/", 1)[1] for name in source.getnames()}
    assert {"Cargo.lock", "Makefile", "src/main.rs", "scripts/wheel.sh", "python/pyproject.toml"} <= names
