"""The buttons that do what `kit setup` does, with a mock hub and a mock Ollama."""

import pytest
from playwright.sync_api import expect

from kit.course.models import COURSE_MODEL
from tests.browser.test_own_way import ASK, SETUP
from tests.integration.test_model_setup import ROUND_TRIP
from tests.support.fake_ollama import says
from tests.support.lab import button

GET = "Get the model (1.9 GB)"


@pytest.fixture
def stalled(lab_hub):
    """The first download stands still, half way."""
    lab_hub.cuts, lab_hub.starts = [lab_hub.size // 2], []
    lab_hub.flowing.clear()
    yield lab_hub
    lab_hub.flowing.set()


def test_the_start_page_button_stops_carries_on_and_goes_live(lab, page, mock, stalled):
    mock.replies = list(ROUND_TRIP)
    notebook = lab.new(page, SETUP, "kit.go_live(llm)", "print(llm.label)")
    notebook.run_all()
    button(page, GET).dblclick()
    card = page.locator(".kit-live .kit-getting")
    expect(card).to_contain_text("Downloading")
    expect(card.locator("progress")).to_be_visible()
    button(page, "Stop").click()
    expect(card).to_contain_text("Stopped.")
    stalled.flowing.set()
    button(page, GET).click()
    expect(card).to_contain_text(f"{COURSE_MODEL} is ready")
    assert len(stalled.starts) == 2 and stalled.starts[1] > 0
    notebook.run_cell(2)
    expect(notebook.output(2)).to_contain_text(f"live, {COURSE_MODEL}")
    notebook.run_cell(1)
    expect(notebook.output(1)).to_contain_text(f"{COURSE_MODEL} is ready")
    expect(button(page, GET)).to_have_count(0)


def test_an_unrecorded_request_gets_the_model_and_then_its_reply(lab, page, mock, stalled):
    mock.replies = [*ROUND_TRIP, says("Three ", "men.")]
    notebook = lab.new(page, SETUP, ASK)
    notebook.run_all()
    button(page, GET).dblclick()
    expect(page.locator(".kit-live .kit-getting")).to_contain_text("Downloading")
    button(page, "Stop").click()
    expect(button(page, "Play the model")).to_be_visible()
    stalled.flowing.set()
    button(page, GET).click()
    expect(notebook.output(1)).to_contain_text("Answer: Three men.")
    expect(notebook.output(1)).to_contain_text(f"live, {COURSE_MODEL}")
    assert len(stalled.starts) == 2 and "hailstone" not in notebook.output(1).inner_text()
