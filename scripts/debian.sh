# shellcheck shell=sh
# For the scripts that fetch a package of Debian or Ubuntu without root.

has() {
    command -v "$1" >/dev/null 2>&1
}

# apt gets package lists of its own, since the system's may be missing or stale.
private_apt() {
    program=$1
    shift
    "$program" -qq -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" -o Debug::NoLocking=1 \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# unpack FOLDER PACKAGE: puts its files under FOLDER/root, with those of the packages that it needs and the system lacks.
unpack() (
    has apt-get && mkdir -p "$1" || exit
    work=$(mktemp -d "$1/work.XXXXXX") || exit
    trap 'rm -rf "$work"' EXIT
    cd "$work" && mkdir -p lists/partial cache/archives/partial debs || exit
    private_apt apt-get update
    # The package of a library's headers only has a link to the library, which must be beside it even if installed.
    library=$(private_apt apt-cache depends "$2" | sed -n "s/.*Depends: \(${2%-dev}[-0-9]\)/\1/p")
    # shellcheck disable=SC2086 # It may be no word.
    private_apt apt-get -o Dir::Cache::Archives="$work/debs" install --download-only --reinstall \
        --no-install-recommends "$2" $library || exit
    for package in debs/*.deb; do
        dpkg-deb --extract "$package" root || exit
    done
    rm -rf "$1/root" && mv root "$1/root"
)
