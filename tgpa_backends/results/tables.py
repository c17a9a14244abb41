"""One small table type, written as text, Markdown, LaTeX, HTML or CSV.

Cells may hold users' file and node names, so each format escapes its own special characters.
"""

import csv
import html
import io
import math
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

_LATEX = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row it would be read as an argument of the line break
    "*": "{*}",
    "±": r"$\pm$",
    "≥": r"$\ge$",
    "≤": r"$\le$",
    "∞": r"$\infty$",
}
# Words that stand for symbols, in the text of a table that is marked `mathematical`.
_SYMBOLS = {
    "alpha": r"\alpha",
    "beta": r"\beta",
    "Lambda": r"\lambda",
    "mu": r"\mu",
    "sigma": r"\sigma",
    "xi": r"\xi",
    "xmin": r"x_{\min}",
    "xmax": r"x_{\max}",
    "p": "p",
}
# Patterns in text that has been escaped, and what to put in their place.
_MATHEMATICS: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    (rf"\b({'|'.join(_SYMBOLS)})\b", lambda found: f"${_SYMBOLS[found[1]]}$"),
    (r"(?<=\d)e([-+]\d+)", lambda found: rf"$\times 10^{{{int(found[1])}}}$"),
    (r"\\textless{}", lambda found: "$<$"),
    (r"(?<!\S)-(?=\d)", lambda found: "$-$"),
]
_NOTE_WIDTH = 100
_PARTS_OF_NAMES = "\u00a0\u202f\u3000\u200c\u200d"  # fixed and wide spaces, and joiners


@dataclass(frozen=True)
class PValue:
    """A p-value as a paper prints it. At or under its `floor`, only a bound is known."""

    value: float
    floor: float = 0.0

    def __str__(self) -> str:
        if self.value < 0.001:
            return "< 0.001"
        return f"≤ {self.floor:.2g}" if self.value <= self.floor else show(self.value)

    @property
    def clause(self) -> str:
        """Such as "p = 0.21" or "p < 0.001"."""
        return f"p {self}" if str(self)[0] in "<≤" else f"p = {self.value:.2g}"


def listed(words: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def show(value: object) -> str:
    """A cell as people read it: four decimals or four digits, and no control characters."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    if isinstance(value, Real):
        size = abs(float(value))
        if math.isnan(size):
            return "undefined"
        if math.isinf(size):
            return "∞" if float(value) > 0 else "-∞"
        if 1000 <= size < 1e15:
            return f"{value:,.0f}"
        return f"{value:.4f}" if 0.001 <= size < 1 else f"{value:.4g}"
    return "".join(
        c if c.isprintable() or c in _PARTS_OF_NAMES else ascii(c)[1:-1] for c in str(value)
    )


@dataclass(frozen=True)
class Table:
    """A titled table with notes. Leave `columns` empty for plain label and value rows.

    A `mathematical` table holds no text of the user's, so LaTeX may set "alpha" as a symbol.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()
    mathematical: bool = False

    def _cells(self) -> list[list[str]]:
        lines = [self.columns, *self.rows] if self.columns else self.rows
        return [[show(cell) for cell in line] for line in lines]

    def to_text(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        if self.columns:
            cells.insert(1, ["-" * width for width in widths])
        body = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
        notes = "\n".join(textwrap.fill(show(note), _NOTE_WIDTH) for note in self.notes)
        return "\n\n".join(filter(None, [show(self.title), body, notes]))

    def to_markdown(self) -> str:
        def escape(text: str) -> str:
            return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", show(text))

        lines = [[escape(cell) for cell in line] for line in self._cells()]
        width = len(lines[0]) if lines else 0
        if not self.columns:
            lines.insert(0, [""] * width)
        lines.insert(1, ["---"] * width)
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        title = [f"**{escape(self.title)}**"] if self.title else []
        return "\n\n".join([*title, body, *map(escape, self.notes)])

    def to_latex(self) -> str:
        def escape(text: str) -> str:
            plain = show(text).translate(str.maketrans(_LATEX))
            for pattern, symbol in _MATHEMATICS if self.mathematical else ():
                plain = re.sub(pattern, symbol, plain)
            return plain

        cells = self._cells()
        lines = [" & ".join(map(escape, line)) + r" \\" for line in cells]
        if self.columns:
            lines.insert(1, r"\hline")
        return "\n".join(
            [
                r"\begin{table}\centering\small",
                rf"\caption{{{escape(self.title)}}}",
                rf"\begin{{tabular}}{{{'l' * max(map(len, cells), default=1)}}}\hline",
                *lines,
                r"\hline\end{tabular}",
                *(rf"\par {escape(note)}" for note in self.notes),
                r"\end{table}",
            ]
        )

    def to_html(self) -> str:
        def tag(name: str, value: object) -> str:
            return f"<{name}>{html.escape(show(value))}</{name}>"

        def row(name: str, cells: Sequence[object]) -> str:
            return f"<tr>{''.join(tag(name, cell) for cell in cells)}</tr>"

        caption = tag("caption", self.title) if self.title else ""
        head = f"<thead>{row('th', self.columns)}</thead>" if self.columns else ""
        body = "".join(row("td", cells) for cells in self.rows)
        table = f'<div class="table"><table>{caption}{head}<tbody>{body}</tbody></table></div>'
        return table + "".join(tag("p", note) for note in self.notes)

    def to_csv(self) -> str:
        """The columns and rows at full precision. Text that looks like a formula is quoted."""

        def inert(cell: object) -> object:
            cell = cell.value if isinstance(cell, PValue) else cell
            formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))
            return f"'{cell}" if formula else cell

        text = io.StringIO()
        lines = [self.columns, *self.rows] if self.columns else self.rows
        csv.writer(text, lineterminator="\n").writerows(map(inert, line) for line in lines)
        return text.getvalue()
