# shellcheck shell=bash
# The clean Debian roots that the checks run in. They need root, debootstrap and overlayfs.
set -euo pipefail

CHECKS=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
CACHE=${LINEHAND_BUILD_CACHE:-$HOME/.cache/linehand-build}
DIST=$(readlink -f "${DIST:-$CHECKS/../../dist}")
PACK=$(readlink -f "${PACK:-$DIST/linehand-models}")
RESULTS=$(readlink -m "${RESULTS:-$CHECKS/../../build/checks}")

# make_root NAME SUITE PACKAGE... prints the folder of a minimal Debian with these packages, made once.
make_root() {
    local root base=$CACHE/debian-$2 apart=(unshare --mount --pid --fork)
    root=$CACHE/root-$1-$(echo "$*" | sha256sum | cut -c-12)
    if [ ! -e "$root.finished" ]; then
        if [ ! -e "$base.finished" ]; then
            rm -rf --one-file-system "$base" && mkdir -p "$base" &&
                unshare --mount debootstrap --variant=minbase "$2" "$base" >&2 && touch "$base.finished" || return
        fi
        rm -rf --one-file-system "$root" && cp -a "$base" "$root" &&
            printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d" &&
            DEBIAN_FRONTEND=noninteractive "${apart[@]}" --mount-proc="$root/proc" chroot "$root" \
                sh -c 'apt-get update && apt-get install -y --no-install-recommends "$@" && apt-get clean' sh "${@:3}" >&2 &&
            touch "$root.finished" || return
    fi
    echo "$root"
}

# run_inside ROOT SCRIPT runs inside/SCRIPT.sh as root on a throwaway copy of ROOT that has no network.
# Its mounts and processes are in namespaces of their own, and end with it.
run_inside() {
    local work status=0
    [ -d "$PACK" ] || { echo "Make a model pack first: linehand models pack $PACK" >&2; return 2; }
    work=$(mktemp -d "$CACHE/check-XXXXXX")
    rm -rf "${RESULTS:?}/$2"
    mkdir -p "$work"/{changes,overlay,root,stick/linehand-models} "$RESULTS/$2"
    chmod 777 "$RESULTS/$2"
    find "$DIST" -maxdepth 1 -type f -exec cp --reflink=auto -t "$work/stick" {} +
    cp "$CHECKS/inside/preset.toml" "$work/stick"
    export CHECKS PACK RESULTS
    unshare --mount --net --pid --ipc --fork --kill-child bash -ec "$(declare -f enter); enter \"\$@\"" bash "$1" "$2" "$work" ||
        status=$?
    rm -rf --one-file-system "$work"
    if [ $status = 0 ]; then echo "PASSED: $2"; else echo "FAILED: $2. See $RESULTS/$2"; fi
    return $status
}

enter() {
    local root=$3/root stick=$3/root/media/U盘
    mount -t overlay overlay -o "lowerdir=$1,upperdir=$3/changes,workdir=$3/overlay" "$root"
    mkdir -p "$stick" "$root/checks" "$root/results"
    mount -t proc proc "$root/proc"
    mount -t sysfs -o ro sysfs "$root/sys"
    mount -t tmpfs -o mode=1777 tmpfs "$root/dev/shm"
    mount --bind -o ro "$3/stick" "$stick"
    mount --bind -o ro "$PACK" "$stick/linehand-models"
    mount --bind -o ro "$CHECKS/inside" "$root/checks"
    mount --bind "$RESULTS/$2" "$root/results"
    env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$(command -v chroot)" "$root" bash "/checks/$2.sh"
}
