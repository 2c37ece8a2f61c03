import copy
import re

import nbformat
import pytest
from nbconvert import SlidesExporter
from nbformat.v4 import new_markdown_cell, new_output

from dtlesson.course.lessons import NOTEBOOKS, SOLUTIONS, lessons
from dtlesson.course.slides import STYLE, mark_slides, style_slides
from dtlesson.show.picture import Picture
from tests.course.sample import ANSWER, code, exercise


def slide_types(*cells):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    mark_slides(cells)
    return [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]


def drawing(height):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="{height}"/>'
    forms = Picture(svg, "A blank picture.", 300, height)._repr_mimebundle_()
    cell = code("# Draws a picture.", "drawing")
    cell.outputs = [new_output("display_data", forms)]
    return cell


def test_a_section_starts_a_slide_and_a_full_slide_starts_another():
    long = "A sentence of prose. " * 60
    assert slide_types("# Title", "Short.", "## Section", long, long) == [
        "slide",
        None,
        "slide",
        None,
        "subslide",
    ]


def test_small_pictures_share_a_slide_and_tall_ones_do_not():
    assert slide_types("## Section", drawing(150), drawing(150)) == ["slide", None, None]
    assert slide_types("## Section", drawing(400), drawing(400)) == ["slide", None, "subslide"]


def test_an_exercise_has_slides_to_itself_without_its_check():
    cells = ["## Section", *exercise("the_answer", ANSWER), code("dt.check('x', x)"), "And so on."]
    assert slide_types(*cells) == ["slide", "subslide", None, None, "skip", "subslide"]


def test_a_check_that_is_an_example_stays_on_its_slide():
    assert slide_types("## How checks work", code("dt.check('x', 28)")) == ["slide", None]


def test_the_title_gets_the_style_once_and_an_older_style_is_replaced():
    older = STYLE.replace("15px", "99px")
    cells = [new_markdown_cell(f"# Title\n\n{older}\n\nAdded later."), new_markdown_cell("## Next")]
    style_slides(cells)
    style_slides(cells)
    assert [cell.source for cell in cells] == [f"# Title\n\nAdded later.\n\n{STYLE}", "## Next"]


def test_the_style_takes_no_room_on_the_first_slide():
    assert slide_types(f"# Title\n\n{STYLE}", drawing(300)) == ["slide", None]


@pytest.mark.parametrize("folder", [SOLUTIONS, NOTEBOOKS], ids=lambda path: path.name)
def test_every_stored_lesson_has_the_current_style_and_slides(folder):
    for lesson in lessons(folder):
        stored = nbformat.read(lesson.path, as_version=4).cells
        fresh = copy.deepcopy(stored)
        for cell in fresh:
            cell.metadata.pop("slideshow", None)
        style_slides(fresh)
        mark_slides(fresh)
        assert stored[0].source.endswith(STYLE), lesson.file_name
        assert fresh == stored, f"Run: dtlesson build {lesson.number}"


def test_nbconvert_makes_a_slide_for_each_idea_with_pictures_and_closed_folds():
    notebook = nbformat.read(NOTEBOOKS / "03_entropy.ipynb", as_version=4)
    page, _ = SlidesExporter().from_notebook_node(notebook)
    slides = page[page.index('<div class="slides">') :]
    assert slides.count("<section") == slides.count("</section>") > 30
    assert all(part.count("<h2") <= 1 for part in slides.split("<section"))
    assert 'alt="Bag A has four 1s' in slides
    assert "Draws the three bags" not in slides
    assert "Not attempted" not in slides
    assert re.search(r"<details>\s*<summary><b>What you should have seen", slides)
