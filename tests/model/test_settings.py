import pytest

from psl_lsp.diagnostics import ModelError
from psl_lsp.settings import Settings, load_settings, save_choice
from tests.fixtures import write_files


def test_the_nearest_file_that_speaks_to_us_holds(tmp_path):
    write_files(
        tmp_path,
        """
        //- pyproject.toml
        [tool.psl-lsp]
        select = ["syntax-error"]
        exclude = ["old/"]
        max-groundings = 1e6
        configs = {"a/m.psl" = "a/m.json"}
        //- a/pyproject.toml
        dependencies = ["psl-lsp"] this is broken
        //- b/psl-lsp.toml
        ignore = ["linqs-differs"]
        """,
    )
    outer, inner = load_settings(tmp_path / "a/m.psl"), load_settings(tmp_path / "b")
    assert (outer.select, outer.exclude, outer.max_groundings) == (("syntax-error",), ("old/",), 1_000_000)
    assert outer.configs == {tmp_path / "a/m.psl": tmp_path / "a/m.json"}
    assert (inner.select, inner.ignore, inner.diagnostics) == (None, ("linqs-differs",), ())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('ignroe = ["a"]', "Did you mean `ignore`?"),
        ('ignore = "a"', "a list of diagnostic codes"),
        ("max-groundings = true", "a number above 0"),
        ("max-groundings = nan", "a number above 0"),
        ("configs = {a = 1}", "a table"),
        ("ignore = [", "not valid TOML"),
        ("ignore = = 1", "not valid TOML"),
        pytest.param("ignore = " + "[" * 5000, "nested too deeply", id="nested"),
    ],
)
def test_an_invalid_setting_keeps_its_default(tmp_path, line, words):
    (tmp_path / "pyproject.toml").write_text(f"[tool.other]\nignore = 1\n[tool.psl-lsp] # ignore\n{line}\n")
    settings = load_settings(tmp_path)
    (found,) = settings.diagnostics
    assert (found.code, found.location.line) == ("bad-settings", 3)
    assert words in found.message
    assert (settings.ignore, settings.max_groundings, settings.configs) == ((), Settings().max_groundings, {})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("psl-lsp.toml", '# Kept.\r\nignore = ["a"] # Also kept.\r\n'),
        ("psl-lsp.toml", 'ignore = ["a"]\n[configs] # Kept.\n'),
        ("pyproject.toml", '[tool.psl-lsp]\n# Kept.\nignore = ["a"]\n\n[tool.other]\nx = 1\n'),
        ("pyproject.toml", '[tool]\n# Kept.\npsl-lsp = {ignore = ["a"]}\n'),
        ("pyproject.toml", '[tool]\n# Kept.\npsl-lsp.ignore = ["a"]\nother.x = 1\n'),
    ],
)
def test_saving_a_choice_keeps_the_rest(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    rules = tmp_path / "a/m.psl"
    for config in ("first.json", "second.json"):
        assert save_choice(rules, tmp_path / config, tmp_path / "a") == tmp_path / name
    settings = load_settings(rules)
    assert (settings.configs, settings.ignore) == ({rules: tmp_path / "second.json"}, ("a",))
    assert all(line in settings.source.text for line in text.splitlines(keepends=True) if "#" in line)


def test_saving_starts_a_file_but_never_overwrites_a_broken_one(tmp_path):
    file = save_choice(tmp_path / "a/m.psl", tmp_path / "a/c.json", tmp_path)
    assert (file, file.read_text()) == (tmp_path / "psl-lsp.toml", '[configs]\n"a/m.psl" = "a/c.json"\n')
    file.write_text("ignore = [")
    with pytest.raises(ModelError):
        save_choice(tmp_path / "a/m.psl", tmp_path / "a/c.json", tmp_path)
    assert file.read_text() == "ignore = ["
