#!/bin/sh
# Puts this portable Linehand in your applications menu, and its command in ~/.local/bin.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$HOME/.local/bin" "$data/applications" "$data/icons/hicolor/scalable/apps"
ln -sf "$here/linehand" "$HOME/.local/bin/linehand"
cp "$here/linehand.svg" "$data/icons/hicolor/scalable/apps/"
{
    grep -v '^Exec=' "$here/linehand.desktop"
    printf 'Exec="%s"\n' "$HOME/.local/bin/linehand"
} > "$data/applications/linehand.desktop"
