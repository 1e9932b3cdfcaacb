"""Tables as Markdown and LaTeX, in which users' text stays text."""

import re
from collections.abc import Iterable
from string import Template

import pandas as pd

# Whatever CommonMark, GitHub or Pandoc gives a meaning within a line; the colon and dot that turn
# an address into a link; and what starts a list or a rule.
_MARKDOWN = re.compile(r"[\\`*_~^$<>\[\]{}|&#@]|:(?=\S)|(?<=www)\.|^[-+=:]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^\(?\d+(?=[.)](?: |$))")

_MATH = {
    "<": "<",
    ">": ">",
    "−": "-",
    "±": r"\pm",
    "×": r"\times",
    "≥": r"\geq",
    "≤": r"\leq",
    "∞": r"\infty",
    "†": r"\dagger",
    "‡": r"\ddagger",
    "²": "^2",
    "°": r"^\circ",
    "α": r"\alpha",
    "ε": r"\varepsilon",
    "η": r"\eta",
    "ρ": r"\rho",
    "τ": r"\tau",
    "χ": r"\chi",
    "ω": r"\omega",
}
_LATEX = str.maketrans(
    {character: f"${command}$" for character, command in _MATH.items()}
    | {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # or \\ takes them as its arguments
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"|": r"\textbar{}", "–": "--", "✓": "yes", "✗": "no"}
)
_LATEX_TABLE = Template(r"""% needs \usepackage{booktabs}
\begin{table}
\centering
\caption{$caption}
\begin{tabular}{$alignment}
\toprule
$headings
\midrule
$rows
\bottomrule
\end{tabular}
\end{table}
""")


def escape_markdown(text: object) -> str:
    """One line that Markdown shows as it is written, wherever it stands."""
    escaped = _MARKDOWN.sub(r"\\\g<0>", " ".join(str(text).split()))
    return _LIST_NUMBER.sub(r"\g<0>\\", escaped)


def escape_latex(text: object) -> str:
    return " ".join(str(text).split()).translate(_LATEX)


def markdown_table(cells: pd.DataFrame, caption: str, name_columns: int) -> str:
    alignment = ["left"] * name_columns + ["right"] * (cells.shape[1] - name_columns)
    table = cells.map(escape_markdown).to_markdown(
        index=False,
        headers=[escape_markdown(name) for name in cells.columns],
        colalign=alignment if len(cells) else None,
        disable_numparse=True,
    )
    return f"{escape_markdown(caption)}\n\n{table}\n"


def latex_table(cells: pd.DataFrame, caption: str, name_columns: int) -> str:
    def line(row: Iterable[object]) -> str:
        return " & ".join(map(escape_latex, row)) + r" \\"

    return _LATEX_TABLE.substitute(
        caption=escape_latex(caption),
        alignment="l" * name_columns + "r" * (cells.shape[1] - name_columns),
        headings=line(cells.columns),
        rows="\n".join(map(line, cells.to_numpy(object))),
    )
