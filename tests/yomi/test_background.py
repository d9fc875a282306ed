from concurrent.futures import CancelledError

import pytest

from yomi.core import background
from yomi.core.background import Task
from yomi.core.progress import silent


@pytest.fixture
def threadless(monkeypatch):
    monkeypatch.setattr(background, "THREADS", False)
    monkeypatch.setattr(background, "_waiting", [])


class Work:
    def __init__(self):
        self.begun = 0

    def __call__(self, progress):
        self.begun += 1
        progress(0.5)
        return "ahead" if background.current() else "waited for"


def test_a_thread_does_the_work_and_passes_on_its_error():
    assert Task(Work(), "work").result(silent) == "ahead"
    assert background.current() is None
    with pytest.raises(ZeroDivisionError):
        Task(lambda _: 1 / 0, "work").result(silent)


def test_without_threads_work_gives_way_and_is_begun_again(threadless):
    task = Task(work := Work(), "work")
    assert work.begun == 0
    background.work_until(lambda: work.begun == 1)
    assert background.current() is None
    background.work_until(lambda: False)
    assert (task.result(silent), work.begun) == ("ahead", 2)


def test_without_threads_a_result_is_worked_out_when_asked_for_and_outlasts_a_cancelled_wait(threadless):
    def cancel(_):
        raise TimeoutError

    task, reported = Task(Work(), "work"), []
    with pytest.raises(TimeoutError):
        task.result(cancel)
    assert (task.result(reported.append), reported) == ("waited for", [0.5])


def test_without_threads_a_cancelled_task_is_never_begun(threadless):
    task = Task(work := Work(), "work")
    task.cancel()
    background.work_until(lambda: False)
    assert work.begun == 0
    with pytest.raises(CancelledError):
        task.result(silent)
