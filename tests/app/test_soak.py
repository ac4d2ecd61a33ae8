"""A short run of the soak."""

import threading

import pytest

from soak import Soak


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_leaves_no_error_stale_number_or_stray_work(qtbot, tmp_path, monkeypatch, seed):
    threads = threading.active_count()
    soak = Soak(seed, tmp_path, monkeypatch.setattr)
    for _ in range(11):
        for _ in range(18):
            soak.act()
        soak.check_at_rest()
    soak.close_during_work()
    assert soak.checked > 10 and threading.active_count() == threads and not list(tmp_path.rglob("*.part"))


def test_a_mistyped_setting_does_not_dim_the_next_project(app):
    app.command("Settings")
    app.type(app.inputs.settings.controls["level"].entry, "x")
    app.sample()
    assert app.inputs.settings.controls["level"].entry.text() == "95%" and not app.results.veil.isVisible()
