# shellcheck shell=bash
. /checks/common.sh
linehand() { as_worker "$WORKER_HOME/.local/bin/linehand" "$@"; }

step "Unpack as an ordinary user"
expect_no_python_or_network
add_worker
ldd --version | sed -n 1p
as_worker mkdir "我的 程序"
as_worker tar -xf "$STICK"/linehand-*-linux-x86_64.tar.xz -C "我的 程序"
as_worker sh "我的 程序/linehand/add-to-menu.sh"
as_worker cp "$STICK/preset.toml" "我的 程序/linehand"
linehand models import "$STICK/linehand-models"
test -d "我的 程序/linehand/models"

step "Another Python's settings do no harm"
as_worker mkdir other
echo 'raise SystemExit("the wrong numpy")' > other/numpy.py
export PYTHONPATH=$WORKER_HOME/other PYTHONHOME=/nowhere
expect % linehand --sample ask "$TABLE_QUESTION"
expect stalled linehand --sample ask "$MANUAL_QUESTION"

step "Doctor finds nothing wrong but that there is no desktop"
linehand settings preset "$STICK/preset.toml" || true
if linehand doctor > /results/doctor.txt; then fail "doctor missed that the window cannot open"; fi
cat /results/doctor.txt
if grep '^\[PROBLEM\]' /results/doctor.txt | grep -vE 'Window|Microphone'; then fail "more is wrong"; fi
grep -q '^\[ok\] Table questions\|^\[note\] Table questions' /results/doctor.txt
