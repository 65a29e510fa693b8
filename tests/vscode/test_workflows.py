"""Each test opens a window, which is slow, so each follows one piece of work from start to end."""

import json
import re
from contextlib import suppress

import psutil
from playwright.sync_api import expect

from tests.api.orchards import RULES as ORCHARD_RULES
from tests.api.orchards import write_orchards
from tests.fixtures import write_files, write_model
from tests.vscode.workbench import button, press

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


def servers():
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if process.cmdline()[-1:] == ["server"]:
                yield process


def test_a_mistake_is_underlined_as_it_is_typed(open_window, tmp_path):
    window = open_window(write_heat(tmp_path))
    window.type_at_end("1.0: Lit(X) -> Hot(Other) ^2")
    expect(window.page.locator(".squiggly-error")).to_have_count(1)
    window.expect_hover("Other", window.hover.filter(has_text="unbound-variable"))

    window.command("PSL: Run Inference")
    expect(window.status_bar).to_contain_text("PSL: failed")
    expect(window.panel.get_by_role("main")).to_contain_text("The run failed")


def test_explaining_and_steering(open_window, tmp_path):
    window = open_window(write_heat(tmp_path))
    panel, belief = window.panel, window.panel.get_by_label("Belief", exact=True)
    window.page.locator(".codelens-decoration a", has_text="Run").first.click()
    expect(window.status_bar).to_contain_text("PSL: optimal")
    expect(panel.get_by_role("listbox").get_by_role("option")).to_have_text([re.compile("0.40"), re.compile("0.20")])

    def follow_the_hover():
        window.ask_for_hover("Hot(Y)")
        window.hover.locator("li", has_text='Hot("pot")').get_by_role("link").dispatch_event("click")

    window.persist(follow_the_hover)
    expect(panel.get_by_role("heading", level=1)).to_contain_text("pot is hot")
    expect(belief).to_have_text("0.20")

    not_lower = panel.get_by_role("region", name="Why is the value not lower?")
    expect(not_lower).to_contain_text("Heat spreads.")
    press(not_lower.get_by_title('Hot("stove")'))
    expect(belief).to_have_text("0.40")

    press(button(panel, "Fix…"))
    panel.get_by_label("Value", exact=True).fill("1")
    press(button(panel, "Fix"))
    expect(belief).to_have_text("1.00")
    expect(panel.get_by_label("What moved", exact=True)).to_contain_text('Hot("pot")0.20 → 0.50')
    expect(button(panel, "1 decision")).to_be_visible()

    press(button(panel, "Undo"))
    expect(belief).to_have_text("0.40")
    expect(button(panel, "1 decision")).to_have_count(0)
    press(button(panel, "Back"))
    expect(belief).to_have_text("0.20")

    press(panel.get_by_role("tab", name="Decisions"))
    press(button(panel, "Redo"))
    expect(button(panel, "1 decision")).to_be_visible()
    press(button(panel, "Back"))
    expect(belief).to_have_text("0.50")

    window.reload()
    expect(panel.get_by_role("heading", level=1)).to_contain_text("pot is hot")
    expect(belief).to_have_text("0.50")


def test_a_run_is_cancelled_and_another_loses_its_server(open_window, tmp_path):
    endless = "WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up WHERE n < 0"
    sources = {"Hot/1": {"targets": [{"database": "sqlite:///empty.db", "query": endless}]}}
    (tmp_path / "endless.json").write_text(json.dumps({"rules": ["1.0: !Hot(X) ^2"], "predicates": sources}))
    (tmp_path / "empty.db").touch()
    write_heat(tmp_path)
    window = open_window(tmp_path / "endless.json")
    main = window.panel.get_by_role("main")
    expect(window.language).to_have_text("PSL Config (JSON)")
    window.command("PSL: Run Inference")
    press(button(main, "Cancel"))
    press(button(main, "Run inference"))
    expect(window.status_bar).to_contain_text("PSL: running")

    # Those of earlier windows may not have ended yet.
    max(servers(), key=lambda process: process.create_time()).kill()
    expect(window.notification("The PSL server has died")).to_be_visible()
    expect(main).to_contain_text("No result yet")
    window.open("model.psl")
    window.command("PSL: Run Inference")
    expect(main).to_contain_text("stove")


def test_the_panel_follows_the_cursor_and_the_edits(open_window, tmp_path):
    window = open_window(write_heat(tmp_path))
    panel = window.panel
    window.command("PSL: Run Inference")
    expect(panel.get_by_role("listbox")).to_contain_text("stove")
    window.click_text("Near(X, Y)")
    expect(panel.get_by_role("heading", level=1)).to_have_text("Heat spreads.")

    press(button(panel, "Switch off"))
    expect(panel.get_by_label("What moved", exact=True)).to_contain_text('Hot("pot")0.20 → 0.00')
    press(button(panel, "Discard"))

    press(button(panel, "Pin: stop following the cursor"))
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
    press(atoms)

    press(button(panel, "What if…"))
    panel.get_by_label("Value", exact=True).fill("1")
    press(button(panel, "Try"))
    expect(moved).to_contain_text('Hot("pot")0.20 → 0.50')
    press(panel.get_by_role("tab", name="Runs"))
    panel.get_by_label("Name of the run").fill("blaze")
    press(button(panel, "Save"))
    expect(panel.get_by_role("heading", name="1 saved run")).to_be_visible()
    press(button(panel, "Discard"))
    expect(button(panel, "Discard")).to_have_count(0)
    press(button(panel, "Open"))
    expect(panel.get_by_text("Showing “blaze”.")).to_be_visible()
    press(button(panel, "Close"))
    press(button(panel, "Delete blaze"))
    press(button(window.dialog, "Delete"))
    expect(panel.get_by_role("heading", name="0 saved runs")).to_be_visible()

    window.click_text("Near(X, Y)")
    panel.get_by_label("Weight", exact=True).fill("0")
    press(button(panel, "Try weight"))
    expect(moved).to_contain_text('Hot("pot")0.20 → 0.00')


def test_constants_stay_text(open_window, tmp_path):
    image, link = "<img/src=x/onerror=alert(1)>", "[x](command:psl.showLog)"
    window = open_window(write_heat(tmp_path, image, link))
    panel = window.panel
    window.command("PSL: Run Inference")
    expect(window.status_bar).to_contain_text("PSL: optimal")
    press(panel.get_by_role("option", name=link))
    for aspect in ("Reasons", "Chain", "Graph"):
        press(panel.get_by_role("tab", name=aspect))
        expect(panel.get_by_role("article")).to_contain_text(image)
        expect(panel.locator("img, a[href^=command]")).to_have_count(0)

    markup = window.page.locator("img, a[data-href*='command:psl.showLog']")
    window.expect_hover("Hot(Y)", window.hover.filter(has_text=link).filter(has_text=image).filter(has_not=markup))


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
    window.expect_hover("Hot(X", window.hover.filter(has_text="arity-mismatch"))
    expect(errors).to_have_count(1)

    window.open("heat.data")
    expect(window.language).to_have_text("PSL Config (YAML)")
    window.expect_hover("ajar", window.hover.filter(has_text="bad-config"))


def test_a_config_is_picked_when_several_fit(open_window, tmp_path):
    rules = write_heat(tmp_path)
    config = (tmp_path / "config.json").read_text().replace('"rules": "model.psl",', "")
    (tmp_path / "second.json").write_text(config)
    (tmp_path / "config.json").write_text(config.replace("Lit_observations.txt", "unlit.txt"))
    (tmp_path / "unlit.txt").write_text("stove\t0\n")
    window = open_window(rules)
    window.command("PSL: Run Inference")
    window.pick("second.json")
    expect(window.status_bar).to_contain_text("PSL: optimal")
    assert "second.json" in (tmp_path / "psl-lsp.toml").read_text()

    window.command("PSL: Choose Config")
    window.pick("Another file")
    window.pick("config.json")
    # Live mode reads no other data, so this state lasts.
    expect(window.status_bar).to_contain_text("PSL: stale")
    assert "config.json" in (tmp_path / "psl-lsp.toml").read_text()


def test_scoring_and_accepting_learned_weights(open_window, tmp_path):
    (tmp_path / "model.psl").write_text("\n".join(ORCHARD_RULES) + "\n")
    write_orchards(tmp_path, rules="model.psl")
    window = open_window(tmp_path / "model.psl")
    page, panel = window.page, window.panel
    window.command("PSL: Run Inference")
    press(panel.get_by_role("tab", name="Scores"))
    expect(panel.get_by_role("region", name="Worst errors").get_by_role("link")).to_have_count(10)
    press(panel.get_by_role("button", name="Switch each rule off in turn"))
    contributions = panel.get_by_role("region", name="What each rule contributes")
    expect(contributions.get_by_role("row", name="Sensor").get_by_title("better")).to_be_visible()

    window.command("PSL: Learn Weights")
    expect(page.locator(".monaco-diff-editor .line-insert")).to_have_count(3)
    press(button(page, "Accept Weights"))
    expect(page.locator(".tab", has_text="learned weights")).to_have_count(0)
    window.command("PSL: Run Inference")
    expect(panel.get_by_role("row", name="RMSE").get_by_title("better")).to_be_visible()
