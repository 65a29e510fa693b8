"""SoInEn and its sisters in VS Code, on the examples."""

import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.vscode.workbench import button, press

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "<img src=x>"


def frame_of(window, bundle):
    """Two panels are open at once, and only their scripts tell them apart."""
    webviews = window.page.locator("iframe.webview.ready")
    expect(webviews).to_have_count(2)
    frames = [webviews.nth(place).content_frame.frame_locator("#active-frame") for place in range(2)]
    for frame in frames:
        expect(frame.get_by_role("main")).to_be_attached()
    return next(frame for frame in frames if frame.locator(f"script[src$='/{bundle}.js']").count())


def test_from_a_word_list_to_a_decision_on_a_law(open_window, tmp_path):
    words = tmp_path / "words.tsv"
    words.write_text((EXAMPLES / "polynesian/words.tsv").read_text("utf-8").replace("adze", MARKUP), "utf-8")
    window = open_window(words)
    window.command("PSL: New Project from Word List")
    for choice in ("words.tsv", "soundlaws", "Beside the word list"):
        window.pick(choice)

    panel = window.panel
    details, belief = panel.get_by_role("article", name="Details"), panel.get_by_label("Belief", exact=True)
    for language in ("Hawaiian", "Maori", "Samoan", "Tongan"):
        press(panel.get_by_role("checkbox", name=language, exact=True))
    assert not (tmp_path / "laws.tsv").exists()
    press(button(panel, "Run SoInEn"))

    panel.get_by_role("searchbox", name="Find a law").fill("t > k")
    expect(details.get_by_role("heading", level=1)).to_contain_text("t > k")
    expect(details).to_contain_text("Hawaiian")
    expect(details).to_contain_text(MARKUP)
    expect(details).not_to_contain_text("Rarotongan")
    press(button(details, "Reject"))
    expect(belief).to_have_text("0.00")

    press(button(panel, "Add a law"))
    for part, value in {"Language": "Maori", "Proto-sound": "m", "Reflex": "n", "Left context": "#"}.items():
        panel.get_by_label(part, exact=True).select_option(value)
    press(button(panel, "Add"))
    expect(details.get_by_role("heading", level=1)).to_contain_text("m > n / # _")

    press(panel.get_by_role("tab", name="Words"))
    panel.get_by_role("searchbox").fill("canoe")
    press(panel.get_by_role("listbox", name="Forms").get_by_role("option", name="Maori"))
    press(button(details, "Take waka out"))
    expect(details).to_contain_text("It is in no aligned cognate set.")

    window.reload()
    expect(panel.get_by_role("status").first).to_contain_text("kept from an earlier run")
    expect(button(panel, "3 decisions")).to_be_visible()
    expect(details.get_by_role("heading", level=1)).to_have_text("waka ‘canoe’")

    press(panel.get_by_role("tab", name="Inventory"))
    press(button(panel, "ŋ"))
    button(panel, "ŋ").dispatch_event("dblclick")
    viewer = frame_of(window, "panel")
    expect(viewer.get_by_role("heading", level=1)).to_contain_text("ŋ")
    press(button(viewer, "Reject"))
    expect(button(frame_of(window, "project"), "4 decisions")).to_be_visible()


def test_a_loan_on_the_tree(open_window, tmp_path):
    folder = shutil.copytree(EXAMPLES / "etymologies", tmp_path / "etymologies")
    window = open_window(folder / "etymology.pipeline.toml")
    lens = window.page.locator(".codelens-decoration a", has_text="Run").first
    expect(lens).to_be_visible()
    assert not (folder / "phases").exists()
    lens.click()
    expect(window.status_bar).to_contain_text(": done")

    press(button(window.panel, "With loans"))
    origins = window.panel.get_by_role("region", name="Origins")
    expect(origins.locator(".entry").first).to_have_text(re.compile("Borrowed from|had this word"))
    expect(window.panel.locator("path.loan").first).to_be_attached()
