#!/bin/sh
# Runs a command with m4 on its PATH, which the build of GMP needs.
# Where there is none, the distribution's package is unpacked under the target folder, without root.
set -eu

tools=${CARGO_TARGET_DIR:-$(dirname "$0")/../target}/m4

# shellcheck source=scripts/debian.sh
. "$(dirname "$0")/debian.sh"

# Its paths are relative, so that a checkout may be moved.
write_launcher() {
    mkdir -p "$tools/bin"
    cat >"$tools/bin/m4" <<'LAUNCHER'
#!/bin/sh
root=$(dirname "$0")/../root
for libraries in "$root"/usr/lib/*-linux-*; do
    export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
exec "$root/usr/bin/m4" "$@"
LAUNCHER
    chmod +x "$tools/bin/m4"
}

if ! has m4; then
    mkdir -p "$tools"
    tools=$(cd "$tools" && pwd)
    if [ ! -x "$tools/bin/m4" ]; then
        echo "m4 is needed to build GMP and is not installed: unpacking it into $tools" >&2
        if unpack "$tools" m4 >&2; then
            write_launcher
        else
            echo "error: m4 could not be fetched with apt. Install the package m4, and run this again." >&2
            exit 1
        fi
    fi
    PATH=$tools/bin:$PATH
fi

exec "$@"
