import cv2
from threadpoolctl import threadpool_info, threadpool_limits

from gazecast.jobs.workers import in_parallel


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
