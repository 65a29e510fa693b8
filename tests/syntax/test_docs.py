"""Reading `///` comments."""

import pytest

from psl_lsp.model.loading import load_model
from tests.fixtures import write_files


def described(folder, fixture):
    """The name and description of each rule."""
    model = load_model(write_files(folder, fixture))
    found = (model.docs.rules.get(statement) for statement in model.statements)
    return [rule and (rule.name, rule.description) for rule in found]


def test_every_tag(tmp_path):
    fixture = """
        /// @predicate Knows(A, B): {A} knows
        ///   {B} well
        /// @constant 'it\\'s': It Is
        /// @hidden Block
        /// @rule prior: Few do.
        /// @DOWN 1: {A} is shy
        1: !Knows(A, B)
        """
    docs = load_model(write_files(tmp_path, fixture)).docs
    knows = docs.predicates["KNOWS"]
    assert knows.text == "{A} knows {B} well"
    assert [part.text for part in knows.parameters] == [part.text for part in knows.placeholders()] == ["A", "B"]
    assert (docs.constants, docs.hidden, docs.problems) == ({"it's": "It Is"}, {"BLOCK"}, [])
    [rule] = docs.rules.values()
    assert (rule.name, rule.description) == ("prior", "Few do.")
    assert [(note.tag, note.name, note.text) for note in rule.wordings] == [("down", "1", "{A} is shy")]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_comment(newline, tmp_path):
    text = "/// @predicate T(X): true\n\n/// First\n/// line.\n1: !T(X)\n1: !U(X)\n".replace("\n", newline)
    assert described(tmp_path, text) == [("", "First line."), None]


def test_a_comment_describes_the_rule_that_it_trails_or_is_in(tmp_path):
    fixture = """
        1: !T(X)  /// Trailing.
        /// Leading.
        1: !U(X)
        1: T(X)  /// Inside.
           -> U(X)
        1: !V(X)
        """
    assert described(tmp_path, fixture) == [("", "Trailing."), ("", "Leading."), ("", "Inside."), None]


def test_text_before_a_bare_name_is_its_description(tmp_path):
    assert described(tmp_path, "/// Few do.\n/// @rule prior\n1: !T(X)\n") == [("prior", "Few do.")]


def test_nothing_broken_passes_to_the_next_rule(tmp_path):
    fixture = """
        /// @rule broken: Half typed.
        1: T(X) ->
        1: !U(X)
        /// @oops
        /// Its second line.
        1: !V(X)
        """
    assert described(tmp_path, fixture) == [None, None]


def test_comments_around_and_in_the_strings_of_a_config(tmp_path):
    fixture = r"""
        //- model.json
        {"predicates": {"T/1": {}, "U/1": {}, "V/1": {}}, "rules": [
          /// @rule outer: Before the string.
          "1: !T(X)",
          "/// In\n/// it.\n1: !U(X)",
          "1: !V(X)", /// After it.
        ]}
        """
    assert described(tmp_path, fixture) == [("outer", "Before the string."), ("", "In it."), ("", "After it.")]
