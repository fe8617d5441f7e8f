# shellcheck shell=bash
set -euo pipefail

STICK=/media/U盘
WORKER=王师傅
WORKER_HOME=/home/$WORKER
TABLE_QUESTION=上个月1号喷房的合格率
MANUAL_QUESTION="What does alarm T23 mean on the TS-40?"

step() { echo "== $*"; }
fail() { echo "FAIL: $*" >&2; exit 1; }

add_worker() {
    echo "$WORKER:x:1000:1000::$WORKER_HOME:/bin/bash" >> /etc/passwd
    echo "$WORKER:x:1000:" >> /etc/group
    install -d -m 700 -o 1000 -g 1000 "$WORKER_HOME" "$WORKER_HOME/临时" /run/user/1000
    cd "$WORKER_HOME"
}

as_worker() {
    setpriv --reuid 1000 --regid 1000 --clear-groups env HOME="$WORKER_HOME" USER=$WORKER LOGNAME=$WORKER \
        TMPDIR="$WORKER_HOME/临时" XDG_RUNTIME_DIR=/run/user/1000 "$@"
}

# expect TEXT COMMAND... shows what the command prints, which must hold the text.
expect() {
    local printed
    printed=$("${@:2}") || { echo "$printed"; fail "$2 ended badly"; }
    echo "$printed"
    [[ $printed == *"$1"* ]] || fail "expected: $1"
}

# wait_until SECONDS COMMAND...
wait_until() {
    local end=$((SECONDS + $1))
    until "${@:2}" > /dev/null 2>&1; do
        ((SECONDS < end)) || fail "waited too long for: ${*:2}"
        sleep 3
    done
}

start_screen() {
    Xvfb :7 -screen 0 1280x900x24 -nolisten tcp -ac > /results/xvfb.log 2>&1 &
    export DISPLAY=:7
    wait_until 60 xdotool getdisplaygeometry
}

# Without a window manager, keys go where the pointer is.
focus_window() {
    wait_until 300 xdotool search --onlyvisible --name '^Linehand'
    xdotool mousemove 600 20 search --onlyvisible --name '^Linehand' windowfocus
}

photograph() { xwd -root -silent > "/results/$1.xwd"; }

expect_no_python_or_network() {
    if compgen -G '/usr/bin/python*'; then fail "this root has a Python"; fi
    if awk 'NR > 1' /proc/net/route | grep -q .; then fail "this root has a network"; fi
}
