#!/bin/bash
# The portable archive with every process under emulation of processors that have no AVX2.
. "$(dirname "$0")/roots.sh"
root=$(make_root bare bookworm xz-utils qemu-user-static)
run_inside "$root" older-cpu
