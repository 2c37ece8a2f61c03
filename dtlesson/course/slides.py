"""Lay out a lesson for `jupyter nbconvert --to slides`.

Each section is a run of slides, and a new slide begins whenever the last one is full. There is no
browser here, so the heights of the cells are estimated. All sizes are in the slide's pixels, as
Chromium draws them with `STYLE` and the DejaVu fonts, which are wider than most.
"""

import math
import re
from base64 import b64decode
from io import BytesIO

from nbformat import NotebookNode
from PIL import Image

from dtlesson.course.lessons import tagged
from dtlesson.show.png import PIXELS_PER_INCH

SLIDE_HEIGHT = 680  # of 700, since the estimates are rough
CONTENT_WIDTH = 930
CELL_MARGIN, OUTPUT_MARGIN = 40, 15
CAPTIONS = 70  # and the space round a picture
MESSAGE = 150
PROSE_LINE, LETTERS_PER_LINE = 26, 82
CODE_LINE, WORKING_LINE = 18, 24
TITLE, HEADING, PARAGRAPH_GAP, FORMULA, TABLE_ROW = 150, 60, 20, 75, 27

# How the cells start that only a learner working through the notebook has a use for.
NOT_FOR_A_LECTURE = (
    "import numpy",
    "> **A good place to pause.**",
    "## Quiz",
    "dt.quiz(",
    "## Practice",
    "dt.practice(",
    "## Your progress",
    "dt.progress(",
)


# nbconvert takes no size or style from a notebook's metadata, but it copies a <style> from a
# Markdown cell. JupyterLab and the PDF export drop this one, and only slides have a `.reveal`.
# In order, its rules:
# - make room for 100 characters of code, and wrap a longer line;
# - start a slide at the top, so that a fold has room to open, and scroll one that is too tall;
# - shrink a tall picture;
# - set each step of a worked calculation beside its formula;
# - stop MathJax from breaking a formula in a table, whose cell it measures while still empty.
STYLE = """<style>/* The build adds this, to lay out the lesson as slides. */
.reveal {
  --jp-code-font-size: 15px; --jp-ui-font-size1: 16px;
  .jp-InputPrompt, .jp-OutputPrompt, .jp-Collapser { display: none }
  .jp-Cell pre { white-space: pre-wrap; width: auto !important }
  section section { top: 0 !important; padding: 0 !important; max-height: 100%; overflow-y: auto }
  .jp-OutputArea img { max-height: 590px; object-fit: contain; object-position: left }
  .jp-OutputArea .jp-RenderedMarkdown:has(strong) {
    display: grid; grid-template-columns: 220px 1fr; gap: 10px; padding: 8px 0 0; font-size: 15px;
    > * { grid-column: 2; margin: 0 !important; align-self: start }
    > p:has(strong) { grid-column: 1 }
  }
  td .mjx-right-box { position: relative; left: 40em }
}
</style>"""


def style_slides(cells: list[NotebookNode]) -> None:
    """End the title's cell with the style, in place of any that an earlier build left."""
    for cell in cells:
        if _starts_with(cell, "# "):
            cell.source = f"{_without_style(cell.source)}\n\n{STYLE}"
            return


def _without_style(markdown: str) -> str:
    return re.sub(r"\s*<style>/\* The build adds.*?</style>", "", markdown, flags=re.DOTALL)


def mark_slides(cells: list[NotebookNode]) -> None:
    """Give cells that have been run their `slideshow` metadata."""
    filled = 0
    after_exercise = False
    for cell in cells:
        checks_an_answer = after_exercise and cell.source.startswith("dt.check(")
        if checks_an_answer or _is_skipped(cell):
            cell.metadata["slideshow"] = {"slide_type": "skip"}
            continue
        if _is_drawing(cell):
            cell.metadata["transient"] = {"remove_source": True}  # exports show only the picture
        height = _height(cell)
        if after_exercise and not tagged(cell, "reasoning"):
            filled = SLIDE_HEIGHT  # nothing else joins an exercise
        if _starts_with(cell, "# ", "## "):
            cell.metadata["slideshow"] = {"slide_type": "slide"}
            filled = 0
        elif _starts_with(cell, "### ") or filled + height > SLIDE_HEIGHT:
            cell.metadata["slideshow"] = {"slide_type": "subslide"}
            filled = 0
        filled += height
        after_exercise = bool(tagged(cell, "answer") or tagged(cell, "reasoning"))


def _is_skipped(cell: NotebookNode) -> bool:
    shows_nothing = _is_drawing(cell) and not cell.outputs
    return shows_nothing or cell.source.startswith(NOT_FOR_A_LECTURE)


def _is_drawing(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and "drawing" in cell.metadata.get("tags", ())


def _starts_with(cell: NotebookNode, *headings: str) -> bool:
    return cell.cell_type == "markdown" and cell.source.startswith(headings)


def _height(cell: NotebookNode) -> int:
    if cell.cell_type != "code":
        return CELL_MARGIN + _markdown_height(_without_style(cell.source))
    code = 0 if _is_drawing(cell) else CELL_MARGIN + _code_height(cell.source)
    return code + sum(OUTPUT_MARGIN + _output_height(output) for output in cell.outputs)


def _markdown_height(markdown: str) -> int:
    parts = markdown.split("```")  # prose and code, by turns
    prose, code = "".join(parts[::2]), "".join(parts[1::2])
    return sum(map(_prose_line_height, prose.splitlines())) + _code_height(code)


def _prose_line_height(line: str) -> int:
    """A fold counts as open, so that there is room to open it."""
    if not line:
        return PARAGRAPH_GAP
    if line.startswith(("<details", "</details", "|-", "|:")):
        return 0
    if line.startswith("# "):
        return TITLE
    if line.startswith("#"):
        return HEADING
    if line.startswith("$$"):
        return FORMULA
    return PROSE_LINE * math.ceil(len(line) / LETTERS_PER_LINE)


def _code_height(text: str) -> int:
    return CODE_LINE * len(text.splitlines())


def _output_height(output: NotebookNode) -> int:
    if output.output_type == "stream":
        return _code_height(output.text)
    forms = output.get("data", {})
    if "image/png" in forms:
        return CAPTIONS + _picture_height(b64decode(forms["image/png"]))
    plain_text = forms.get("text/plain", "")
    if forms.get("text/markdown", "").startswith("```"):  # quoted source code
        return _markdown_height(forms["text/markdown"])
    if "text/markdown" in forms:  # a worked calculation
        return WORKING_LINE * len(plain_text.splitlines())
    if "<table" in forms.get("text/html", ""):
        return TABLE_ROW * int(forms["text/html"].count("<tr"))
    if "text/html" in forms:  # a hint or a verdict
        return MESSAGE
    return _code_height(plain_text)


def _picture_height(png: bytes) -> int:
    """A picture has its size on the page, and shrinks if that is too wide."""
    image = Image.open(BytesIO(png))
    dots_per_inch, _ = image.info.get("dpi", (PIXELS_PER_INCH, PIXELS_PER_INCH))
    scale = min(PIXELS_PER_INCH / dots_per_inch, CONTENT_WIDTH / image.width)
    return round(image.height * scale)
