# shellcheck shell=bash
. /checks/common.sh
PROGRAMS=$WORKER_HOME/linehand/python/bin
linehand() { as_worker "$WORKER_HOME/linehand/linehand" "$@"; }
probe() { as_worker "$PROGRAMS/python3.11" -I -m desktop_app.doctor.probes "$1" . && cat "$1.json"; }

add_worker
as_worker tar -xf "$STICK"/linehand-*-linux-x86_64.tar.xz
linehand models import "$STICK/linehand-models"
export LINEHAND_MODELS=$WORKER_HOME/linehand/models LINEHAND_PRESET=$STICK/preset.toml

step "Read the plant, and record a question, before emulation begins"
as_worker "$PROGRAMS/python3.11" -I -c \
    'import datetime, pathlib, desktop_app.sample as s; s.write_sample(pathlib.Path("车间资料"), datetime.date.today())'
linehand ask "$TABLE_QUESTION"
linehand add 车间资料
expect '"avx2": true' probe chat

# A process that an emulated one starts would run natively, so each program is replaced by a script that emulates it.
for program in "$PROGRAMS"/*; do
    mv "$program" "$program.native"
    printf '#!/bin/sh\nexec qemu-x86_64-static -0 "$0" "$0.native" "$@"\n' > "$program"
    chmod 755 "$program"
done

step "Nehalem: SSE4.2, and no AVX"
export QEMU_CPU=Nehalem
expect '"avx2": false' probe processor
step "llama.cpp"
expect '"avx2": false' probe chat
step "A table question"
expect % linehand ask "$TABLE_QUESTION"
step "The sandbox"
expect 144 linehand tools call run_python '{"code": "12 * 12"}'
step "torch and the encoders"
probe search
step "A manual question, with Chroma"
expect stalled linehand ask "$MANUAL_QUESTION"
step "onnxruntime, in the voice and in OCR"
probe speech
probe scans
step "ctranslate2, in a spoken question"
expect '"status":"answered"' linehand ask --json --audio question.wav

step "Core 2: no SSE4.2. Doctor must say so"
export QEMU_CPU=Penryn
if linehand doctor > /results/core2.txt; then fail "doctor passed"; fi
grep 'PROBLEM.*SSE4.2' /results/core2.txt
