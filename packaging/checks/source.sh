#!/bin/bash
# The README's two commands, on a clone of HEAD in a Debian 12 that has only the packages that the README names.
# Arguments go to pytest. The user's folder is kept, so only the first run compiles and downloads.
. "$(dirname "$0")/roots.sh"
. "$CHECKS/inside/common.sh"
CHECKOUT=$(git -C "$CHECKS" rev-parse --show-toplevel)
KEPT=$CACHE/source-user
RESULTS=$RESULTS/source

# as_newcomer COMMAND... runs in the clone. SHARE names paths to lend it, and PASS variables, such as a mirror's.
as_newcomer() {
    local name passed=()
    for name in ${PASS:-}; do passed+=("$name=${!name}"); done
    env -i PATH=/usr/local/bin:/usr/bin LANG=C.UTF-8 HOME=/home/user USER=user DISPLAY="$DISPLAY" "${passed[@]}" \
        "$(command -v chroot)" --userspec=1000:1000 "$root" env --chdir=/home/user/linehand "$@"
}

mount_root() {
    local path layers=$CACHE/source-layers
    mkdir -p "$layers" && mount -t tmpfs tmpfs "$layers" && mkdir "$layers"/{changes,overlay,root}
    root=$layers/root
    mount -t overlay overlay -o "lowerdir=$1,upperdir=$layers/changes,workdir=$layers/overlay" "$root"
    mount -t proc proc "$root/proc"
    mount -t sysfs -o ro sysfs "$root/sys"
    mount -t tmpfs -o mode=1777 tmpfs "$root/dev/shm"
    mount --mkdir --bind "$KEPT" "$root/home/user"
    for path in ${SHARE:-}; do mount --mkdir --bind -o ro "$path" "$root$path"; done
    cp /etc/resolv.conf /etc/hosts "$root/etc"
    echo "user:x:1000:1000::/home/user:/bin/bash" >> "$root/etc/passwd"
}

clone() {
    local git=(git -c "safe.directory=$KEPT/linehand" -C "$KEPT/linehand")
    [ -d "$KEPT/linehand" ] || git clone --quiet --no-hardlinks "$CHECKOUT" "$KEPT/linehand"
    "${git[@]}" pull --quiet --ff-only
    "${git[@]}" log --oneline -1
    chown -R 1000:1000 "$KEPT"
}

has_window() { xdotool search --onlyvisible --name '^Linehand'; }
has_window_or_ended() { has_window || ! kill -0 "$1"; }

# The rest runs as the first process of namespaces of its own, so that its mounts and processes end with it.
if [ $$ != 1 ]; then
    packages=$(sed -n '/^sudo apt-get install/,/^```/p' "$CHECKOUT/README.md" | tr -d '`\\' | sed 's/sudo apt-get install//')
    # shellcheck disable=SC2086
    base=$(make_root source bookworm $packages)
    exec unshare --mount --pid --ipc --fork --kill-child --mount-proc bash "$0" "$base" "$@"
fi

mkdir -p "$KEPT" "$RESULTS"
clone
mount_root "$1"
export DISPLAY=:17
Xvfb $DISPLAY -screen 0 1280x900x24 -nolisten tcp -nolock -ac > "$RESULTS/xvfb.log" 2>&1 &
screen=$!

step "python3 packaging/bootstrap.py"
as_newcomer python3 packaging/bootstrap.py &
wait_until 5400 has_window_or_ended $!
has_window > /dev/null || fail "no window opened"
expect +cpu as_newcomer .venv/bin/python -c 'import torch; print(torch.__version__)'
as_newcomer .venv/bin/linehand models fetch --missing
sleep 30
xwd -root -silent > "$RESULTS/window.xwd"
kill "$screen" # and the window goes with it

step ".venv/bin/pytest"
DISPLAY='' as_newcomer .venv/bin/pytest "${@:2}"
echo "PASSED: source"
