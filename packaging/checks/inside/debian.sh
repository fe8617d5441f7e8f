# shellcheck shell=bash
. /checks/common.sh
DATA=$WORKER_HOME/.local/share/linehand

# Every socket that Linehand or any of its processes opens is written down.
traced() {
    as_worker strace -f -qq --seccomp-bpf -A -o /results/sockets.trace -e signal=none \
        -e trace=socket,connect,bind,listen linehand "$@"
}
has_answered() { (($(as_worker linehand audit --kind question | grep -c answered) >= $1)); }
ask_window() {
    local before
    before=$(as_worker linehand audit --kind question | grep -c answered)
    "${@:2}"
    wait_until 300 has_answered $((before + 1))
    sleep 5
    photograph "$1"
    xwdtopnm -quiet "/results/$1.xwd" | pnmtopng > "/results/$1.png" && rm "/results/$1.xwd"
}
type_in() { xdotool type --delay 60 "$1" && xdotool key Return; }
say_aloud() {
    xdotool keydown F9 sleep 3
    as_worker paplay --device room question.wav
    xdotool sleep 1 keyup F9
}

step "Install from the stick"
expect_no_python_or_network
add_worker
sh "$STICK/install.sh" --kiosk
grep -q -- --kiosk /etc/xdg/autostart/linehand.desktop
test -f /usr/share/applications/linehand.desktop

step "Start a screen, a loudspeaker, and a microphone that hears the sink named room"
start_screen
as_worker pulseaudio -n --exit-idle-time=-1 --disable-shm --load=module-native-protocol-unix \
    --load="module-null-sink sink_name=speaker" --load="module-null-sink sink_name=room norewinds=1" \
    --load="module-remap-source master=room.monitor source_name=microphone" > /results/pulse.log 2>&1 &
wait_until 60 as_worker pactl set-default-source microphone

step "The preset's folder answers"
as_worker /opt/linehand/python/bin/python3.11 -I -c \
    'import datetime, pathlib, desktop_app.sample as s; s.write_sample(pathlib.Path("车间资料"), datetime.date.today())'
expect % traced ask "$TABLE_QUESTION"
traced add 车间资料

step "Doctor"
while [ ! -e /tmp/quiet ]; do head -c 500000 /dev/urandom | as_worker pacat --device room; done &
traced doctor --support /results/support.txt | tee /results/doctor.txt
if grep -E '^\[(note|PROBLEM)\] (Window|Microphone)' /results/doctor.txt; then fail "no window or microphone"; fi
if grep -E "$WORKER|车间资料|喷房" /results/support.txt; then fail "the support file names the plant"; fi
touch /tmp/quiet

step "The window takes a typed, a manual and a spoken question"
as_worker env LINEHAND_MODELS=/opt/linehand/models /opt/linehand/python/bin/python3.11 -I -m desktop_app.doctor.probes speech .
traced > /results/window.log 2>&1 &
focus_window
wait_until 300 test -e "$DATA/home/engine.json"
sleep 20
ask_window typed type_in "How many wheels were built in Cell 2 last month?"
ask_window manual type_in "$MANUAL_QUESTION"
ask_window spoken say_aloud
expect "passed yesterday" as_worker linehand audit --kind question
kill "$(xdotool search --onlyvisible --name '^Linehand' getwindowpid)"
wait_until 120 test ! -e "$DATA/home/engine.json"

step "No connection was attempted"
grep -q 'connect(.*AF_UNIX' /results/sockets.trace || fail "the trace is empty"
grep AF_INET /results/sockets.trace | sed -E 's/^[0-9]+ +//' | sort | uniq -c || true
if grep 'connect(.*AF_INET' /results/sockets.trace; then fail "a connection was attempted"; fi
if grep 'socket(AF_INET.*SOCK_DGRAM' /results/sockets.trace; then fail "a datagram socket was opened"; fi

step "Installing again keeps the history, the settings and the models"
as_worker linehand settings set window.theme dark
dpkg --install "$STICK"/linehand_*.deb
expect "$MANUAL_QUESTION" as_worker linehand audit --kind question
expect '"dark"' as_worker linehand settings
as_worker linehand models list --verify

step "Removing leaves the models and the worker's data, and purging takes only the models"
dpkg --remove linehand
test ! -e /usr/bin/linehand -a ! -e /etc/xdg/autostart/linehand.desktop -a -d /opt/linehand/models
dpkg --purge linehand
test ! -e /opt/linehand -a -f "$DATA/home/people.db"
