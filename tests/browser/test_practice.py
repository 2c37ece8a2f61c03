"""Practice by keyboard in a narrow, dark window, and the progress that it leaves behind."""

from playwright.sync_api import expect

import dtlesson as dt
from tests.browser.notebook import PANEL, PATIENCE_MS


def test_a_problem_is_worked_by_keyboard_and_remembered_after_a_restart(lab):
    opening = 'import dtlesson as dt\npractice = dt.practice("choose_root")'
    notebook = lab.new_notebook([opening, "practice.problem.seed", "dt.progress()"])
    notebook.set_theme("dark")
    notebook.resize(800)
    notebook.run_all()
    page, keys = notebook.page, notebook.page.keyboard
    problem = dt.problem("choose_root", seed=notebook.output(1).inner_text().split()[-1])
    right = [problem.part(name).write(answer) for name, answer in problem.answers().items()]
    first_box = page.get_by_label(problem.part("entropy").prompt)

    def says(selector, words):
        expect(page.locator(selector).first).to_contain_text(words, timeout=PATIENCE_MS)

    first_box.click()
    keys.type("31/8")
    keys.press("Shift+Enter")  # out of habit. It must not run the cell again
    says(".dt-note", "Not yet right")
    first_box.fill("")
    for place, answer in enumerate(right[:-1]):
        keys.type(answer)
        keys.press("Enter")
        says(f".dt-note >> nth={place}", "✓")  # or the next answer could slip into this check
    keys.type(right[-1])  # in a menu, this chooses the option
    says(".dt-summary", "Right so far")
    keys.press("Enter")
    says(".dt-summary", "Every part is right")
    expect(page.get_by_role("button", name="Next", exact=True)).to_be_focused()

    keys.press("x")  # the notebook's key for cutting a cell
    keys.press("Shift+Tab")
    keys.press("Enter")
    says(".dt-working", "The answers")
    assert page.evaluate(f"{PANEL}.model.cells.length") == 3
    for selector in (".dt-practice", ".dt-answers", ".dt-statement"):
        assert page.locator(selector).evaluate("e => e.scrollWidth <= e.clientWidth"), selector

    keys.press("Tab")
    keys.press("Enter")
    new_box = page.locator(".dt-part input").first
    expect(new_box).to_have_value("", timeout=PATIENCE_MS)
    expect(new_box).to_be_focused()
    says(".dt-title", "gave you trouble")

    notebook.restart_kernel()
    notebook.run_all()
    expect(notebook.output(2)).to_contain_text("Practice: 0 of 1 right first time")
    assert notebook.errors() == []
