"""What the text of one cell is: a number, a mark for an empty cell, or something else."""

import re

# As R, pandas, SPSS, Stata, JavaScript and people write an empty cell.
MISSING = frozenset(
    ("", "na", "n/a", "<na>", "nan", "none", "null", "undefined", "-", "–", "—", ".", ",")
)
# A spreadsheet's error values, in any language: #N/A, #NULL!, #DIV/0!, #NV, #¡VALOR!
_ERROR_VALUE = re.compile(r"#[¡¿]?[^\W\d]+([/.]\w+)*[!?]?")
_NUMBER = re.compile(r"[+−-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE]([−-][0-9]+|\+?0*[0-9]{1,2}))?")


def is_missing(text: str) -> bool:
    text = text.strip()
    return text.casefold() in MISSING or (text[0] == "#" and bool(_ERROR_VALUE.fullmatch(text)))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip()))


def is_word(text: str) -> bool:
    return not (is_number(text) or is_missing(text))


def as_number(text: str) -> float:
    """With either decimal mark. Whatever is not a number gives NaN."""
    return float(text.replace("−", "-").replace(",", ".")) if is_number(text) else float("nan")


def shape_of(text: str) -> str:
    """The text with each run of digits as one 0, which p007 and p12 have in common."""
    return re.sub(r"\d+", "0", text.strip())
