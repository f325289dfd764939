#!/bin/sh
# Runs a command with FLINT where build.rs finds it.
# Where the system has none, the distribution's package is unpacked without root. It goes to the user's data folder and
# not to the checkout, since an installed cons goes on using it.
set -eu

# shellcheck source=scripts/debian.sh
. "$(dirname "$0")/debian.sh"

folder=${XDG_DATA_HOME:-$HOME/.local/share}/cons/flint

system_has_flint() {
    for library in "$(cc -print-file-name=libflint.so)" /usr/local/lib/libflint.* /opt/homebrew/lib/libflint.*; do
        [ ! -e "$library" ] || return 0
    done
    return 1
}

# Keeps the shared libraries, side by side, and their licences.
unpack_flint() {
    unpack "$folder" libflint-dev || return
    rm -rf "${folder:?}/lib" "$folder/doc"
    mkdir "$folder/root/flat" || return
    find "$folder/root/usr/lib" -name 'lib*.so*' -exec cp -P {} "$folder/root/flat" \; || return
    mv "$folder/root/usr/share/doc" "$folder/doc" && mv "$folder/root/flat" "$folder/lib" && rm -rf "$folder/root"
}

if [ -z "${FLINT_LIB_DIR:-}" ] && ! system_has_flint; then
    if [ ! -e "$folder/lib/libflint.so" ]; then
        if has apt-get; then
            echo "FLINT is not installed: unpacking it into $folder" >&2
            unpack_flint >&2 || true
        elif has brew; then
            brew install flint >&2
            FLINT_LIB_DIR=$(brew --prefix flint)/lib exec "$@"
        fi
    fi
    if [ ! -e "$folder/lib/libflint.so" ]; then
        echo "error: FLINT could not be fetched. Install the package libflint-dev, flint-devel or flint, and run this again." >&2
        exit 1
    fi
    export FLINT_LIB_DIR="$folder/lib"
fi

exec "$@"
