"""The errors that pebblpy raises on purpose."""


class InputError(ValueError):
    """A file, option or launch that cannot be used. The message names the cause."""


class ProblemError(RuntimeError):
    """A problem's own code broke a rule of the protocol."""
