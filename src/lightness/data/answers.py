"""From the cells of one row to an answer, through the study's column mapping."""

import math
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import TypeVar

from lightness._util.errors import InputError, listing
from lightness._util.text import name_key
from lightness.data import schema
from lightness.data.sessions import Answer, Condition
from lightness.data.tables import MISSING, Table
from lightness.study.analysis_settings import ColumnMap
from lightness.study.settings import Task

Value = TypeVar("Value")

_FLAGS = {"1": True, "1.0": True, "1,0": True, "true": True, "yes": True, "y": True}
_FLAGS |= dict.fromkeys(("", "0", "0.0", "0,0", "false", "no", "n"), False)
_SCALES = {"0..1": (0, 1), "0..255": (0, 255), "-1..1": (-1, 1)}
_OPPOSITE = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}
_LEFT = {"left": 1.0, "same": 0.5, "right": 0.0}
_ROTATIONS = {f"{angle}{end}": angle for angle in (0, 180) for end in ("", ".0", ",0", ".00")}
_STARTS = ("started_at", "__datetime", "expStart", "date")


def _any_case(values: Mapping[str, Value]) -> dict[str, Value]:
    """Words also match with other punctuation; in "-1" or "1.5" it matters."""
    return {name_key(k) if k.isidentifier() else k.casefold(): v for k, v in values.items()}


class AnswerReader:
    """Reads one table. ``gamma`` and ``grey_codes`` say what unit the settings should end in."""

    def __init__(
        self, table: Table, task: Task, columns: ColumnMap, gamma: float, grey_codes: bool
    ) -> None:
        self.table, self.task, self.map = table, task, columns
        self.gamma, self.grey_codes = gamma, grey_codes
        self.at = {name: table.find(name) for name in schema.NAMES}
        if self.at["format_version"] is not None:  # our own file, which needs no mapping
            self.map = columns = ColumnMap()
        self.at |= {
            "participant": table.find(columns.participant, "__participant"),
            "session": table.find(columns.session, "__session"),
            "stimulus": table.find(columns.stimulus),
            "target": table.find(columns.target),
            "rotation": table.find(columns.rotation),
            "match_luminance": table.find(columns.setting),
            "started_at": table.find(*_STARTS),
        }
        if "rotation" in columns.model_fields_set:
            table.require(columns.rotation)
        self.stimuli = _any_case(columns.stimulus_values)
        self.targets = {"lighter": "lighter", "darker": "darker"} | _any_case(columns.target_values)
        self.rotations = _ROTATIONS | _any_case(columns.rotation_values)
        self.sides: dict[str, str] = dict(_any_case(columns.lighter_side))

    def cell(self, row: int, name: str) -> str:
        return self.table.text(row, self.at[name])

    def flag(self, row: int, name: str) -> bool:
        return self._choice(row, name, _FLAGS, "1, 0")

    def _choice(
        self, row: int, name: str, options: Mapping[str, Value], allowed: str = ""
    ) -> Value:
        text = self.cell(row, name)
        for key in (text.casefold(), name_key(text)):
            if key in options:
                return options[key]
        raise InputError(
            f"{self.table.where(row)}: {name} is {text[:40]!r}, not one of "
            f"{allowed or listing(options)}. Correct it in a copy, or map it under [columns]."
        )

    def answer(self, row: int, stimulus: str) -> Answer | None:
        """None if the trial was not answered."""
        condition: Condition
        if self.task == "forced_choice":
            if self.cell(row, "response").casefold() in MISSING:
                return None
            side = self._choice(row, "expected_side", {"left": "left", "right": "right"})
            condition = stimulus, self.cell(row, "comparison"), side
            value = self._choice(row, "response", _LEFT)
        else:
            value = self._setting(row)
            if math.isnan(value):
                return None
            rotation = self._rotation(row)
            condition = stimulus, rotation, self._target(row, stimulus, rotation)
        return Answer(condition, value, self.cell(row, "trial"), self.table.lines[row])

    def stimulus(self, row: int) -> str:
        """Empty for a row that is not a trial, such as an instruction screen."""
        text = stem = self.cell(row, "stimulus")
        if text in ("None", "undefined"):
            return ""
        if text.lower().endswith((".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff")):
            stem = PureWindowsPath(text).stem
        if self.stimuli:
            for key in (
                text.casefold(),
                PureWindowsPath(text).name.casefold(),
                stem.casefold(),
                name_key(stem),
            ):
                if key in self.stimuli:
                    return self.stimuli[key]
        return stem

    def _rotation(self, row: int) -> int | None:
        if self.at["rotation"] is None:
            return None
        return self._choice(row, "rotation", self.rotations, "0, 180")

    def _target(self, row: int, stimulus: str, rotation: int | None) -> str:
        side = self.sides.get(stimulus.casefold()) or self.sides.get(name_key(stimulus))
        if side is None:
            return self._choice(row, "target", self.targets)
        if rotation == 180:
            side = _OPPOSITE[side]
        return self._choice(row, "target", {side: "lighter", _OPPOSITE[side]: "darker"})

    def _setting(self, row: int) -> float:
        if self.grey_codes and self.cell(row, "match_code"):
            return self._fraction(row, "match_code", "0..255")
        value = self._fraction(row, "match_luminance", self.map.scale)
        if self.map.levels == "encoded":
            return value if self.grey_codes else value**self.gamma
        return value ** (1 / self.gamma) if self.grey_codes else value

    def _fraction(self, row: int, name: str, scale: str) -> float:
        column, text = self.at[name] or 0, self.cell(row, name)
        if text.startswith("[") and text.endswith("]"):
            items = [item.strip(" '\"") for item in text[1:-1].split(",")]
            if len(set(items)) > 1 and self.map.lists != "last":  # a grey is three equal numbers
                raise InputError(
                    f"{self.table.where(row)}: {self.table.header[column]} is a list of different "
                    'values. If the last is the setting, put lists = "last" under [columns].'
                )
            text = items[-1]
        value, (low, high) = self.table.number(row, column, text), _SCALES[scale]
        if value < low or value > high:
            raise InputError(
                f"{self.table.where(row)}: {self.table.header[column]} is {text}, outside its "
                f"range of {low} to {high}. If the file uses another scale, say so under [columns]."
            )
        return (value - low) / (high - low)

    def columns(self, row: int, answer: Answer) -> schema.Row:
        """The trial in our own columns. From another program's file, only what was understood."""
        if self.at["format_version"] is not None:
            cells = {name: self.cell(row, name) for name in schema.NAMES}
            return cells | {
                name: cells[name].replace(",", ".") for name in cells.keys() - schema.FREE_TEXT
            }
        stimulus, second, third = answer.condition
        cells = {"stimulus": stimulus, "practice": str(int(self.flag(row, "practice")))}
        if self.task == "forced_choice":
            response = self.cell(row, "response").casefold()
            return cells | {"comparison": second, "expected_side": third, "response": response}
        linear = answer.value**self.gamma if self.grey_codes else answer.value
        cells |= {"target": third, "match_luminance": repr(linear)}
        return cells if second is None else cells | {"rotation": str(second)}
