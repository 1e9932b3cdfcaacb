"""What a report says about who took part, and who was left out."""

from __future__ import annotations

import re
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from lightness.data.tables import SUFFIXES
from lightness.report import people_plots
from lightness.report.document import Plot, Section, Table, heading, plural, series

if TYPE_CHECKING:
    from lightness.commands.analyze.result import Analysis

# The reasons of exclusions.csv, in the order in which they apply. Each completes "left out for".
_EXPLANATIONS = {
    "another study": "belonging to another study",
    "simulated": "being simulated",
    "saved twice": "being a copy of part of another session",
    "pilot": "being marked as a pilot",
    "incomplete": "being incomplete",
    "restarted": "being abandoned and begun again",
    "other pictures": "showing other pictures",
    "repeated": "repeating a session or trials",
    "shared id": "coming from a second person with the same id",
    "not adjusted": "confirming most trials without adjusting",
    "outlier": "lying more than {sd:g} SD from the mean on some figure",
    "filler": "judging the filler's real difference the wrong way round",
}
_STEPS = {"outlier": "Beyond {sd:g} SD", "filler": "Failed the filler"}
_NOT_PARTICIPANTS = ("another study", "simulated", "pilot")
_REPEATS = {
    "first": "Each person's first complete {record} was used.",
    "last": "Each person's last complete {record} was used.",
}


class Sample:
    """A record is a session, or a row of a table of magnitudes. One person may have several."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.record = "row" if analysis.trials is None else "session"
        counts = Counter(exclusion.reason for exclusion in analysis.exclusions)
        in_order = [reason for reason in [*_EXPLANATIONS, *counts] if reason in counts]
        self.reasons = Counter({reason: counts[reason] for reason in in_order})
        self.found = analysis.sessions + self.reasons.total()
        table = analysis.choices.by_person if analysis.choices else analysis.magnitudes
        assert table is not None
        kept = set(map(self._person, table.index))
        others = {
            self._person(exclusion.participant)
            for exclusion in analysis.exclusions
            if exclusion.reason not in _NOT_PARTICIPANTS
        }
        self.people_kept, self.people_found = len(kept), len(kept | others)

    def _person(self, participant: str) -> str:
        """``--repeats separate`` calls a person's later sessions "id #2" and so on."""
        if self.analysis.options.repeats == "separate":
            return re.sub(r" #\d+$", "", participant)
        return participant.casefold()

    def _worded(self, words: dict[str, str], reason: str, otherwise: str) -> str:
        if reason not in words:
            return otherwise
        return words[reason].format(sd=self.analysis.study.settings.analysis.outlier_sd)

    def explanation(self, reason: str) -> str:
        return self._worded(_EXPLANATIONS, reason, f"the reason {reason!r}")

    def finding(self) -> str:
        kept = self.analysis.sessions
        text = (
            f"{kept} of {plural(self.found, self.record)} {'is' if kept == 1 else 'are'} analysed"
        )
        if self.people_kept != kept:
            text += f", from {plural(self.people_kept, 'person', 'people')}"
        if not self.reasons:
            return f"{text}."
        counts = ", ".join(f"{count} {reason}" for reason, count in self.reasons.items())
        return f"{text}. Left out: {counts} (see exclusions.csv)."

    def notes(self) -> list[str]:
        if self.analysis.people <= self.people_kept:
            return []
        return [
            "Each session is analysed as if it came from another person, so intervals and p "
            "values claim too much. --repeats pool averages a person's sessions instead."
        ]

    def section(self) -> Section:
        analysis, files = self.analysis, self.analysis.data.files
        steps = {f"{self.record.capitalize()}s found": self.found}
        for reason, count in self.reasons.items():
            steps[self._worded(_STEPS, reason, heading(reason))] = count
        steps["Analysed"] = analysis.sessions
        section = Section("Who was analysed")
        text = f"{self.participants()} {self.exclusions()}"
        tables = [file for file in files if file.used or file.name.lower().endswith(SUFFIXES)]
        used = sum(file.used for file in tables)
        text += f" Data files used: {used} of {len(tables)}, as files.csv lists."
        section.parts.append(text)
        if self.reasons:
            caption = (
                f"{self.record.capitalize()}s left out, in the order in which the rules apply."
            )
            draw = partial(people_plots.exclusion_flow, steps)
            section.parts.append(Plot("exclusion_flow", caption, draw))
        flow = pd.DataFrame({"sessions": steps}).rename_axis("step")
        section.parts.append(Table("exclusion_flow", flow))
        return section

    def participants(self) -> str:
        noun = "simulated observer" if self.analysis.data.simulated else "participant"
        text = f"{plural(self.people_found, noun)} took part"
        if self.found == self.people_found:
            return f"{text}."
        text += f". The data held {plural(self.found, self.record)}"
        if others := sum(self.reasons[reason] for reason in _NOT_PARTICIPANTS):
            text += f", {others} of them not from a participant's run of this study"
        return f"{text}."

    def exclusions(self) -> str:
        """Every reason with its count, every rule that caught nobody, and what remains."""
        analysis, sentences = self.analysis, []
        total = plural(self.reasons.total(), self.record)
        if len(self.reasons) == 1:
            sentences.append(f"We left out {total} for {self.explanation(*self.reasons)}.")
        elif self.reasons:
            counts = (f"{count} for {self.explanation(why)}" for why, count in self.reasons.items())
            sentences.append(f"We left out {total}: {series(counts)}.")
        else:
            sentences.append(f"No {self.record} was left out.")
        if idle := [self.explanation(rule) for rule in analysis.rules if not self.reasons[rule]]:
            sentences.append(f"Nobody had to be left out for {series(idle, 'or')}.")
        if not analysis.rules:
            sentences.append("No exclusion rule was applied to the answers.")
        if self.reasons["repeated"] and analysis.options.repeats in _REPEATS:
            sentences.append(_REPEATS[analysis.options.repeats].format(record=self.record))
        return " ".join([*sentences, self._remainder()]).strip()

    def _remainder(self) -> str:
        analysis = self.analysis
        people = plural(self.people_kept, "person", "people")
        if analysis.sessions == self.people_kept:
            return f"That left {people}." if self.reasons else ""
        text = f"We analysed {plural(analysis.sessions, self.record)} from {people}"
        if analysis.people > self.people_kept:
            return f"{text}, each as if it came from another person."
        assert analysis.facts is not None
        visits = Counter(Counter(analysis.facts["participant"]).values())
        counts = series(
            f"{count} with {plural(number, 'visit')}" for number, count in sorted(visits.items())
        )
        return f"{text} ({counts}). A person's visits were pooled."
