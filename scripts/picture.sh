#!/bin/sh
# Remakes the README's picture: the top of the page that `cons` writes for the pendulum.
set -eu
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cons derive derivations/pendulums/pendulum.cons --standalone --notation dot -o "$work/pendulum.tex"
pdflatex -interaction=batchmode -halt-on-error -output-directory "$work" "$work/pendulum.tex" >/dev/null
pdftoppm -png -gray -singlefile -r 130 -x 100 -y 100 -W 880 -H 330 "$work/pendulum.pdf" docs/pendulum
