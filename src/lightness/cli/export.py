"""``lightness export``"""

from pathlib import Path

import lightness
from lightness.cli import options as o


def export(study: o.StudyArgument, out: o.Out = Path("lightness-pavlovia")) -> None:
    """Write a project that is ready to push to Pavlovia."""
    result = lightness.export(study, out)
    print(f"Wrote {result.size_bytes / 1e6:.2f} MB to {out}. Next: {out / 'DEPLOY.md'}")
    if not result.survives_closed_tab:
        print(
            "Note: a session's rows may pass the 64 kB that a closing tab can send. Finished "
            "sessions are safe. To get those that are abandoned late, turn on the project's "
            "periodic uploads on Pavlovia."
        )
