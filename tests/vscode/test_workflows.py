"""Each test opens a window, which is slow, so each follows one piece of work from start to end."""

import re

from playwright.sync_api import expect

from tests.fixtures import write_files, write_model

# Hot(a) and Hot(b) are the minimum of (1 - a)² + (a - b)² + a² + b², which is 0.4 and 0.2. With a = 1, b is 0.5.
RULES = """
    /// @predicate Hot(X): {X} is hot
    1.0: Lit(X) -> Hot(X) ^2
    /// @rule spread: Heat spreads.
    1.0: Near(X, Y) & Hot(X) -> Hot(Y) ^2
    1.0: !Hot(X) ^2
"""


def write_heat(folder, first="stove", second="pot"):
    return write_model(folder, RULES, {"Lit/1": first, "Near/2": f"{first} {second}"}, {"Hot/1": f"{first}; {second}"})


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def test_a_mistake_is_underlined_as_it_is_typed(open_window, tmp_path):
    window = open_window(write_heat(tmp_path))
    window.type_at_end("1.0: Lit(X) -> Hot(Other) ^2")
    expect(window.page.locator(".squiggly-error")).to_have_count(1)
    expect(window.hover("Other")).to_contain_text("unbound-variable")

    window.command("PSL: Run Inference")
    expect(window.status_bar).to_contain_text("PSL: failed")
    expect(window.panel.get_by_role("main")).to_contain_text("The run failed")


def test_explaining_and_steering(open_window, tmp_path):
    window = open_window(write_heat(tmp_path))
    panel, belief = window.panel, window.panel.get_by_label("Belief", exact=True)
    window.page.locator(".codelens-decoration a", has_text="Run").first.click()
    expect(window.status_bar).to_contain_text("PSL: optimal")
    expect(panel.get_by_role("listbox").get_by_role("option")).to_have_text([re.compile("0.40"), re.compile("0.20")])

    window.hover("Hot(Y)").locator("li", has_text='Hot("pot")').get_by_role("link").click()
    expect(panel.get_by_role("heading", level=1)).to_contain_text("pot is hot")
    expect(belief).to_have_text("0.20")

    not_lower = panel.get_by_role("region", name="Why is the value not lower?")
    expect(not_lower).to_contain_text("Heat spreads.")
    not_lower.get_by_title('Hot("stove")').click()
    expect(belief).to_have_text("0.40")

    button(panel, "Fix…").click()
    panel.get_by_label("Value", exact=True).fill("1")
    button(panel, "Fix").click()
    expect(belief).to_have_text("1.00")
    expect(panel.get_by_label("What moved", exact=True)).to_contain_text('Hot("pot")0.20 → 0.50')
    expect(button(panel, "1 decision")).to_be_visible()

    button(panel, "Undo").click()
    expect(belief).to_have_text("0.40")
    expect(button(panel, "1 decision")).to_have_count(0)
    button(panel, "Back").click()
    expect(belief).to_have_text("0.20")

    window.reload()
    button(panel.get_by_role("main"), "Run inference").click()
    expect(panel.get_by_role("heading", level=1)).to_contain_text("pot is hot")


def test_the_panel_follows_the_cursor_and_the_edits(open_window, tmp_path):
    window = open_window(write_heat(tmp_path))
    panel = window.panel
    window.command("PSL: Run Inference")
    expect(panel.get_by_role("listbox")).to_contain_text("stove")
    window.click_text("Near(X, Y)")
    expect(panel.get_by_role("heading", level=1)).to_have_text("Heat spreads.")

    button(panel, "Switch off").click()
    expect(panel.get_by_label("What moved", exact=True)).to_contain_text('Hot("pot")0.20 → 0.00')
    button(panel, "Discard").click()

    button(panel, "Pin: stop following the cursor").click()
    window.type_at_end('Hot("pot") >= 0.9 .')
    expect(panel.get_by_label("What moved", exact=True)).to_contain_text('Hot("pot")0.20 → 0.90')
    expect(panel.get_by_role("heading", level=1)).to_have_text("Heat spreads.")


def test_filtering_trying_and_saving(open_window, tmp_path):
    window = open_window(write_heat(tmp_path))
    panel, moved = window.panel, window.panel.get_by_label("What moved", exact=True)
    atoms = panel.get_by_role("listbox").get_by_role("option")
    window.command("PSL: Run Inference")
    expect(atoms).to_have_count(2)
    panel.get_by_label("Predicate", exact=True).select_option("Hot")
    panel.get_by_label("Argument 1").fill("stove")
    expect(atoms).to_have_count(1)
    atoms.click()

    button(panel, "What if…").click()
    panel.get_by_label("Value", exact=True).fill("1")
    button(panel, "Try").click()
    expect(moved).to_contain_text('Hot("pot")0.20 → 0.50')
    panel.get_by_role("tab", name="Runs").click()
    panel.get_by_label("Name of the run").fill("blaze")
    button(panel, "Save").click()
    expect(panel.get_by_role("heading", name="1 saved run")).to_be_visible()
    button(panel, "Discard").click()
    button(panel, "Open").click()
    expect(panel.get_by_text("Showing “blaze”.")).to_be_visible()
    button(panel, "Close").click()
    button(panel, "Delete blaze").click()
    button(window.page.locator(".monaco-dialog-box"), "Delete").click()
    expect(panel.get_by_role("heading", name="0 saved runs")).to_be_visible()

    window.click_text("Near(X, Y)")
    panel.get_by_label("Weight", exact=True).fill("0")
    button(panel, "Try weight").click()
    expect(moved).to_contain_text('Hot("pot")0.20 → 0.00')


def test_constants_stay_text(open_window, tmp_path):
    image, link = "<img/src=x/onerror=alert(1)>", "[x](command:psl.showLog)"
    window = open_window(write_heat(tmp_path, image, link))
    panel = window.panel
    window.command("PSL: Run Inference")
    expect(window.status_bar).to_contain_text("PSL: optimal")
    panel.get_by_role("option", name=link).click()
    for aspect in ("Reasons", "Chain", "Graph"):
        panel.get_by_role("tab", name=aspect).click()
        expect(panel.get_by_role("article")).to_contain_text(image)
        expect(panel.locator("img, a[href^=command]")).to_have_count(0)

    hover = window.hover("Hot(Y)")
    expect(hover).to_contain_text(link)
    expect(hover).to_contain_text(image)
    expect(hover.locator("img, a[data-href*='command:psl.showLog']")).to_have_count(0)


def test_configs_are_told_from_other_files(open_window, tmp_path):
    other = write_files(
        tmp_path,
        """
        //- other.json
        {"predicates": {"a": 1}, "targets": [1,]}
        //- config.json
        # LINQS allows all of this.
        {'rules': ['1.0: !Hot(X, Y) ^2',], /* and this */ "predicates": {"Hot/1": {"targets": [["a"]]},}} // too
        //- heat.data
        predicates:
          Hot/1: ajar
        """,
    )
    window = open_window(other)
    errors = window.page.locator(".squiggly-error")
    expect(errors).to_have_count(1)
    expect(window.language).to_have_text("JSON")

    window.open("config.json")
    expect(window.language).to_have_text("PSL Config (JSON)")
    expect(window.hover("Hot(X")).to_contain_text("arity-mismatch")
    expect(errors).to_have_count(1)

    window.open("heat.data")
    expect(window.language).to_have_text("PSL Config (YAML)")
    expect(window.hover("ajar")).to_contain_text("bad-config")


def test_a_config_is_picked_when_several_fit(open_window, tmp_path):
    rules = write_heat(tmp_path)
    config = (tmp_path / "config.json").read_text().replace('"rules": "model.psl",', "")
    for name in ("config.json", "second.json"):
        (tmp_path / name).write_text(config)
    window = open_window(rules)
    window.command("PSL: Run Inference")
    window.pick("second.json")
    expect(window.status_bar).to_contain_text("PSL: optimal")
    assert "second.json" in (tmp_path / "psl-lsp.toml").read_text()

    window.command("PSL: Choose Config")
    window.pick("Another file")
    window.pick("config.json")
    expect(window.status_bar).not_to_contain_text("PSL: optimal")
    assert "config.json" in (tmp_path / "psl-lsp.toml").read_text()
