"""The command line. Each command is a thin call to the function of the same job."""

import gc
import os
import pkgutil
import sys
from typing import Annotated

import typer

from lightness._util.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # its tracebacks can show participants' data
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
COMMANDS = (
    "demo",
    "analyze",
    "compare",
    "prolific",
    "share",
    "new",
    "stimuli",
    "plan",
    "simulate",
    "calibrate",
    "run",
    "export",
    "preview",
    "score",
    "fit",
    "leaderboard",
    "apply",
)
for _name in COMMANDS:
    app.command()(pkgutil.resolve_name(f"lightness.cli.{_name}:{_name}"))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"lightness {version('lightness')}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Run lightness-illusion studies, factor the results and score vision models.

    STUDY is a study folder, a TOML file or a built-in name: kobayashi-shapiro-1,
    kobayashi-shapiro-2, murray-1, murray-2, betz-2015 or robinson-2007. To see it all work, run:
    lightness demo
    """
    from lightness._util import progress

    progress.console.quiet = False


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # a pipe on Windows may not take Greek letters
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Imports make millions of objects that live to the end. Looking them over costs time.
    gc.set_threshold(1_000_000, 50, 100)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or its idle threads keep a core busy
    try:
        app(prog_name="lightness")
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()
