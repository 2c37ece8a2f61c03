"""The style that the build gives a lesson makes its slides fit, and changes nothing else."""

from nbconvert import HTMLExporter, SlidesExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from dtlesson.course.slides import mark_slides, style_slides

TITLE = "# Title\n\nSome prose."

# reveal.js comes from the internet, so this stands in for it, with its default size.
FRAME = ".slides { width: 960px; height: 700px } .slides > section { height: 100% }"


def styled(*code):
    cells = [new_markdown_cell(TITLE), *map(new_code_cell, code)]
    style_slides(cells)
    mark_slides(cells)
    return cells


def exported(browser, exporter, cells):
    page = browser.new_page()
    page.route("**/*", lambda request: request.abort())
    page.set_content(exporter.from_notebook_node(new_notebook(cells=cells))[0])
    page.add_style_tag(content=FRAME)
    return page


def test_a_full_line_of_code_fits_a_slide_and_a_longer_one_wraps(browser):
    page = exported(browser, SlidesExporter(), styled("x", "x " * 49 + "xx", "x " * 75))
    editors = page.locator(".jp-InputArea-editor")
    short, full, longer = editors.evaluate_all("all => all.map(box => box.offsetHeight)")
    assert short == full < longer
    assert editors.evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")


def test_a_slide_that_is_too_tall_scrolls_to_its_end(browser):
    page = exported(browser, SlidesExporter(), styled("x\n" * 80 + "the_end"))
    slide = page.locator("section section").last
    slide.evaluate("slide => { slide.scrollTop = slide.scrollHeight }")
    frame, end = slide.bounding_box(), slide.get_by_text("the_end").bounding_box()
    assert frame["height"] == 700
    assert end["y"] + end["height"] <= frame["y"] + 700


def test_text_and_code_look_the_same_in_the_html_export(browser):
    plain = [new_markdown_cell(TITLE), new_code_cell("x")]
    before, after = (exported(browser, HTMLExporter(), cells) for cells in (plain, styled("x")))
    assert before.inner_text("body") == after.inner_text("body")
    for part in (".jp-RenderedMarkdown p", ".jp-CodeCell"):
        assert before.locator(part).screenshot() == after.locator(part).screenshot()


def test_jupyterlab_shows_nothing_of_the_style(lab):
    title = lab.new_notebook(styled(), trusted=True).cell(0).locator(".jp-RenderedMarkdown")
    title.get_by_text("Some prose.").wait_for()
    assert "reveal" not in title.inner_html()
