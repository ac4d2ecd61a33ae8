"""Files that the build makes for the bundle: icons, licence notices and stripped libraries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from PySide6.QtGui import QIcon

from fourfold_app.startup import start_qt
from fourfold_app.window.dialogs.about import ICON

QT_NOTICE = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3. They are separate shared
libraries in this program's folder, and may be replaced. Their source is at https://code.qt.io, and the licences of the
third-party code inside Qt are at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def write_icons(folder: Path) -> None:
    start_qt(headless=True)
    native = {"win32": ["ico"], "darwin": ["icns"]}.get(sys.platform, [])
    for suffix in ("png", *native):
        if not QIcon(str(ICON)).pixmap(512 if suffix == "icns" else 256).save(str(folder / f"fourfold.{suffix}")):
            raise SystemExit(f"Qt could not write the .{suffix} icon.")


def _with_dependencies(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    package = distribution(name)
    if found.setdefault(package.name, package) is package:
        for requirement in map(Requirement, package.requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
                _with_dependencies(requirement.name, found)
    return found


def _section(title: str, texts: list[str]) -> str:
    return f"{'=' * 79}\n{title}\n{'=' * 79}\n\n" + "".join(f"{text}\n\n" for text in texts)


def write_licences(path: Path) -> None:
    here = Path(__file__).parent
    python = [Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")]
    sections = {
        "Qt": [QT_NOTICE, *(file.read_text() for file in sorted((here / "licences").iterdir()))],
        "Python": [file.read_text(encoding="utf-8") for file in python if file.exists()],
        "Sample data": [(here.parent / "core/fourfold/samples/CREDITS.md").read_text(encoding="utf-8")],
    }
    for name, package in _with_dependencies("fourfold", {}).items():
        files = [file for file in package.files or () if re.match(r"(?i)licen[cs]e|copying|notice", file.name)]
        texts = [file.read_binary().decode(errors="replace") for file in files if file.suffix not in (".py", ".pyc")]
        declared = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
        sections[f"{name} {package.version}"] = texts or declared
    path.write_text("".join(_section(*entry) for entry in sections.items()), encoding="utf-8")


def add_system_licences(path: Path, libraries: list[str]) -> None:
    """Appends the notices of the Debian packages that these libraries were copied from."""
    if not shutil.which("dpkg-query"):
        return
    names = [f"*/{Path(library).resolve().name}" for library in libraries]
    owners = subprocess.run(["dpkg-query", "-S", *names], capture_output=True, text=True).stdout
    with path.open("a", encoding="utf-8") as stream:
        for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                stream.write(_section(package, [notice.read_text(encoding="utf-8", errors="replace")]))


def stripped(name: str, source: str, kind: str, work: Path) -> tuple[str, str, str]:
    """A PyInstaller entry without its symbol tables. Stripping breaks the libraries that auditwheel has patched."""
    if kind == "SYMLINK" or not re.match(r"libpython|python3|pyarrow/|pandas/|chardet/|regex/", name):
        return name, source, kind
    (copy := work / "stripped" / name).parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return name, str(copy), kind
