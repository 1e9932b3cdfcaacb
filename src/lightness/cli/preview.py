"""``lightness preview``"""

from contextlib import suppress
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def preview(
    study: o.StudyArgument,
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="Without one, the session is a pilot.")
    ] = None,
    out: o.DataOut = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on this computer.")] = 8765,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Serve the browser runner on this computer, and save its trials."""
    import webbrowser

    with (
        lightness.preview(study, out, port=port) as server,
        suppress(KeyboardInterrupt),
    ):
        address = server.address(participant)
        print(
            f"Open {address}\nTrials are saved in {server.folder}. Press Ctrl+C to stop.",
            flush=True,
        )
        if server.layout.study.settings.display.profile:
            print("The study's display profile is for `lightness run`. A browser does not use it.")
        if browser:
            webbrowser.open(address)
        server.serve_forever()
