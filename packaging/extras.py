"""Files that the build makes for the bundle: icons, a version resource and stripped libraries."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from packaging.version import Version
from PySide6.QtGui import QIcon

from fourfold import __version__
from fourfold_app.startup import start_qt
from fourfold_app.window.dialogs.about import ICON


def write_icons(folder: Path) -> None:
    start_qt(headless=True)
    native = {"win32": ["ico"], "darwin": ["icns"]}.get(sys.platform, [])
    for suffix in ("png", *native):
        if not QIcon(str(ICON)).pixmap(512 if suffix == "icns" else 256).save(str(folder / f"fourfold.{suffix}")):
            raise SystemExit(f"Qt could not write the .{suffix} icon.")


def version_resource(program: str) -> Any:
    """What Windows shows as a program's name and version."""
    from PyInstaller.utils.win32 import versioninfo as resource

    numbers = (*Version(__version__).release, 0)
    facts = {
        "ProductName": "Fourfold",
        "FileDescription": "Fourfold",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "OriginalFilename": f"{program}.exe",
        "LegalCopyright": "Under the MIT licence",
    }
    # American English, in Unicode.
    table = resource.StringTable("040904B0", [resource.StringStruct(*fact) for fact in facts.items()])
    language = resource.VarFileInfo([resource.VarStruct("Translation", [0x0409, 0x04B0])])
    return resource.VSVersionInfo(
        resource.FixedFileInfo(numbers, numbers), [resource.StringFileInfo([table]), language]
    )


def stripped(name: str, source: str, kind: str, work: Path) -> tuple[str, str, str]:
    """A PyInstaller entry without its symbol tables. Stripping breaks the libraries that auditwheel has patched."""
    if kind == "SYMLINK" or not re.match(r"libpython|python3|pyarrow/|chardet/|regex/|lxml/", name):
        return name, source, kind
    (copy := work / "stripped" / name).parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return name, str(copy), kind
