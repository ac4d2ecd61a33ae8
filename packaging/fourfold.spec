# The one PyInstaller spec, for Linux, Windows and macOS. Run it through build.py, which makes the icons and the
# licence file in the folder that it passes here.
import re
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import copy_metadata

from extras import stripped, version_resource
from notices import add_system_licences

from fourfold import __version__
from fourfold_app.widgets.icons import font_files
from fourfold_app.window.dialogs.about import LIBRARIES

work, onefile = Path(sys.argv[1]), "--onefile" in sys.argv
root = work.parent
icon = {"win32": str(work / "fourfold.ico"), "darwin": str(work / "fourfold.icns")}.get(sys.platform)

UNUSED_MODULES = [
    *(f"scipy.{name}" for name in "stats optimize integrate interpolate spatial signal ndimage io fft fftpack sparse".split()),
    *(f"pyarrow.{name}" for name in "flight _flight substrait _substrait dataset _dataset acero _acero orc _orc tests".split()),
    *(f"pyarrow._{name}" for name in "s3fs gcsfs azurefs hdfs dataset_orc dataset_parquet pyarrow_cpp_tests".split()),
    *(f"PySide6.Qt{name}" for name in "Network Qml Quick Sql DBus Designer Help Xml PrintSupport".split()),
    *"tkinter sqlite3 readline curses setuptools pytest _pytest mypy openpyxl odf pygments rich".split(),
    *"pandas polars sklearn psutil matplotlib IPython yaml pyqtgraph.examples pyqtgraph.opengl".split(),
    *(f"lxml.{name}" for name in "objectify html isoschematron builder sax".split()),
    *"pyarrow._dataset_parquet_encryption pyarrow._parquet_encryption pyarrow._feather markdown_it".split(),
]
# Headers, Arrow's remote file systems, and the parts of Qt for networks, QML and displays without a desktop.
UNUSED_FILES = re.compile(
    r"pyarrow/(include|includes|src|tests)/|pyarrow/.*\.(pxd|pxi|pyx|h)$|arrow_(python_)?(flight|s3|gcs|azure)"
    r"|libarrow_python(_parquet_encryption)?\.so(\.\d+\.0\.0)?$"
    r"|PySide6/(Qt/)?translations/|Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglFS|EglFs)|opengl32sw"
    r"|plugins/(tls|networkinformation|egldeviceintegrations|generic)/|q(vnc|eglfs|linuxfb|minimal|vkkhr|gtk3|pdf|virtualk)"
    r"|imageformats/(lib)?q(gif|jpeg|tga|wbmp|webp)|wayland-graphics-integration-client/lib(dmabuf|drm|shm|vulkan)"
    r"|\.dist-info/(?!METADATA)|lxml/(includes|isoschematron)/|docx/templates/default-docx-template/"
)
PROJECT_TYPE = "app.fourfold.project"
MACOS_FACTS = {
    "LSMinimumSystemVersion": "14.0",
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": PROJECT_TYPE,
            "UTTypeDescription": "Fourfold project",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["fourfold"]},
        }
    ],
    "CFBundleDocumentTypes": [
        {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [PROJECT_TYPE]},
        {
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "CFBundleTypeExtensions": "csv tsv txt gz xlsx xls ods parquet jsonl sav dta sas7bdat xpt".split(),
        },
    ],
}

analysis = Analysis(
    [str(root / "packaging" / "entry.py")],
    pathex=[str(root / "core"), str(root / "app")],
    datas=[
        (str(root / "core/fourfold/samples/*.csv"), "fourfold/samples"),
        (str(root / "app/fourfold_app/icon.svg"), "fourfold_app"),
        (str(root / "app/fourfold_app/widgets/pictures"), "fourfold_app/widgets/pictures"),
        *((str(file), "fourfold_app/widgets/phosphor") for file in font_files()),
        (str(root / "docs"), "fourfold_app/manual"),
        (str(work / "LICENCES.txt"), "."),
        *(entry for name in LIBRARIES for entry in copy_metadata(name)),
    ],
    excludes=UNUSED_MODULES,
    # python-docx reaches its templates by a path through this folder, which must therefore exist.
    module_collection_mode={"docx.parts": "pyz+py"},
)
binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(entry[0].replace("\\", "/"))]
    for entries in (analysis.binaries, analysis.datas)
)
if sys.platform == "linux":
    # System libraries lie at the top of the bundle. Those that only the dropped files needed go too.
    system = {name for name, _, kind in binaries if "/" not in name and kind == "BINARY" and "python" not in name}
    users = [source for name, source, kind in binaries if name not in system and kind != "SYMLINK"]
    needed = {Path(library).name for source in users for library, _ in get_imports(source)}
    binaries = [entry for entry in binaries if entry[0] not in system - needed]
    # A Python may bring its own copy of one, such as expat, and fail with the system's older one.
    modules = [source for name, source, _ in binaries if "/lib-dynload/" in name]
    pythons_own = {Path(library).name: path for source in modules for library, path in get_imports(source) if path}
    binaries = [(name, pythons_own.get(name, source), kind) for name, source, kind in binaries]
    add_system_licences(work / "LICENCES.txt", [name for name, _, _ in binaries if name in system])
    binaries = [stripped(*entry, work) for entry in binaries]
archive = PYZ(analysis.pure)

# A Windows program either has a console or cannot print, so there are two over the same libraries.
programs = {"fourfold": sys.platform == "linux"} | ({"fourfold-cli": True} if sys.platform == "win32" else {})
contents = (binaries, datas) if onefile else ()
executables = [
    EXE(archive, analysis.scripts, *contents, name=name, console=console or (onefile and sys.platform == "darwin"),
        version=version_resource(name) if sys.platform == "win32" else None,
        icon=icon, exclude_binaries=not onefile, upx=False)
    for name, console in programs.items()
]  # fmt: skip
if not onefile:
    folder = COLLECT(*executables, binaries, datas, name="fourfold", upx=False)
    if sys.platform == "darwin":
        BUNDLE(folder, name="Fourfold.app", icon=icon, version=__version__, bundle_identifier="app.fourfold.Fourfold",
               info_plist=MACOS_FACTS)  # fmt: skip
