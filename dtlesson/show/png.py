"""Pictures as PNG files, for slides, reports and PDF exports."""

from functools import cache
from html import escape
from io import BytesIO
from unicodedata import category

from PIL import Image

from dtlesson.show.fonts import drawable, extra_fonts, has_font, usual_font

PIXELS_PER_INCH = 96  # on the page
SHARPNESS = 2  # image pixels per page pixel, for high-density screens and for print
MOST_PIXELS = 50_000_000  # a tree with thousands of nodes is drawn less sharply, to save memory


def svg_as_image(svg: str, width: int, height: int, sharpness: int) -> Image.Image:
    """An SVG drawing of this many page pixels, as a browser would show it."""
    from resvg_py import svg_to_bytes  # compiled code, which a lesson on screen does not need

    # An emoji that no font has is spelled out. Letters are dropped: `with_spelling` has done them.
    stand_ins = {
        ord(character): escape(drawable(character)) if category(character) == "So" else ""
        for character in set(svg)
        if not has_font(character)
    }
    png = svg_to_bytes(
        svg.translate(stand_ins),
        background="white",
        zoom=min(sharpness, (MOST_PIXELS / (width * height)) ** 0.5),
        skip_system_fonts=True,
        font_files=[*_diagram_fonts(), *extra_fonts(svg)],
        sans_serif_family="DejaVu Sans",
    )
    return Image.open(BytesIO(png))


def small_png(image: Image.Image, width: int, colours: int = 256) -> bytes:
    """A PNG that prints `width` page pixels wide. A palette makes it a third of the size."""
    file, dpi = BytesIO(), PIXELS_PER_INCH * image.width / width
    paletted = image.convert("RGB").quantize(colours, Image.Quantize.MAXCOVERAGE)
    paletted.save(file, "png", dpi=(dpi, dpi))
    return file.getvalue()


@cache
def _diagram_fonts() -> list[str]:
    """The files of the fonts that a diagram asks for, and of one that is always there."""
    from matplotlib.font_manager import FontProperties, findfont

    families = ["Arial", "Liberation Sans", "DejaVu Sans"]
    wanted = [FontProperties(family=families, weight=weight) for weight in ("normal", "bold")]
    return [*(str(findfont(font)) for font in wanted), usual_font(), usual_font(bold=True)]
