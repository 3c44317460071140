# shellcheck shell=bash
# What the install scripts in this directory share.

# shellcheck disable=SC2034
caches="${XDG_CACHE_HOME:-$HOME/.cache}"

# from_apt PACKAGE...: installs them, unless all are there.
from_apt() {
    if (($(dpkg-query --show --showformat='${Status}\n' "$@" 2>/dev/null | grep -c 'ok installed') == $#)); then
        return
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --quiet -o DPkg::Lock::Timeout=600)
    if ((EUID != 0)); then
        apt=(sudo "${apt[@]}")
    fi
    "${apt[@]}" update
    "${apt[@]}" install --yes --no-install-recommends "$@"
}

# from_conda_forge DIRECTORY ARGUMENT...: makes a new environment in the directory.
from_conda_forge() {
    local prefix=$1
    shift
    if ! command -v micromamba >/dev/null; then
        echo "Installing $* needs micromamba: https://mamba.readthedocs.io" >&2
        exit 1
    fi
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# program_from_conda_forge DIRECTORY PROGRAM VERSION: puts a launcher for it in DIRECTORY/bin, so that what
# comes with the program, such as code-server's own Node, is on its PATH and on no other.
# The launcher is written last, so an interrupted install starts again.
program_from_conda_forge() {
    local program=$2 prefix="$1/$2-$3" launcher="$1/bin/$2"
    if grep -qsF "$prefix/" "$launcher"; then
        return
    fi
    from_conda_forge "$prefix" "$program=$3"
    mkdir -p "$1/bin"
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nPATH="%s/bin:$PATH" exec %s "$@"\n' "$prefix" "$program" >"$launcher.new"
    chmod +x "$launcher.new"
    mv "$launcher.new" "$launcher"
}
