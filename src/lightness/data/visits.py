"""From what a ``visit`` column says to each visit's number."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from lightness._util.errors import InputError, listing
from lightness._util.text import name_key
from lightness.data.cells import spelling
from lightness.data.sessions import Session

_NUMBERED = re.compile(r"(\D*)(\d{1,9})(?:[.,]0+)?(\D*)")


def number_visits(sessions: Sequence[Session], given: Mapping[str, int]) -> None:
    """Labels that differ only in a number, as V1 and V2 do, need no ``given`` numbers."""
    numbers = {spelling(label): number for label, number in given.items()}
    labels = {s.visit_label for s in sessions if s.visit_label}
    others = sorted(label for label in labels if spelling(label) not in numbers)
    matches = [match for label in others if (match := _NUMBERED.fullmatch(label))]
    wordings = {(name_key(match[1]), name_key(match[3])) for match in matches}
    if len(matches) == len(others) and len(wordings) <= 1:
        numbers |= {spelling(match[0]): int(match[2]) for match in matches}
    elif _anyone_has_several(sessions):
        example = ", ".join(f"{label!r} = ..." for label in sorted(labels)[:6])
        raise InputError(
            f"The order of the visits {listing(sorted(labels))} cannot be told from their names. "
            f"Number them under [columns]: visit_values = {{ {example} }}"
        )
    for session in sessions:
        session.visit = numbers.get(spelling(session.visit_label))


def _anyone_has_several(sessions: Sequence[Session]) -> bool:
    labels = defaultdict(set)
    for session in sessions:
        labels[session.participant.casefold()].add(spelling(session.visit_label))
    return any(len(own) > 1 for own in labels.values())
