"""The .deb and the portable archive."""

from __future__ import annotations

import shutil
from pathlib import Path
from string import Template

from builder.runtime import program, runtime
from builder.stages import CACHE, ICON, LINUX, PACKAGING, XZ, emptied, link_tree, project, run, write_tar

FILES = PACKAGING / "linux"
# The long window, which dpkg-deb has no switch for, saves a tenth.
ZSTD = "zstd -9 --long=27 -T0"


def build_deb(dist: Path) -> Path:
    work, deb = emptied(CACHE / "tree-deb"), dist / f"linehand_{project()['version']}_amd64.deb"
    _join_the_system(_lay_out(work / "data/opt/linehand"), work / "data/usr")
    _write_deb(deb, work)
    shutil.copy(FILES / "install.sh", dist)
    shutil.rmtree(work)
    return deb


def build_portable(dist: Path) -> Path:
    work, archive = emptied(CACHE / "tree-portable"), dist / f"linehand-{project()['version']}-linux-x86_64.tar.xz"
    write_tar(archive, work, _lay_out(work / "linehand").name, XZ)
    shutil.rmtree(work)
    return archive


def _lay_out(installed: Path) -> Path:
    link_tree(runtime(LINUX), installed)
    link_tree(program(LINUX), installed)
    for file in (FILES / "linehand", FILES / "add-to-menu.sh", FILES / "linehand.desktop", ICON):
        shutil.copy(file, installed)
    return installed


def _join_the_system(installed: Path, usr: Path) -> None:
    (installed / "add-to-menu.sh").unlink()
    shutil.move(installed / "linehand.desktop", emptied(usr / "share/applications"))
    shutil.move(installed / "linehand.svg", emptied(usr / "share/icons/hicolor/scalable/apps"))
    (emptied(usr / "bin") / "linehand").symlink_to("/opt/linehand/linehand")
    shutil.copy(PACKAGING / "notices-preface.txt", emptied(usr / "share/doc/linehand") / "copyright")


def _write_deb(deb: Path, work: Path) -> None:
    control = shutil.copytree(FILES / "debian", work / "control") / "control"
    size = sum(path.lstat().st_size for path in (work / "data").rglob("*"))
    fields = Template(control.read_text(encoding="utf-8")).substitute(project(), kilobytes=size // 1024)
    control.write_text(fields, encoding="utf-8")
    (work / "debian-binary").write_text("2.0\n")
    write_tar(work / "control.tar.gz", control.parent, ".", "gzip")
    write_tar(work / "data.tar.zst", work / "data", ".", ZSTD)
    deb.unlink(missing_ok=True)
    run("ar", "rcSD", deb, "debian-binary", "control.tar.gz", "data.tar.zst", cwd=work)
