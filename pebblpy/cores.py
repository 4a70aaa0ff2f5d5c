"""Keeps the thread pools of BLAS, OpenMP and numba off the cores that other workers need."""

import os
import sys
import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS")


@cache
def limit_library_threads() -> None:
    """Give each pool one thread, loaded or not, unless the environment asks for a number."""
    if not any(name in os.environ for name in _POOLS):
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)  # a library reads its variable only as it is loaded
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # each of the others falls back on this one
    if "NUMBA_NUM_THREADS" not in os.environ:
        _limit_numba()


def one_blas_thread() -> AbstractContextManager[object]:
    """The setting is the whole process's, and only the thread that changed it can restore it."""
    is_main = threading.current_thread() is threading.main_thread()
    return _loaded_pools().limit(limits=1, user_api="blas") if is_main else nullcontext()


@cache  # finding them takes milliseconds
def _loaded_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _limit_numba() -> None:
    numba = sys.modules.get("numba")
    if numba and numba.np.ufunc.parallel._is_initialized:
        numba.set_num_threads(1)  # its pool exists, and numba refuses to resize that
        return
    os.environ["NUMBA_NUM_THREADS"] = "1"
    if numba:  # it has read the variable already, but has yet to start the threads
        numba.config.reload_config()
        numba.np.ufunc.parallel.NUM_THREADS = 1
