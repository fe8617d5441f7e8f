#!/bin/bash
# The .deb on a Debian 12 with a screen and a sound server, but no Python and no network.
. "$(dirname "$0")/roots.sh"
# Only what the package recommends, less its font.
libraries=$(sed -n 's/^Recommends: //p' "$CHECKS/../linux/debian/control" | tr -d , | sed 's/ fonts-[^ ]*//')
# shellcheck disable=SC2086
root=$(make_root desktop bookworm $libraries xvfb xdotool x11-apps netpbm strace pulseaudio pulseaudio-utils)
run_inside "$root" debian
