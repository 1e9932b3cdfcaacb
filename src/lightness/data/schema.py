"""The columns of a trial file. This list drives the writer, the reader and the codebook."""

from collections.abc import Sequence

from lightness.tasks import TASKS
from lightness.tasks.columns import Column, Row

__all__ = ["COLUMNS", "FORMAT_VERSION", "FREE_TEXT", "NAMES", "Column", "Row", "codebook"]

FORMAT_VERSION = 2

COLUMNS = (
    Column("participant", "The id as typed, or from the study's address.", free_text=True),
    Column("session", "A random id, which a resumed session keeps."),
    Column("visit", "Which of the person's visits this is, from 1.", since=2),
    Column("study", "The study's name."),
    Column("study_hash", "A hash of the pictures and their targets, then one of the rest."),
    Column("format_version", "The version of these columns: 2."),
    Column("seed", "The seed that gave the order of trials and their start levels."),
    Column("runner", "lab, browser or simulated."),
    Column("simulated", "1 if the observer is simulated, else 0."),
    Column("pilot", "1 for a pilot, which the analysis leaves out, else 0."),
    Column("started_at", "When the session first began, in UTC (ISO 8601).", private=True),
    Column("trial", "The trial's number, from 1, practice included."),
    Column("n_trials", "The number of trials in a complete session, practice included."),
    Column("practice", "1 for a practice trial, which the analysis leaves out, else 0."),
    Column("stimulus", "The figure; in a pair, the one expected to be stronger.", free_text=True),
    *dict.fromkeys(column for task in TASKS.values() for column in task.columns),
    Column("response_time_s", "Seconds from the picture's onset to the answer, without pauses."),
    Column("input_device", "What adjusted or answered: wheel, keys, both or none."),
    Column("display", "The display profile's name and hash."),
    Column("display_source", "Whether gamma was assumed, measured or estimated."),
    Column("gamma", "The gamma that was corrected for."),
    Column("black_cd_m2", "The display's black, if a profile measured it.", since=2),
    Column("white_cd_m2", "Its white.", since=2),
    Column("screen_width_px", "The width of the drawing area in device pixels."),
    Column("screen_height_px", "Its height."),
    Column("pixel_ratio", "Browser: device pixels to a CSS pixel."),
    Column("screen_height_cm", "The drawing area's height, if measured."),
    Column("distance_cm", "The viewing distance, if measured."),
    Column("image_height_deg", "The upright stimulus's height in degrees, if those two are known."),
    Column("gamma_estimate", "Browser: gamma from matching a grey to lines, if plausible."),
    Column("prolific_study", "Prolific's study id.", free_text=True, private=True),
    Column("prolific_session", "Prolific's submission id.", free_text=True, private=True),
    Column("finished", "1 on the last trial of the session, else 0."),
)
NAMES = tuple(column.name for column in COLUMNS)
FREE_TEXT = tuple(column.name for column in COLUMNS if column.free_text)


def codebook(columns: Sequence[Column] = COLUMNS) -> str:
    rows = [f"| `{column.name}` | {column.meaning} |" for column in columns]
    return "\n".join(["| Column | Meaning |", "|---|---|", *rows]) + "\n"
