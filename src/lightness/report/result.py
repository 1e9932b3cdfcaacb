"""What every command's result can do in a script or a notebook."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from lightness._util.errors import InputError, suggestion

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lightness.report.document import Document


class Result:
    """A subclass names its ``command`` and gives ``document()``."""

    command: ClassVar[str]

    def __init_subclass__(cls) -> None:
        # @dataclass writes a repr of every field, unless the class itself already has one.
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def document(self) -> Document:
        """The report: its findings, tables and plots."""
        raise NotImplementedError

    @property
    def findings(self) -> list[str]:
        """The sentences with which the report begins."""
        return self.document().findings

    @property
    def plots(self) -> list[str]:
        """The names that ``plot`` takes."""
        return [plot.name for plot in self.document().plots]

    def plot(self, name: str | None = None) -> Figure:
        """Draw one of the report's plots, by default the main one, as a matplotlib figure."""
        from lightness.report.style import drawn

        document = self.document()
        plots = {plot.name: plot for plot in document.plots}
        if not plots:
            raise InputError("This result has no plots.")
        name = name or max(document.plots, key=lambda plot: plot.is_main).name
        if name not in plots:
            raise InputError(f"There is no plot {name!r}. {suggestion(name, plots)}")
        return drawn(plots[name].draw, document.stamp)

    def save(self, folder: str | Path) -> Path:
        """Write what the command writes to its ``--out``. Returns the path of report.html."""
        from lightness.report.output import write_document

        write_document(self.document(), folder, self.command)
        return Path(folder) / "report.html"

    def __repr__(self) -> str:
        document = self.document()
        lines = [f"{type(self).__name__}: {document.title}", document.stamp, *document.findings]
        lines += [f"Note: {note}" for note in document.notes]
        if document.plots:
            lines.append(f"Plots: {', '.join(plot.name for plot in document.plots)}")
        return "\n  ".join(filter(None, lines))

    def _repr_html_(self) -> str:
        from lightness.report.page import notebook_summary

        return notebook_summary(self.document())
