"""A short run of the soak."""

import threading

import pytest

from soak import Soak


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_leaves_no_error_stale_number_or_stray_work(qtbot, tmp_path, monkeypatch, seed):
    threads = threading.active_count()
    soak = Soak(seed, tmp_path, monkeypatch.setattr)
    for _ in range(200):
        soak.act()
    soak.close_during_work()
    assert soak.checked > 10 and threading.active_count() == threads and not list(tmp_path.rglob("*.part"))
