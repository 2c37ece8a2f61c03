"""Several pictures in a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from os import PathLike
from typing import Any

from dtlesson.show.diagrams import svg
from dtlesson.show.fonts import drawable
from dtlesson.show.picture import Picture
from dtlesson.show.wording import readable

WIDEST_DRAWING = 1000  # pixels; a row that is saved or printed wraps past this


@dataclass(frozen=True, repr=False)
class Row:
    """Pictures side by side. They shrink together, then wrap, when the window is narrow."""

    pictures: "tuple[Picture | Row, ...]"
    titles: tuple[str, ...]

    @property
    def width(self) -> int:
        return sum(picture.width + 8 for picture in self.pictures)

    @property
    def alt(self) -> str:
        pairs = zip(self.titles, self.pictures, strict=True)
        return "\n".join(f"{title}: {p.alt}" if title else p.alt for title, p in pairs)

    @property
    def html(self) -> str:
        cells = ""
        least = 0.8 if len(self.pictures) == 4 else 0.6  # four maps look best two by two
        for title, picture in zip(self.titles, self.pictures, strict=True):
            heading = f'<div style="font-weight:bold">{escape(title)}</div>' if title else ""
            cells += (
                f'<div style="flex-grow:{picture.width};flex-basis:{picture.width * least:.0f}px;'
                f'max-width:{picture.width}px;margin:0 8px 8px 0">{heading}{picture.html}</div>'
            )
        return f'<div style="display:flex;flex-wrap:wrap">{cells}</div>'

    @property
    def piece(self) -> svg.Piece:
        pairs = zip(self.titles, self.pictures, strict=True)
        return svg.flow([titled(title, each.piece) for title, each in pairs], WIDEST_DRAWING, 8)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the whole row, with its titles, to one .png or .svg file."""
        self._as_picture().save(path)

    def _as_picture(self) -> Picture:
        whole = self.piece
        return Picture(svg.document(whole, readable(self.alt)), self.alt, *whole.size)

    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": self.html, **self._as_picture().for_print(), "text/plain": self.alt}


def printable(text: str) -> str:
    """Any text in a form that an SVG file can hold, and that the fonts here can draw."""
    return drawable(readable(text)) if text else ""


def titled(title: str, piece: svg.Piece) -> svg.Piece:
    """A drawing under its title, if it has one."""
    if not title:
        return piece
    words = printable(title)
    return svg.column([svg.paragraph(words, 13, max(piece.width, 200), bold=True), piece], 4)


def side_by_side(*pictures: Any, titles: Sequence[Any] | None = None) -> Row:
    """Show the results of `dt.plot_*` calls in a row. A dict gives each picture a title.

    >>> side_by_side({"Before": Picture("<svg/>", "A stump.", 90, 60)})
    Before: A stump.
    """
    if len(pictures) == 1 and isinstance(pictures[0], dict):
        pictures, titles = tuple(pictures[0].values()), list(pictures[0])
    elif len(pictures) == 1 and isinstance(pictures[0], list | tuple):
        pictures = tuple(pictures[0])
    if not pictures or not all(isinstance(picture, Picture | Row) for picture in pictures):
        raise ValueError("Give pictures to put side by side, such as dt.plot_tree(model).")
    titles = [""] * len(pictures) if titles is None else list(titles)
    if len(titles) != len(pictures):
        raise ValueError(f"Give one title for each picture: {len(pictures)}, not {len(titles)}.")
    return Row(pictures, tuple(map(str, titles)))
