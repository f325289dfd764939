#!/bin/sh
# Installs cons from a git URL, from the output of `cargo package` and on FLINT, and uses each outside the checkout.
# What is tested is the last commit.
set -eu

project=$(cd "$(dirname "$0")/.." && pwd)
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$project/target}"
work=$(mktemp -d)

# The installs share the project's built dependencies, and so overwrite its binary. This has cargo link it anew.
trap 'rm -rf "$work" "$CARGO_TARGET_DIR/release/cons"' EXIT

# cons itself is left unoptimised, since only its completeness is in question.
install_and_use() {
    cargo install --locked --force --root "$work" --config profile.release.package.cons.opt-level=0 "$@"
    bin/cons examples planar_pendulum >pendulum.cons
    bin/cons pendulum.cons >report.txt
    grep -F 'T = m (g cos θ + l θ′²)' report.txt
}

cd "$work"
git clone --quiet "$project" clone
install_and_use --git "file://$work/clone" cons

cargo package --locked --no-verify --manifest-path clone/Cargo.toml
mkdir package
tar -xzf "$CARGO_TARGET_DIR/package/cons-$(bin/cons --version | cut -d ' ' -f 2).crate" -C package --strip-components 1
install_and_use --path package --bins --example tension

# The library's example, which is a crate of its own.
bin/tension | grep -F 'T = m (g cos θ + l θ′²)'

# On FLINT, for a user who has none yet. The command must outlive its checkout.
XDG_DATA_HOME=$work/data CARGO_INSTALL_ROOT=$work/flint make -C clone install ENGINE=flint \
    ARGS='--config profile.release.package.cons.opt-level=0'
rm -rf clone
flint/bin/cons pendulum.cons 2>errors.txt | cmp - report.txt
test ! -s errors.txt
