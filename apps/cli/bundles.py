"""Lets commands share a group of options, which typer can only read from a signature."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]


def with_options(name: str, bundle: Callable[..., Any]) -> Callable[[Command], Command]:
    """Put the bundle's parameters in place of the command's `name`, which gets its result."""
    added = inspect.signature(bundle).parameters

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            bundled = bundle(**{each: arguments.pop(each) for each in added})
            command(**arguments, **{name: bundled})

        parameters = [
            parameter.replace(kind=parameter.KEYWORD_ONLY)
            for own in inspect.signature(command).parameters.values()
            for parameter in (added.values() if own.name == name else [own])
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
