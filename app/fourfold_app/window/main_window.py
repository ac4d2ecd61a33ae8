"""The main window: its layout and its menus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QSplitter, QToolButton, QWidget

from fourfold import InputError
from fourfold.samples import SAMPLES
from fourfold_app.design import table_files
from fourfold_app.outputs import FORMATS, Format
from fourfold_app.state.document import Document
from fourfold_app.state.memory import give_back
from fourfold_app.state.preferences import Preferences
from fourfold_app.widgets.controls import complain, configured, looking
from fourfold_app.widgets.icons import icon
from fourfold_app.widgets.layouts import order_tabs, scrolled
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import THEMES, apply_palette, apply_theme
from fourfold_app.window import exporting
from fourfold_app.window.dialogs.about import ICON, AboutDialog
from fourfold_app.window.dialogs.export import ExportDialog
from fourfold_app.window.dialogs.manual import ManualDialog
from fourfold_app.window.dialogs.planner import PlannerDialog
from fourfold_app.window.file_actions import FileCommands
from fourfold_app.window.inputs.side import Inputs
from fourfold_app.window.pages.tabs import ResultsPane
from fourfold_app.window.status import Status

Keys = QKeySequence.StandardKey
TIDY_MS = 3000
EXPORT_KEYS = {"pdf": "Ctrl+P", "csv": "Ctrl+E"}


class Window(QMainWindow):
    def __init__(self) -> None:
        self.preferences = Preferences()
        apply_palette(self.preferences.text("theme", "System"))
        super().__init__()
        self.setWindowIcon(QIcon(str(ICON)))
        self.setAcceptDrops(True)
        self.document = Document(self)
        self.files = FileCommands(self.document, self.preferences)
        self.inputs, self.results = Inputs(self.document, self.files), ResultsPane(self.document, self.files)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=2)
        side = scrolled(self.inputs)
        splitter.addWidget(side)
        splitter.addWidget(self.results)
        side.setMinimumWidth(self.fontMetrics().averageCharWidth() * 24 + 180)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([side.minimumWidth(), 950])
        self.setCentralWidget(splitter)
        self.setStatusBar(Status(self.document, self.results.notices))
        self.commands: dict[str, QAction] = {}
        self._build_menus()
        self._build_toolbar()
        apply_theme(self.preferences.text("theme", "System"))
        self._tidying = QTimer(self, interval=TIDY_MS)
        self._tidying.timeout.connect(self._tidy)
        self._tidying.start()
        self._leaving = False
        self._closing_after_writes = False
        self.document.jobs.changed.connect(self._close_if_written)
        self.document.jobs.write_failed.connect(self._stay)
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 720)))
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.document.changed.connect(self._refresh)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._refresh()
        order_tabs(self)
        self.document.loaded.connect(self.inputs.start_typing)
        self.inputs.start_typing()

    def _add(self, menu: QMenu, text: str, command: Callable[[], object], keys: Keys | str = "") -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, Keys) else [QKeySequence(keys)])
        action.triggered.connect(lambda: command())
        self.commands[text.replace("&", "").rstrip("…")] = action
        return action

    def _build_menus(self) -> None:
        add, files, document = self._add, self.files, self.document
        file, edit, view, tools, help_menu = map(self.menuBar().addMenu, ("&File", "&Edit", "&View", "&Tools", "&Help"))
        add(file, "&New", files.new, Keys.New)
        add(file, "&Open…", files.choose_file, Keys.Open)
        self.recent = file.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        samples = file.addMenu("Open sa&mple")
        for name in SAMPLES:
            add(samples, name, partial(files.open_sample, name))
        add(file, "Paste a &table as data…", files.paste_table, "Ctrl+Shift+V")
        add(file, "T&ype a table", files.new_sheet)
        add(file, "&Join a file…", partial(table_files.join, document))
        add(file, "Re&load", partial(table_files.reload, document), "F5")
        file.addSeparator()
        add(file, "&Save", files.save, Keys.Save)
        add(file, "Save &as…", partial(files.save, rename=True), "Ctrl+Shift+S")
        self._exports = file.addMenu("&Export")
        for key, form in FORMATS.items():
            action = add(self._exports, f"Export {form.name}…", partial(self._export, form), EXPORT_KEYS.get(key, ""))
            action.setText(f"&{form.name}…")
        file.addSeparator()
        add(file, "&Quit", self.close, "Ctrl+Q")
        add(edit, "&Undo", document.undo, Keys.Undo)
        add(edit, "&Redo", document.redo, Keys.Redo)
        add(view, "&Next tab", partial(self.results.turn, 1), "Ctrl+PgDown")
        add(view, "&Previous tab", partial(self.results.turn, -1), "Ctrl+PgUp")
        settings = add(view, "&Settings", lambda: self.inputs.show_settings(not self.inputs.shows_settings), "Ctrl+,")
        settings.setCheckable(True)
        self.inputs.settings_shown.connect(settings.setChecked)
        themes, group = view.addMenu("&Theme"), QActionGroup(self)
        for theme in THEMES:
            group.addAction(action := add(themes, f"&{theme}", partial(self._set_theme, theme)))
            action.setCheckable(True)
            action.setChecked(theme == self.preferences.text("theme", "System"))
        add(tools, "&Plan a study…", lambda: PlannerDialog(self, document.shown).show())
        add(help_menu, "&Manual", lambda: ManualDialog(self).show(), Keys.HelpContents)
        add(help_menu, "&About Fourfold", lambda: AboutDialog(self).open())

    def _build_toolbar(self) -> None:
        bar = self.addToolBar("Commands")
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.toggleViewAction().setVisible(False)
        pictures = {
            "Open": "folder-open",
            "Save": "floppy-disk",
            "Undo": "arrow-counter-clockwise",
            "Redo": "arrow-clockwise",
        }
        for name, picture in pictures.items():
            self.commands[name].setIcon(icon(picture))
            self.commands[name].setIconVisibleInMenu(False)
            bar.addAction(self.commands[name])
            if name in ("Undo", "Redo"):
                configured(
                    bar.widgetForAction(self.commands[name]), toolButtonStyle=Qt.ToolButtonStyle.ToolButtonIconOnly
                )
        bar.addWidget(QWidget(sizePolicy=QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)))
        self.commands["Settings"].setIcon(icon("gear"))
        self.commands["Settings"].setIconVisibleInMenu(False)
        bar.addAction(self.commands["Settings"])
        export = looking(configured(QToolButton(), text="Export", icon=icon("export", "white")), "primary")
        export.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        export.addActions(self._exports.actions())
        bar.addWidget(export)

    def _list_recent(self) -> None:
        self.recent.clear()
        for entry in self.preferences.recent():
            action = self.recent.addAction(entry.path.replace("&", "&&"))
            action.triggered.connect(lambda _=False, entry=entry: self.files.open_path(Path(entry.path), entry))
        if self.recent.isEmpty():
            self.recent.addAction("No recent files").setEnabled(False)

    def _export(self, form: Format) -> None:
        try:
            exporting.require_results(self.document)
        except InputError as error:
            return complain(self, error)
        if form.listed:
            return exporting.export_figures(self, self.document, form)
        return ExportDialog(self.document, form).open()

    def _set_theme(self, theme: str) -> None:
        self.preferences.setValue("theme", theme)
        self._follow_system()

    def _follow_system(self) -> None:
        apply_theme(self.preferences.text("theme", "System"))
        self.inputs.refresh()
        self.results.redraw()

    def _refresh(self) -> None:
        document = self.document
        name = exporting.suggested_name(document)
        self.setWindowTitle("Fourfold[*]" if name == "Fourfold" else f"{name.replace('[*]', '[*][*]')}[*] – Fourfold")
        self.setWindowModified(document.modified)
        self.commands["Undo"].setEnabled(document.history.can_move(-1))
        self.commands["Redo"].setEnabled(document.history.can_move(1))
        frame = document.project.frame
        self.commands["Reload"].setEnabled(bool(frame and not frame.origin.typed))
        self.commands["Join a file"].setEnabled(bool(frame and frame.files))
        self.inputs.refresh()
        self.results.refresh()

    @shielded
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    @shielded
    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # The program that the file came from waits until this returns.
        QTimer.singleShot(0, self, lambda: self.open_paths(paths))

    def open_paths(self, paths: list[Path]) -> None:
        """A window holds one analysis, so it opens the first."""
        self.files.open_path(paths[0])
        if len(paths) > 1:
            self.document.said.emit(f"Only {paths[0].name} is opened. To add another file, choose File › Join a file.")

    def _tidy(self) -> None:
        if not self.document.jobs.running and not self.document.dragging:
            give_back()

    def _leave(self) -> None:
        self._leaving = True
        QTimer.singleShot(0, self, self.close)

    def _stay(self) -> None:
        self._closing_after_writes = False

    def _close_if_written(self) -> None:
        if self._closing_after_writes and not self.document.jobs.writing:
            self._closing_after_writes = False
            QTimer.singleShot(0, self, self.close)

    @shielded
    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.jobs.writing:
            self._closing_after_writes = True
            self.document.said.emit("Fourfold will close when the file has been written.")
            event.ignore()
            return
        if not self._leaving:
            self.files.when_safe(self._leave)
        event.setAccepted(self._leaving)
        if self._leaving:
            self.preferences.setValue("geometry", self.saveGeometry())
            self.preferences.sync()
            self.document.close()
            self.files.recovery.clear()
