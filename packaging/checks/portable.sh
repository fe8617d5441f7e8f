#!/bin/bash
# The portable archive on a Debian 12 that has no desktop, Python or network.
. "$(dirname "$0")/roots.sh"
root=$(make_root bare bookworm xz-utils qemu-user-static)
run_inside "$root" portable
