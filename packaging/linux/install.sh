#!/bin/sh
# Installs Linehand for every user, with the model pack and the preset that lie beside this file.
# Usage: sudo sh install.sh [--kiosk]
set -eu
umask 022
cd "$(dirname "$0")"
fail() { printf '%s\n' "$@" >&2; exit 1; }

case "$*" in "" | --kiosk) ;; *) fail "sudo sh install.sh [--kiosk]" ;; esac
[ "$(id -u)" = 0 ] || fail "Run this with sudo." "请用 sudo 运行。"
deb=$(printf '%s\n' linehand_*_amd64.deb | sort -V | tail -n 1)
grep -F "  $deb" SHA256SUMS | sha256sum --check --quiet ||
    fail "$deb is missing or damaged. Copy it again, with SHA256SUMS." "$deb 缺失或已损坏，请连同 SHA256SUMS 重新复制。"

dpkg --install "$deb"
if [ -f preset.toml ]; then
    install -m 644 preset.toml /opt/linehand/preset.toml
fi
if [ "$*" = --kiosk ]; then
    mkdir -p /etc/xdg/autostart
    sed 's/^Exec=.*/& --kiosk/' /usr/share/applications/linehand.desktop > /etc/xdg/autostart/linehand.desktop
fi
if [ -d linehand-models ]; then
    LINEHAND_MODELS=/opt/linehand/models /opt/linehand/linehand models import linehand-models
elif [ ! -d /opt/linehand/models ]; then
    echo "No linehand-models folder lies beside this file. Add models later: sudo linehand models import FOLDER"
    echo "此处没有 linehand-models 文件夹。以后可这样导入模型：sudo linehand models import 文件夹"
fi
echo "Installed. To check it, run as an ordinary user: linehand doctor"
echo "安装完成。请以普通用户运行 linehand doctor 进行检查。"
