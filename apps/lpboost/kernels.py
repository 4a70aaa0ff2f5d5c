"""The two kinds of compiled function here. Neither allocates, nor tests for division by zero."""

from pebblpy.compiled import kernel

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "fastmath": {"reassoc"}}

compiled = kernel(allocates=False, **_OPTIONS)
inner = kernel(allocates=False, no_cpython_wrapper=True, **_OPTIONS)
"""For those that only other kernels call. Leaving out the wrapper shortens the first run."""
