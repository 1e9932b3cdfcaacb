"""Progress of long steps, on standard error."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich import progress
from rich.console import Console

Item = TypeVar("Item")

# Quiet in scripts and notebooks; the command line turns it on.
console = Console(stderr=True, quiet=True, markup=False, highlight=False)


@contextmanager
def step(label: str) -> Iterator[None]:
    console.print(f"{label} ...", style="dim")
    with console.status(""):
        yield


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    console.print(f"{label} ...", style="dim")
    hidden = console.quiet or not console.is_terminal
    return progress.track(items, "", total, console=console, transient=True, disable=hidden)
