"""What the bundle carries besides code: icons, and the licences of the libraries in it."""

import re
import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from PySide6.QtGui import QIcon

from fourfold_app.dialogs.about import ICON
from fourfold_app.startup import start_qt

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
    text = "\n\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n" + "\n\n".join(texts) for title, texts in sections.items())
    path.write_text(text, encoding="utf-8")
