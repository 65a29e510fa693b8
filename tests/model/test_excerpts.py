"""Inline rules: each word maps to its place in the file, and an edit there means what it says."""

import re
from pathlib import Path

import pytest

from psl_lsp.model.reading import read_config
from psl_lsp.source import Source, Span

CONFIGS = [
    ("a.json", r'{"rules": ["1: Alpha(X) -> Beta(X)"]}'),
    ("a.json", r'{"rules": ["1:\tAlpha(\"\u0283\ud83d\ude00\", X)\n  -> Beta(X)"]}'),
    ("a.json", r"""{'rules': ['1: Alpha(\'😀\', "\\t", X) -> Beta(X)']}"""),
    ("a.yaml", "# ʃ😀\nrules:\n- Alpha(X) -> Beta(X) .\n"),
    ("a.yaml", "rules:\n  - Alpha(X)\n      -> Beta(X) .\n"),
    ("a.yaml", "rules:\n  - &first '1: Alpha(''a'', X)\n\n    -> Beta(X)'\n"),
    ("a.yaml", 'rules:\n  - "1: Alpha(\\"\\x41\\U0001F600\\", X) \\\n    \\ ->\\u0020\n    \\tBeta(X)"\n'),
    ("a.yaml", "rules:\n  - |\n    1: Alpha(X)  # why\n      -> Beta(X)\n\n"),
    ("a.yaml", "rules:\r\n  - >- # why\r\n\r\n    1: Alpha(X)\r\n    -> Beta(X)\r\npredicates: {}\r\n"),
]


def excerpt_in(name, text):
    config = read_config(Source(Path(name), text))
    assert config.diagnostics == []
    return config.rules[0].content


def edited(name, text, word, new):
    excerpt = excerpt_in(name, text)
    edit = excerpt.edit(Span(*re.search(word, excerpt.text).span()), new)
    start, end = excerpt.source.span_of(edit.location)
    return excerpt_in(name, text[:start] + edit.text + text[end:]).text


@pytest.mark.parametrize(("name", "text"), CONFIGS)
def test_words_map_to_the_file(name, text):
    excerpt = excerpt_in(name, text)
    words = list(re.finditer(r"Alpha|Beta|X|->", excerpt.text))
    assert len(words) == 5
    for word in words:
        start, end = excerpt.file_span(Span(*word.span()))
        assert text[start:end] == word[0]
        assert excerpt.text_offset(start + len(word[0]) - 1) == word.end() - 1


@pytest.mark.parametrize(("name", "text"), CONFIGS)
def test_edits_are_escaped(name, text):
    new = "Gamma('a', \"b\\t\")\n& Beta"
    assert edited(name, text, "Beta", new).split() == excerpt_in(name, text).text.replace("Beta", new).split()


def test_edits_to_a_bare_rule_avoid_the_signs_of_yaml():
    text = "rules:\n- Alpha(X) -> Beta(X) .\n"
    assert edited("a.yaml", text, "Alpha", "!Alpha") == "~Alpha(X) -> Beta(X) ."
    assert edited("a.yaml", text, r"\.", ". {X: X != 'a!'}") == "Alpha(X) -> Beta(X) . {X:X != 'a!'}"
