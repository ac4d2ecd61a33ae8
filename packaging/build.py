"""Builds the standalone program into dist/, tests it, and packs it for download."""

import argparse
import os
import shutil
import sys
from pathlib import Path

import PyInstaller.__main__

from extras import write_icons
from notices import write_licences
from packing import archive, find_nsis, installer
from smoke import smoke_test

HERE = Path(__file__).resolve().parent
WORK, DIST = HERE.parent / "build", HERE.parent / "dist"
MOST_MEGABYTES = 350


def _megabytes(path: Path) -> float:
    files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file() and not file.is_symlink()]
    return sum(file.stat().st_size for file in files) / 1e6


def _announce(download: Path) -> None:
    print(f"Packed {download}: {_megabytes(download):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--onefile", action="store_true", help="build a single file into dist/onefile/")
    onefile = parser.parse_args().onefile
    WORK.mkdir(exist_ok=True)
    write_icons(WORK)
    write_licences(WORK / "LICENCES.txt")
    out = DIST / "onefile" if onefile else DIST
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={out}", f"--workpath={WORK / 'pyinstaller'}"]
    PyInstaller.__main__.run(
        [*options, str(HERE / "fourfold.spec"), "--", str(WORK), *(["--onefile"] if onefile else [])]
    )
    # On Windows the windowed program has no standard output, so its console twin is the one tested.
    program = "fourfold-cli.exe" if os.name == "nt" else "fourfold"
    if onefile:
        product = executable = out / program
    elif sys.platform == "darwin":
        product = out / "Fourfold.app"
        executable = product / "Contents" / "MacOS" / program
    else:
        product = out / "fourfold"
        executable = product / program
        shutil.copy(WORK / "LICENCES.txt", product)
        for file in (HERE / "fourfold.desktop", WORK / "fourfold.png") if sys.platform == "linux" else ():
            shutil.copy(file, product)
    smoke_test(executable)
    print(f"Built and tested {product}: {_megabytes(product):.0f} MB (goal {MOST_MEGABYTES} at most)")
    if onefile:
        return
    _announce(archive(product))
    if os.name == "nt" and (makensis := find_nsis()):
        _announce(installer(makensis, product, WORK / "fourfold.ico"))
    elif os.name == "nt":
        print("No installer was made, since NSIS is not installed.")


if __name__ == "__main__":
    main()
