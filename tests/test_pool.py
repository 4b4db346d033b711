"""The worker processes and their queue."""

import os
import time
from concurrent.futures import CancelledError

import pytest
from work_for_tests import fill_memory, keep_memory, spin, wait_for_file

from mrviz.model import limits
from mrviz.model.limits import MB, Refusal, TransientError
from mrviz.runners import worker
from mrviz.runners.pool import Pool, QueuedWork
from mrviz.runners.worker import Work


@pytest.fixture
def pool():
    made = Pool(2)
    yield made
    made.close()


def submit(pool, function, *arguments, is_long=False, **more):
    return pool.submit(QueuedWork(Work(function, arguments), is_long, **more))


def result(queued):
    return queued.result.result(timeout=120)


def test_work_is_done_in_another_process_that_is_kept(pool):
    first, second = (result(submit(pool, os.getpid)) for _ in "ab")
    assert first == second != os.getpid()
    with pytest.raises(ZeroDivisionError):
        result(submit(pool, divmod, 1, 0))


def test_long_work_leaves_a_worker_free_and_is_taken_in_the_order_of_waiting(pool, tmp_path):
    holding = submit(pool, wait_for_file, tmp_path / "go", is_long=True, since=0)
    late, early = (submit(pool, time.monotonic, is_long=True, since=since) for since in (2, 1))
    assert [pool.number_in_queue(queued) for queued in (holding, early, late)] == [None, 1, 2]
    assert result(submit(pool, abs, -1)) == 1
    assert not early.result.done()
    (tmp_path / "go").touch()
    assert result(early) < result(late)


def test_no_more_work_runs_at_once_than_there_are_workers(pool, tmp_path):
    queue = [submit(pool, wait_for_file, tmp_path / "go") for _ in range(4)]
    assert list(map(pool.number_in_queue, queue)) == [None, None, 1, 2]
    (tmp_path / "go").touch()
    assert len(set(map(result, queue))) == 2


def test_cancelled_work_stops_and_its_worker_goes_on(pool, tmp_path):
    process = result(submit(pool, os.getpid))
    running, waiting = (submit(pool, spin, tmp_path / name, is_long=True) for name in "ab")
    wait_for_file(tmp_path / "a")
    for queued in (waiting, running):
        pool.cancel(queued)
        with pytest.raises(CancelledError):
            result(queued)
    assert result(submit(pool, os.getpid)) == process and not (tmp_path / "b").exists()


def test_a_worker_that_sleeps_or_dies_is_replaced(pool, monkeypatch):
    for function, argument in ((time.sleep, 3600), (os._exit, 1)):
        before = result(submit(pool, os.getpid))
        with monkeypatch.context() as patch, pytest.raises(TransientError):
            patch.setattr(worker, "MAX_IDLE_POLLS", 5)
            result(submit(pool, function, argument))
        assert result(submit(pool, os.getpid)) != before


def test_memory_that_earlier_work_left_behind_does_not_count(pool, monkeypatch):
    monkeypatch.setattr(limits, "WORKER_BYTES", 900 * MB)
    first = result(submit(pool, keep_memory, 250 * MB))
    assert result(submit(pool, keep_memory, 680 * MB)) != first


def test_work_past_a_limit_is_refused_by_name(pool, monkeypatch, tmp_path):
    with pytest.raises(Refusal, match=r"more than 0\.2 seconds of work"):
        result(pool.submit(QueuedWork(Work(spin, (tmp_path / "a",), seconds=0.2), True)))
    monkeypatch.setattr(limits, "WORKER_BYTES", 400 * MB)
    with pytest.raises(Refusal, match="more than 400 MB of memory"):
        result(submit(pool, fill_memory, 500 * MB))
