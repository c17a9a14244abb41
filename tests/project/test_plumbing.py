import threading

import pytest

import tgpa_backends as tg
from tgpa_backends.runtime.atomic import replacing
from tgpa_backends.runtime.threads import run_tasks, thread_count


def test_every_public_name_imports():
    assert all(getattr(tg, name).__name__ == name for name in tg.__all__)


def test_tasks_come_back_in_order_and_do_not_nest_pools():
    with tg.use_threads(3):
        found = list(run_tasks(lambda i: (i, thread_count(), threading.get_ident()), range(50)))
    assert [row[:2] for row in found] == [(i, 1) for i in range(50)]
    assert threading.get_ident() not in {row[2] for row in found}


def test_a_bad_thread_count_is_named(monkeypatch):
    monkeypatch.setenv("TGPA_THREADS", "many")
    with pytest.raises(tg.InputError, match="TGPA_THREADS"):
        thread_count()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def fail_midway():
        with replacing(tmp_path / "file") as temporary:
            temporary.write_text("half")
            raise KeyboardInterrupt

    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_progress_shows_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with tg.show_progress():
        tg.generate(tg.TGPA(1), 100)
    assert "Growing" in capsys.readouterr().err
