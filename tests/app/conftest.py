import pytest
from PySide6.QtWidgets import QMessageBox

from driver import Driver


@pytest.fixture
def answers(monkeypatch):
    """The buttons to press, in order, when the program asks a question. An unexpected question fails the test."""
    waiting = []

    def answer(box):
        text = waiting.pop(0)
        next(button for button in box.buttons() if text in (button.text(), box.standardButton(button).name)).click()
        return box.result()

    monkeypatch.setattr(QMessageBox, "exec", answer)
    return waiting


@pytest.fixture
def app(qtbot, answers, tmp_path, monkeypatch):
    """The window. Each Save dialog answers `out` in the test's folder, with the suffix that it asks for."""
    monkeypatch.setattr(
        "fourfold_app.window.exporting.ask_target", lambda parent, name, suffix: tmp_path / f"out.{suffix}"
    )
    driver = Driver()
    yield driver
    driver.close()


@pytest.fixture
def study(tmp_path):
    """Of its 16 complete pairs, 12 are in order and one is tied: AUC 0.781."""
    (path := tmp_path / "study.csv").write_text(
        "id,truth,score\na,1,9\nb,1,7\nc,1,6\nd,1,3\ne,0,7\nf,0,4\ng,0,2\nh,0,1\ni,0,\n"
    )
    return path
