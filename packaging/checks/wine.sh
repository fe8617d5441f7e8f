#!/bin/bash
# The Windows setup program under Wine 10, with no network.
. "$(dirname "$0")/roots.sh"
root=$(make_root wine trixie wine wine64 xvfb xauth xdotool x11-apps fonts-wqy-microhei locales)
run_inside "$root" wine
