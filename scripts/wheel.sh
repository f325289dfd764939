#!/bin/sh
# Packs python/ and this build of the command into a wheel in dist/.
set -eu

CONS_COMMAND=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
export CONS_COMMAND
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m venv "$work/tools"
export PATH="$work/tools/bin:$PATH" PIP_DISABLE_PIP_VERSION_CHECK=1
if [ "$(uname)" = Linux ]; then
    pip wheel --quiet --no-deps --wheel-dir "$work" ./python
    # This finds the oldest glibc that will do, and tags the wheel with it.
    pip install --quiet auditwheel==6.8.2 patchelf
    auditwheel repair --wheel-dir dist "$work"/*.whl
else
    pip wheel --no-deps --wheel-dir dist ./python
fi
