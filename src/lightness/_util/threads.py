"""Spread numpy work over the cores. Results come in order and do not depend on their number."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_CORES = 8
_share = threading.local()


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (it brings a BLAS of its own, which must be loaded to be found)

    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """Our matrices are small or banded, and BLAS's own threads only slow them down."""
    return _blas().limit(limits=1)


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> list[Result]:
    """Items are taken as threads come free, so an iterator need not hold them all at once."""
    available = cores()
    workers = min(workers or available, available)
    with one_blas_thread():
        if workers == 1:
            return [function(item) for item in items]
        with ThreadPoolExecutor(
            workers, initializer=_keep_to, initargs=(available // workers,)
        ) as pool:
            futures: list[Future[Result]] = []
            running: set[Future[Result]] = set()
            for item in items:
                if len(running) == workers:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    for future in done:
                        future.result()  # an error ends the work now, and not after the last item
                futures.append(pool.submit(function, item))
                running.add(futures[-1])
            return [future.result() for future in futures]


def cores() -> int:
    """How many this thread may use. The threads of ``thread_map`` each get their share."""
    return getattr(_share, "cores", 0) or min(cpu_count(), _MOST_CORES)


def _keep_to(count: int) -> None:
    _share.cores = count
