"""The Data tab: every column of every row, with its outcome, to look through and to correct."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractItemView

from fourfold.analysis.outcomes import OUTCOME, Browsing, Outcomes, Positions, Showing, browse, wanted_to_show
from fourfold.analysis.results import Results
from fourfold.parallel import Progress
from fourfold.project.design import Design
from fourfold.reading.frame import Frame
from fourfold.report.blocks import Row, Table
from fourfold.report.writers.data_rows import DataRows
from fourfold.report.writers.plain import pasted_cell
from fourfold.sample.column import Column, load_columns, with_corrections
from fourfold.sentences import counted
from fourfold_app.design import table_files
from fourfold_app.importer.preview import uses_of
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job
from fourfold_app.widgets.card import Card
from fourfold_app.widgets.controls import choice, link, select
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.layouts import column
from fourfold_app.widgets.listing_view import MOST_COPIED, Grid
from fourfold_app.widgets.table_view import copy_table
from fourfold_app.window.exporting import export_listing
from fourfold_app.window.pages import data_edits
from fourfold_app.window.pages.data_model import DataModel
from fourfold_app.window.pages.page import Page

SEARCH_PAUSE_MS = 200
Triggers = QAbstractItemView.EditTrigger


class DataPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._frame: Frame | None = None
        self._design = Design()
        self._outcomes: Outcomes | None = None
        self._columns: dict[str, Column] = {}
        self._wanted: set[str] = set()
        self._how = Browsing()
        self._order: Positions | None = None
        self._ordered_by: object = None
        self._cell_to_edit: tuple[str, int] | None = None
        self._problem = ""
        self._ordering: Job | None = None
        self._loading: Job | None = None
        self.card, self.grid, self.model = (
            Card({"Copy": self.copy, "Export CSV…": self._export}),
            Grid(),
            DataModel(self),
        )
        self.showing = choice(
            "Rows to show", ((each.value, each.name) for each in Showing), lambda name: self.show_rows(Showing[name])
        )
        self.search = Entry("Search the rows", "Search")
        self.find_file = link("", partial(table_files.reload, document))
        self.add_column = link("Add a column", partial(data_edits.add_column, document))
        self._search_timer = QTimer(self, singleShot=True, interval=SEARCH_PAUSE_MS)
        self._load_timer = QTimer(self, singleShot=True, interval=0)
        self._arrange()
        self._connect()

    def _arrange(self) -> None:
        self.showing.setMinimumContentsLength(13)
        self.search.setFixedWidth(170)
        self.card.bar.setSpacing(6)
        self.card.bar.setStretch(0, 1)
        for at, widget in enumerate((self.find_file, self.add_column, self.showing, self.search), 1):
            self.card.bar.insertWidget(at, widget)
        grid = self.grid
        grid.setModel(self.model)
        grid.setAccessibleName("Rows")
        grid.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        grid.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        grid.setEditTriggers(Triggers.DoubleClicked | Triggers.EditKeyPressed | Triggers.AnyKeyPressed)
        grid.setTextElideMode(Qt.TextElideMode.ElideRight)
        grid.setCornerButtonEnabled(False)
        grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        # Qt would select the whole column too, and then ask about each of its rows.
        grid.horizontalHeader().sectionPressed.disconnect()
        self.card.body.addWidget(grid, 1)
        self.setLayout(column(self.card, margin=6))

    def _connect(self) -> None:
        grid, header = self.grid, self.grid.horizontalHeader()
        self.search.textEdited.connect(lambda _: self._search_timer.start())
        self._search_timer.timeout.connect(lambda: self._browse(search=self.search.text().strip()))
        self._load_timer.timeout.connect(self._load)
        self.model.column_wanted.connect(self._want)
        self.model.edited.connect(lambda name, at, text: data_edits.write_block(self.document, name, [at], [[text]]))
        header.sectionClicked.connect(self.sort_by)
        for widget in (header, grid):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(self._open_menu)
        grid.copied.connect(self.card.copy_action.trigger)
        grid.pasted.connect(lambda: self._write(data_edits.pasted_block(QGuiApplication.clipboard().text())))
        grid.cleared.connect(self._clear)

    @property
    def busy(self) -> bool:
        return self._search_timer.isActive() or self._load_timer.isActive()

    def release(self) -> None:
        for job in filter(None, (self._ordering, self._loading)):
            job.cancel()
        self._frame = self._outcomes = self._order = self._ordered_by = self._ordering = self._loading = None
        self._columns, self._wanted, self._problem = {}, set(), ""
        self.model.show(None)

    def start_afresh(self) -> None:
        self.release()
        self._how = Browsing()
        self.search.clear()

    def refresh(self, analysis: Results) -> None:
        frame, design = analysis.project.frame, analysis.project.design
        assert frame
        if frame is not self._frame or design.corrections != self._design.corrections:
            self._take_table(frame, design)
        self._frame, self._design, self._outcomes = frame, design, Outcomes.of(analysis)
        if self._how.column and self._how.column not in (
            *frame.names,
            *(self._outcomes.made if self._outcomes else ()),
        ):
            self._how = replace(self._how, column=None)
        origin = frame.origin
        self.find_file.setVisible(not frame.files and not origin.typed)
        self.find_file.setText(
            f"Find the data file for {counted(origin.unsaved, 'more column')}…"
            if origin.unsaved
            else "Find the data file…"
        )
        self.add_column.setVisible(origin.typed)
        self.grid.setShowGrid(origin.typed)
        self.grid.setTabKeyNavigation(origin.typed)
        self.grid.verticalHeader().setVisible(not origin.key)
        self._browse()

    def _take_table(self, frame: Frame, design: Design) -> None:
        """The columns that are at hand, as corrected. Of a new table nothing earlier can be shown."""
        if self._frame is None or (frame is not self._frame and not frame.origin.typed):
            self.release()
        loaded = ((name, frame.loaded(name)) for name in frame.names)
        self._columns = {name: with_corrections(frame, design, name, cells) for name, cells in loaded if cells}
        if not self._columns:
            self._want(frame.names[0])

    def _want(self, name: str) -> None:
        if not self._problem:
            self._wanted.add(name)
            self._load_timer.start()

    def _fail(self, error: Exception) -> None:
        self._problem, self._ordering, self._loading = getattr(error, "message", ""), None, None
        self._show()

    def _load(self) -> None:
        frame, design, names = self._frame, self._design, [name for name in self._wanted if name not in self._columns]
        if not frame or not names or self._loading:
            return

        def done(columns: dict[str, Column]) -> None:
            self._loading = None
            self._take_table(frame, self._design)
            self._show(fitted=list(columns))
            self._load()

        def work(progress: Progress) -> dict[str, Column]:
            return load_columns(frame, design, wanted_to_show(frame, names), progress)

        self._loading = self.document.jobs.start("", work, done, self._fail)

    def _browse(self, **changes: Any) -> None:
        self._how = how = replace(self._how, **changes)
        frame, design, outcomes = self._frame, self._design, self._outcomes
        if not frame:
            return
        basis = (
            frame,
            how,
            design.corrections,
            outcomes if how.follows_the_cutoff or how.column not in (None, *frame.names) else None,
        )
        if basis != self._ordered_by:
            if self._ordering:
                self._ordering.cancel()
            self._ordered_by, self._ordering = basis, None
            if how == Browsing() or frame.origin.typed:
                self._order = browse(frame, design, outcomes, how)
            else:
                work = partial(browse, frame, design, outcomes, how)
                self._ordering = self.document.jobs.start("", work, self._ordered, self._fail)
        self._show()

    def _ordered(self, order: Positions | None) -> None:
        self._order, self._ordering = order, None
        self._show()

    def _title(self, rows: DataRows) -> str:
        if self._problem or self._ordering:
            return self._problem or "Finding the rows…"
        count = (
            counted(len(rows), "row")
            if rows.order is None
            else f"{len(rows):,} of {counted(len(rows.frame.rows), 'row')}"
        )
        by_margin = self._how.column is None and self._how.showing not in (Showing.ALL, Showing.LEFT_OUT)
        return f"{count}, worst first" if by_margin else count

    def _show(self, fitted: Sequence[str] = ()) -> None:
        if not self._frame:
            return
        rows = DataRows(
            self._frame, self._outcomes, self._order, {name: own.cells for name, own in self._columns.items()}
        )
        earlier, header, how = self.model.rows, self.grid.horizontalHeader(), self._how
        self.model.corrected = {(name, at) for name, own in self._columns.items() for at in own.corrected}
        self.model.uses = uses_of(self._design)
        self.model.show(rows)
        afresh = earlier is None or earlier.headings != rows.headings or earlier.order is not rows.order
        self._fit(rows, rows.headings[1:] if afresh else fitted)
        self.card.set_title(self._title(rows))
        select(self.showing, how.showing.name)
        self.showing.setEnabled(bool(self._outcomes))
        header.setSortIndicatorShown(how.column is not None)
        if how.column is not None:
            order = Qt.SortOrder.DescendingOrder if how.descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(0 if how.column == OUTCOME else rows.headings.index(how.column, 1), order)
        for view in (self.grid, header, self.grid.verticalHeader()):
            view.viewport().update()
        self._edit_wanted_cell()

    def _fit(self, rows: DataRows, names: Sequence[str]) -> None:
        first = rows.positions(slice(0, 30))
        self.grid.fit_column(0, ["Outcome", *rows.outcome_texts(first)], shrink=False)
        self.grid.verticalHeader().setFixedWidth(
            self.grid.fontMetrics().horizontalAdvance(f"{len(rows.frame.rows)}00") + 8
        )
        for name in names[:60]:
            texts = cells.texts(first) if (cells := rows.column(name)) else []
            self.grid.fit_column(
                rows.headings.index(name, 1),
                [f"{name} · frequency" if name in self.model.uses else f"{name}    ", *texts],
            )

    def show_rows(self, showing: Showing) -> None:
        self._browse(showing=showing, column=None, descending=False)

    def sort_by(self, section: int) -> None:
        """Upward, then downward, then as before."""
        assert self.model.rows is not None
        name, how = self.model.rows.headings[section] if section else OUTCOME, self._how
        if name == how.column and how.descending:
            self._browse(column=None, descending=False)
        else:
            self._browse(column=name, descending=name == how.column)

    def edit_cell(self, name: str, position: int) -> None:
        self._cell_to_edit, self._how = (name, position), Browsing()
        self.search.clear()
        self._want(name)
        self._browse()

    def _edit_wanted_cell(self) -> None:
        if self._frame and self._cell_to_edit and self._cell_to_edit[0] in self._columns:
            (name, position), self._cell_to_edit = self._cell_to_edit, None
            index = self.model.index(position, self._frame.names.index(name) + 1)
            self.grid.setFocus()
            self.grid.setCurrentIndex(index)
            self.grid.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)
            self.grid.edit(index)

    def _open_menu(self, place: QPoint) -> None:
        if self._frame and 0 < (section := self.grid.columnAt(place.x())) <= len(self._frame.names):
            menu = data_edits.column_menu(self.document, self.card.title, self._frame.names[section - 1])
            menu.addAction("Sort by it", partial(self.sort_by, section))
            menu.popup(self.grid.viewport().mapToGlobal(place))

    def _selected(self) -> tuple[range, range]:
        """Its rows and its columns."""
        ranges = self.grid.selectionModel().selection()
        if ranges.isEmpty():
            return range(0), range(0)
        return range(ranges.first().top(), ranges.first().bottom() + 1), range(
            ranges.first().left(), ranges.first().right() + 1
        )

    def _write(self, block: list[list[str]]) -> None:
        rows, columns = self._selected()
        if not self._frame or not block or not rows or not 0 < columns[0] <= len(self._frame.names):
            return
        lines = range(
            rows[0], rows[0] + len(block) if self._order is None else min(rows[0] + len(block), len(self._order))
        )
        data_edits.write_block(
            self.document, self._frame.names[columns[0] - 1], list(map(self.model.position, lines)), block
        )

    def _clear(self) -> None:
        rows, columns = self._selected()
        self._write([[""] * len(columns)] * min(len(rows), MOST_COPIED))

    def copy(self) -> None:
        """The selection, or if that is one cell or none the rows from the top of the screen on."""
        if (shown := self.model.rows) is None:
            return
        rows, columns = self._selected()
        if len(rows) * len(columns) == 1 and self.grid.hasFocus():
            QGuiApplication.clipboard().setText(pasted_cell(self.model.text(rows[0], columns[0])))
            return
        if len(rows) * len(columns) <= 1:
            rows, columns = (
                range(self.grid.rowAt(0) if len(shown) > MOST_COPIED else 0, len(shown)),
                range(len(shown.headings)),
            )

        def done(texts: list[tuple[str, ...]]) -> None:
            part = slice(columns.start, columns.stop)
            copy_table(
                Table("", tuple(shown.headings[part]), "l" * len(columns), tuple(Row(row[part]) for row in texts))
            )
            self.document.said.emit(f"Copied {len(texts):,} of {counted(len(shown), 'row')}.")

        design, lines = self._design, slice(rows.start, min(rows.stop, rows.start + MOST_COPIED))
        self.document.jobs.start(
            "Copying", lambda progress: shown.with_every_column(design, progress).texts(lines), done, self._fail
        )

    def _export(self) -> None:
        if self.model.rows is not None and not self._ordering:
            export_listing(self, self.document, partial(self.model.rows.with_every_column, self._design), "rows")
