from playwright.sync_api import expect

from games.lessons import LESSONS
from tests.browser.helpers.accessibility import assert_fits_the_width
from tests.browser.helpers.table import cell, part


def test_every_lesson_can_be_played_to_its_moral(new_page):
    page = new_page()
    page.goto("/guide/")
    for slug, lesson in LESSONS.items():
        card = page.locator(f"#{slug}")
        for step in lesson.steps:
            expect(part(card, "text")).to_have_text(step.text.format(left=2))
            expect(card.locator("[data-highlight=numbers]")).to_have_count(len(step.numbers))
            for place in step.mines:
                cell(card, *place).click(button="right")
            for place in [(3, 3)] if step.takes_guess else step.safe:
                cell(card, *place).click()
            if step.takes_hint:
                expect(card.locator("[data-part=counter]")).to_have_text("2")
                card.get_by_role("button", name="Hint").click()
                expect(card.locator("[data-stepper=count]")).to_contain_text("Step 1 of")
        expect(part(card, "text")).to_contain_text(lesson.moral)


def test_a_lost_lesson_starts_again(new_page):
    page = new_page(phone=True)
    page.goto("/guide/")
    card = page.locator("#one-two-one")
    cell(card, 1, 2).tap()
    expect(part(card, "text")).to_contain_text("That was a mine")
    card.get_by_role("button", name="Start again").tap()
    expect(cell(card, 1, 2)).to_have_attribute("data-state", "#")
    assert_fits_the_width(page)
