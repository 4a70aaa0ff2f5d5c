"""`pebblpy doctor`."""


def doctor() -> None:
    """Show the MPI library, launcher, ranks, threads, cache folder and extras."""
    raise NotImplementedError
