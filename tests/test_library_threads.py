import cv2
import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from gazecast import Model
from gazecast.jobs.workers import in_parallel
from gazecast.library_threads import ONE_BLAS_THREAD

from scenes import photo


def threads(_item=None):
    blas = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
    return cv2.getNumThreads(), max(blas)


def test_overlapping_batches_put_the_libraries_threads_back(request):
    request.addfinalizer(lambda before=cv2.getNumThreads(): cv2.setNumThreads(before))  # noqa: B008
    cv2.setNumThreads(3)
    with threadpool_limits(2):
        before = threads()
        first, second = (in_parallel(threads, range(2), workers=1) for _ in range(2))
        during = [next(first), next(second), *first, *second]
        assert during == [(1, 1)] * 4 and threads() == before != (1, 1)


class Counting(Model):
    """Its map is the number of threads that BLAS has while it computes."""

    def raw_map(self, image):
        return np.full((4, 4), threads()[1])


def test_a_model_computes_on_one_blas_thread_and_its_caller_does_not():
    with threadpool_limits(2):
        assert Counting().predict(photo()).raw.max() == 1
        seen = [(p.raw.max(), threads()[1]) for p in Counting().stream([photo()] * 2)]
        assert seen == [(1, 2)] * 2


def test_a_batch_that_outlasts_a_prediction_keeps_its_limit_and_then_lifts_it():
    with threadpool_limits(2):
        batch = in_parallel(threads, range(2), workers=1)
        with ONE_BLAS_THREAD:
            next(batch)
        assert list(batch) == [(1, 1)] and threads()[1] == 2
