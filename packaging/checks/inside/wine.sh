# shellcheck shell=bash
. /checks/common.sh
PROFILE=$WORKER_HOME/.wine/drive_c/users/$WORKER
INSTALLED=$PROFILE/AppData/Local/Programs/Linehand
DATA=$PROFILE/AppData/Local/linehand
MENU="$PROFILE/AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
SETUP=$(echo "$STICK"/linehand-*-setup.exe)

# Wine's own C runtime lacks functions that numpy needs, and torch's OpenMP asks it about cores in a way it cannot answer.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml=' KMP_AFFINITY=disabled WINEDEBUG=-all
wine() { as_worker wine "$@" < <(true) 2> >(cat >&2) | cat; }
linehand() { wine "$INSTALLED/linehand.exe" "$@"; }
uninstall() { cp "$INSTALLED/uninstall.exe" /tmp && wine /tmp/uninstall.exe /S /CurrentUser "$@" "_?=C:\\users\\$WORKER\\AppData\\Local\\Programs\\Linehand"; }
status_of() { "$@" > /dev/null && echo "status 0" || echo "status $?"; }
has_answered() { linehand audit --kind question | grep answered | grep "$1"; }

add_worker
start_screen
wine --version
wine wineboot --init
as_worker wineserver --persistent 2> /dev/null || true

step "A folder that holds other files is refused"
as_worker mkdir -p .wine/drive_c/others/python
expect "status 2" status_of wine "$SETUP" /S /CurrentUser '/D=C:\others'
test -d .wine/drive_c/others/python

step "Install silently, for this user alone, from the stick"
wine "$SETUP" /S /CurrentUser /Kiosk
test -f "$MENU/Linehand/Linehand.lnk" -a -f "$INSTALLED/preset.toml"
find "$MENU" -ipath '*/startup/Linehand.lnk' | grep .
expect Linehand wine reg query 'HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Linehand' /v DisplayName
linehand models list --verify

step "The preset's folder answers"
wine "$INSTALLED/python/python.exe" -I -c \
    'import datetime, pathlib, desktop_app.sample as s; s.write_sample(pathlib.Path.home() / "车间资料", datetime.date.today())'
expect % linehand ask "$TABLE_QUESTION"

step "Doctor"
linehand doctor | tee /results/doctor.txt

step "The window opens and takes a question"
wine "$INSTALLED/linehandw.exe" > /results/window.log 2>&1 &
focus_window
wait_until 300 test -e "$DATA/home/engine.json"
sleep 30
xdotool type --delay 100 "How many wheels passed yesterday?"
xdotool key Return
wait_until 300 has_answered "passed yesterday"
sleep 5
photograph window

step "Setup refuses while Linehand runs"
expect "status 3" status_of wine "$SETUP" /S /CurrentUser
as_worker wineserver --kill
sleep 3

step "Installing again keeps the history and the kiosk start"
wine "$SETUP" /S /CurrentUser
has_answered "passed yesterday"
find "$MENU" -ipath '*/startup/Linehand.lnk' | grep .

step "Uninstalling leaves the data unless asked"
cp "$INSTALLED/uninstall.exe" kept.exe
uninstall
test ! -e "$INSTALLED/python" -a ! -e "$MENU/Linehand" -a -d "$INSTALLED/models" -a -f "$DATA/home/people.db"
cp kept.exe "$INSTALLED/uninstall.exe"
uninstall /Purge
test ! -e "$INSTALLED/models" -a ! -e "$DATA"
