"""Holds BLAS to one thread, since the matrices are small and the search has its own workers."""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[object]:
    """The setting is the whole process's, and only the thread that changed it can restore it."""
    is_main = threading.current_thread() is threading.main_thread()
    return _libraries().limit(limits=1, user_api="blas") if is_main else nullcontext()
