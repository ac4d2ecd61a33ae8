"""The licence notices of all that the bundle holds.

    uv run python packaging/notices.py QTBASE QTSVG QTIMAGEFORMATS

renews licences/Qt-third-party.txt from those unpacked Qt sources, since PySide's wheels do not carry it.
"""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

HERE = Path(__file__).parent
TEXTS = HERE / "licences"
QT_NOTICE = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3. They are separate shared
libraries in this program's folder, and may be replaced. Their source is at https://code.qt.io."""
# What Qt's sources attribute to modules and systems that the bundle lacks.
NOT_BUNDLED = re.compile(r"qtnetwork|qtsql|qttestinternals|android|wasm")
# Those of Python's Windows installer, and of its Unix builds and conda's.
PYTHON_LICENCES = (
    Path(sys.base_prefix, "LICENSE.txt"),
    Path(sysconfig.get_path("stdlib"), "LICENSE.txt"),
    Path(sys.base_prefix, "LICENSE_PYTHON.txt"),
)


def _section(title: str, texts: list[str]) -> str:
    return f"{'=' * 79}\n{title}\n{'=' * 79}\n\n" + "".join(f"{text.strip()}\n\n" for text in texts)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _with_dependencies(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    package = distribution(name)
    if found.setdefault(package.name, package) is package:
        for requirement in map(Requirement, package.requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
                _with_dependencies(requirement.name, found)
    return found


def _own_notices(package: Distribution) -> list[str]:
    files = [file for file in package.files or () if re.match(r"(?i)licen[cs]e|copying|notice", file.name)]
    texts = [_text(Path(file.locate())) for file in files if file.suffix not in (".py", ".pyc")]
    return texts or package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []


def _crate_notices(package: Distribution) -> list[str]:
    """The Rust crates that a wheel's bill of materials lists, then the text of each licence that they name."""
    bills = [file for file in package.files or () if file.name.endswith(".cyclonedx.json")]
    crates = [crate for bill in bills for crate in json.loads(bill.read_binary())["components"]]
    lines, named = [], set()
    for crate in crates:
        terms = " AND ".join(each["expression"] for each in crate["licenses"])
        # An exception only widens what its licence allows.
        named |= set(re.findall(r"[\w.-]+", re.sub(r"WITH \S+", "", terms))) - {"AND", "OR"}
        holders = crate.get("author") or f"the authors of {crate['name']}"
        lines.append(f"{crate['name']} {crate['version']}, copyright {holders}, under {terms}")
    return (
        ["\n".join(lines), *(f"{name}:\n\n{_text(TEXTS / f'{name}.txt')}" for name in sorted(named))] if lines else []
    )


def write_licences(path: Path) -> None:
    qt = [QT_NOTICE, *(_text(TEXTS / f"{name}.txt") for name in ("LGPL-3", "GPL-3", "Qt-third-party"))]
    sections = {
        "Qt": qt,
        "Python": [_text(file) for file in PYTHON_LICENCES if file.exists()],
        "Sample data": [_text(HERE.parent / "core/fourfold/samples/CREDITS.md")],
    }
    for name, package in _with_dependencies("fourfold", {}).items():
        sections[f"{name} {package.version}"] = _own_notices(package) + _crate_notices(package)
    if lacking := [title for title, texts in sections.items() if not texts]:
        raise SystemExit(f"No licence was found for: {', '.join(lacking)}.")
    path.write_text("".join(_section(*entry) for entry in sections.items()), encoding="utf-8")


def add_system_licences(path: Path, libraries: list[str]) -> None:
    """Appends the notices of the Debian packages that hold libraries of these names."""
    if not shutil.which("dpkg-query"):
        return
    names = [f"*/{library}" for library in libraries]
    owners = subprocess.run(["dpkg-query", "-S", *names], capture_output=True, text=True).stdout
    with path.open("a", encoding="utf-8") as stream:
        for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                stream.write(_section(package, [_text(notice)]))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _qt_attributions(source: Path) -> Iterator[tuple[str, str]]:
    """Each piece of third-party code: its name and holders, and its licence's text."""
    for file in sorted(source.glob("src/**/qt_attribution.json")):
        for entry in _as_list(json.loads(_text(file), strict=False)):
            if NOT_BUNDLED.search(f"{entry['QDocModule']} {entry['Id']}"):
                continue
            own = [file.parent / name for name in _as_list(entry.get("LicenseFiles") or entry.get("LicenseFile"))]
            standard = [source / "LICENSES" / f"{name}.txt" for name in re.split(" AND | OR ", entry["LicenseId"])]
            holders = [_text(file.parent / name) for name in _as_list(entry.get("CopyrightFile"))]
            heading = [f"{entry['Name']} ({entry['LicenseId']})", *_as_list(entry.get("Copyright")), *holders]
            yield "\n".join(heading), "\n\n".join(map(_text, own or standard))


def renew_qt_notices(sources: list[Path]) -> None:
    by_text: dict[str, list[str]] = {}
    for heading, text in (each for source in sources for each in _qt_attributions(source)):
        by_text.setdefault(text.strip(), []).append(heading.strip())
    opening = f"Third-party code inside Qt, as listed by {', '.join(source.name for source in sources)}."
    entries = ("\n\n".join([*headings, text]) for text, headings in by_text.items())
    (TEXTS / "Qt-third-party.txt").write_text(f"\n\n{'-' * 79}\n".join([opening, *entries]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    renew_qt_notices([Path(name) for name in sys.argv[1:]])
