"""The tabs of the results. Pages on one subject share a tab, and a second row then chooses among them."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QTabBar, QWidget

from fourfold_app.widgets.controls import Tabs, configured, looking
from fourfold_app.widgets.layouts import STRETCH, column, holding, row


def _show(bar: QTabBar, titles: list[str], current: int) -> None:
    bar.blockSignals(True)
    if [bar.tabText(at) for at in range(bar.count())] != titles:
        while bar.count():
            bar.removeTab(0)
        for title in titles:
            bar.addTab(title)
    bar.setCurrentIndex(current)
    bar.blockSignals(False)


class TabBars(QWidget):
    """`titles` gives each page's own title and that of the tab that it shares, in order."""

    def __init__(self, titles: Mapping[str, tuple[str, str]], chosen: Callable[[str], object]) -> None:
        super().__init__()
        self._titles, self._chosen = titles, chosen
        self._tabs: list[list[str]] = []
        self._last: dict[str, str] = {}
        """By tab, the page that was last seen there."""
        self.first = looking(configured(Tabs(expanding=False, drawBase=False), accessibleName="Results"), "pages")
        self.second = looking(
            configured(Tabs(expanding=False, drawBase=False), accessibleName="Pages of this tab"), "segments"
        )
        self.first.currentChanged.connect(self._turn_tab)
        self.second.currentChanged.connect(lambda at: chosen(self._tabs[self.first.currentIndex()][at]))
        self._under = holding(row(self.second, STRETCH))
        self._under.setContentsMargins(6, 6, 6, 0)
        self.setLayout(column(self.first, self._under, spacing=0))

    def _turn_tab(self, at: int) -> None:
        keys = self._tabs[at]
        last = self._last.get(self._titles[keys[0]][1])
        self._chosen(last if last in keys else keys[0])

    def show_pages(self, keys: list[str], current: str) -> None:
        shared: dict[str, list[str]] = {}
        for key in keys:
            shared.setdefault(self._titles[key][1], []).append(key)
        self._tabs, tab = list(shared.values()), self._titles[current][1]
        self._last[tab] = current
        titles = [name if len(own) > 1 else self._titles[own[0]][0] for name, own in shared.items()]
        _show(self.first, titles, list(shared).index(tab))
        _show(self.second, [self._titles[key][0] for key in shared[tab]], shared[tab].index(current))
        self._under.setVisible(len(shared[tab]) > 1)
