"""Limits of size, far above real use, so that a wrong file is refused at once."""

from lightness._util.errors import InputError

FILE_BYTES = 200_000_000
UNPACKED_BYTES = 2_000_000_000
SETTINGS_BYTES = 1_000_000
FILES = 50_000
ROWS = 2_000_000
IMAGE_PIXELS = 4096 * 4096
ILLUSIONS = 200
PARTICIPANTS = 20_000
DRAWS = 100_000


class OverLimit(InputError):
    """An input that is too large. It stops the command, and is never just skipped."""


def require_at_most(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise OverLimit(f"{what}: {amount:,} is over the limit of {limit:,}.")
