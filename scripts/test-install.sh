#!/bin/sh
# Installs cons from a git URL, and on FLINT from the output of `cargo package`, and uses each outside the checkout.
# What is tested is the last commit.
set -eu

project=$(cd "$(dirname "$0")/.." && pwd)
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$project/target}"
work=$(mktemp -d)

# The installs share the project's built dependencies, and so overwrite its binary. This has cargo link it anew.
trap 'rm -rf "$work" "$CARGO_TARGET_DIR/release/cons"' EXIT

# Only the completeness of cons is in question.
unoptimised=profile.release.package.cons.opt-level=0
tension='T = m (g cos θ + l θ′²)'

cd "$work"
git clone --quiet "$project" clone
cargo install --locked --root "$work" --config $unoptimised --git "file://$work/clone" cons
bin/cons examples planar_pendulum >pendulum.cons
bin/cons pendulum.cons >report.txt
grep -F "$tension" report.txt

cargo package --locked --no-verify --manifest-path clone/Cargo.toml
mkdir package
tar -xzf "$CARGO_TARGET_DIR/package/cons-$(bin/cons --version | cut -d ' ' -f 2).crate" -C package --strip-components 1

# For a user who has no FLINT yet, with the library's example. Both must outlive their source.
XDG_DATA_HOME=$work/data CARGO_INSTALL_ROOT=$work/flint make -C package install ENGINE=flint \
    ARGS="--config $unoptimised --bins --example tension"
rm -rf clone package
flint/bin/cons examples planar_pendulum | cmp - pendulum.cons
flint/bin/cons pendulum.cons 2>errors.txt | cmp - report.txt
test ! -s errors.txt
flint/bin/tension | grep -F "$tension"
