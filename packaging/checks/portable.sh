#!/bin/bash
# The portable archive on the barest Debian whose C library it supports.
. "$(dirname "$0")/roots.sh"
root=$(make_root bare "${1:-bookworm}" xz-utils)
run_inside "$root" portable
