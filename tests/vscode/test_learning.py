from playwright.sync_api import expect

from tests.api.orchards import RULES, write_orchards


def test_scoring_and_accepting_learned_weights(open_window, tmp_path):
    (tmp_path / "model.psl").write_text("\n".join(RULES) + "\n")
    write_orchards(tmp_path, rules="model.psl")
    window = open_window(tmp_path / "model.psl")
    page, panel = window.page, window.panel
    window.command("PSL: Run Inference")
    panel.get_by_role("tab", name="Scores").click()
    expect(panel.get_by_role("region", name="Worst errors").get_by_role("link")).to_have_count(10)
    panel.get_by_role("button", name="Switch each rule off in turn").click()
    contributions = panel.get_by_role("region", name="What each rule contributes")
    expect(contributions.get_by_role("row", name="Sensor").get_by_title("better")).to_be_visible()

    window.command("PSL: Learn Weights")
    expect(page.locator(".monaco-diff-editor .line-insert")).to_have_count(3)
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.locator(".tab", has_text="learned weights")).to_have_count(0)
    window.command("PSL: Run Inference")
    expect(panel.get_by_role("row", name="RMSE").get_by_title("better")).to_be_visible()
