"""Stop where another program's trials could be read in two ways, and say how to settle it."""

from collections import Counter, defaultdict

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing
from lightness._util.text import name_key
from lightness.data.cells import YES, Cells
from lightness.tasks.results import Results

_LOOP_COUNTERS = (".thisn", ".thisrepn", ".thistrialn")  # filled while PsychoPy is in that loop
_MOST_WORDS_IN_A_LABEL = 3


def refuse_unmarked_practice(trials: Cells) -> None:
    """Programs label practice in a column, or by a loop, of the author's choosing."""
    table, mapping = trials.table, trials.mapping
    all_real = [name for name, values in mapping.skip.items() if values == ()]
    explained = {table.find(name) for name in (*mapping.only, *mapping.conditions, *all_real)}
    trials = trials.only([not practice for practice in trials.flags("practice")])
    for column, name in enumerate(table.header):
        texts = {table.rows[row][column].strip() for row in trials.rows}
        marks = {text for text in texts if _marks_practice(name.casefold(), text.casefold())}
        # What all trials have in common, such as the experiment's name, sets none of them apart.
        sets_apart = texts != marks or any(text.casefold() == "practice" for text in marks)
        if marks and sets_apart and column not in explained:
            row = next(row for row in trials.rows if table.rows[row][column].strip() in marks)
            leave_out = f"skip = {{ {name!r} = {sorted(marks)} }}"
            if name.casefold().endswith(_LOOP_COUNTERS):
                leave_out = f"only = {{ {name!r} = '' }}"
            raise InputError(
                f"{table.where(row)}: {name} suggests that this trial is practice.\n"
                f"To leave out such trials, put under [columns]: {leave_out}\n"
                f"If they are real ones, put: skip = {{ {name!r} = [] }}"
            )


def _marks_practice(name: str, text: str) -> bool:
    if "practice" in name and "." in name:  # a part of a PsychoPy loop or screen
        return bool(text) and name.endswith(_LOOP_COUNTERS)
    if "practice" in name:
        return text in YES
    return "practice" in text and len(text.split()) <= _MOST_WORDS_IN_A_LABEL


def refuse_merged_stimuli(cells: Cells, trials: Array, results: Results) -> None:
    """Folders and punctuation do not count in a name. But two spellings that each have the very
    same trials in one session are no slip: they may be two figures."""
    written = cells.texts("stimulus")
    if len(set(written)) <= len(set(map(name_key, trials["stimulus"]))):
        return
    types: dict[str, dict[str, Counter[object]]] = defaultdict(lambda: defaultdict(Counter))
    kinds = trials[["stimulus", *results.design_columns]].tolist()
    for text, (stimulus, *kind) in zip(written, kinds, strict=True):
        types[name_key(stimulus)][text][tuple(kind)] += 1
    mapped = set(cells.mapping.stimulus_values)
    for spellings in types.values():
        first, *others = spellings.values()
        are_alike = all(other == first for other in others)
        differ = len({text.casefold() for text in spellings}) > 1 and not set(spellings) <= mapped
        if differ and are_alike and first.total() > 1:
            names = ", ".join(f"{text!r} = '...'" for text in spellings)
            raise InputError(
                f"{cells.table.source}: {listing(spellings)} would count as one figure. Under "
                f"[columns], give them one name or different ones: stimulus_values = {{ {names} }}"
            )
