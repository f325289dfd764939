#!/bin/sh
# Remakes the README's picture: the first page of a handout.
set -eu
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cons derive derivations/handouts/blocks_over_a_pulley_handout.cons --method newton --standalone --notation dot -o "$work/page.tex"
pdflatex -interaction=batchmode -halt-on-error -output-directory "$work" "$work/page.tex" >/dev/null
pdftoppm -png -singlefile -r 100 -x 70 -y 70 -W 690 -H 935 "$work/page.pdf" docs/handout
