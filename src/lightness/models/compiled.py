"""Loops that numpy cannot express, compiled by numba on first use."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    dispatcher = njit(
        function, nogil=True, fastmath={"contract", "nnan", "nsz"}, error_model="numpy"
    )
    with suppress(RuntimeError):  # with nowhere to keep the machine code, each run compiles it
        dispatcher.enable_caching()
    return cast(Function, dispatcher)
