#!/bin/sh
# Type-checks the build on FLINT for macOS, with a Rust that has that target. Run it after a build for this machine.
# Nothing is linked, so no C is compiled. GMP's constants are those of that build, which is 64-bit too.
set -eu
cd "$(dirname "$0")/.."

target=aarch64-apple-darwin
constants=$(find "$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/release/build" -name gmp_h.rs | head -n 1)
export CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true

sh scripts/with-flint.sh cargo check --locked --no-default-features --features flint --target $target \
    --config "target.$target.gmp.rustc-env.OUT_DIR='$(dirname "$constants")'" \
    --config "target.$target.gmp.limb_bits='64'"
