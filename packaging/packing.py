"""What people download: an archive, Windows's installer and macOS's disk image.

    uv run python packaging/packing.py FOLDER ICON

makes the installer from a Windows build on any system that has NSIS.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from fourfold import __version__

HERE = Path(__file__).resolve().parent


def find_nsis() -> str | None:
    """Its own installer does not put it on the path."""
    return shutil.which("makensis") or shutil.which(
        Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    )


def installer(makensis: str, folder: Path, icon: Path) -> Path:
    output = folder.resolve().with_name(f"fourfold-{__version__}-windows-setup.exe")
    definitions = {"SOURCE": folder.resolve(), "ICON": icon.resolve(), "OUTPUT": output, "VERSION": __version__}
    options = [f"-D{name}={value}" for name, value in definitions.items()]
    subprocess.run([makensis, "-V2", *options, HERE / "installer.nsi"], check=True)
    return output


def _disk_image(application: Path, name: Path) -> Path:
    """The application, beside a link to drag it to."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["ditto", application, Path(folder, application.name)], check=True)
        Path(folder, "Applications").symlink_to("/Applications")
        options = ["-volname", "Fourfold", "-srcfolder", folder, "-format", "ULFO", "-ov"]
        subprocess.run(["hdiutil", "create", *options, f"{name}.dmg"], check=True)
    return Path(f"{name}.dmg")


def archive(product: Path) -> Path:
    name = product.with_name(f"fourfold-{__version__}-{platform.system()}-{platform.machine()}".lower())
    if sys.platform == "darwin":
        return _disk_image(product, name)
    return Path(shutil.make_archive(str(name), "zip" if os.name == "nt" else "gztar", product.parent, product.name))


if __name__ == "__main__":
    print(installer(find_nsis() or "makensis", *map(Path, sys.argv[1:])))
