"""Definition, references and rename."""

from textwrap import dedent

import pytest

from psl_lsp.diagnostics import UsageError
from psl_lsp.files import read_source
from psl_lsp.ide.navigation import definition, highlights, links, references
from psl_lsp.ide.relatives import models_in, relatives_of
from psl_lsp.ide.renaming import rename
from tests.ide.cursor import applied, at_cursor, places, text_at

FAMILY = """
    //- model.psl
    /// @predicate Knows(A, B): {A} Knows {B}
    /// @up knows: {X} met "Knows".
    1: Met(X, "Knows") -> Kn$0ows(X, X) // Knows(
    1: !KNOWS(X, Y) &
    //- eval.json
    {"rules": "model.psl", "learn": {"rules": "extra.psl"}, "predicates": {"Knows/2": {}, "Met/2": {}}}
    //- extra.psl
    1: !Knows(A, B)
    //- far/other.yaml
    rules: ../extra.psl
    infer: {rules: ["1: !knows('Knows', A)"]}
    predicates: {Knows/2: {}, Sees/2: {}}
    //- stranger/model.psl
    1: !Knows(A, B)
    //- stranger/model.data
    predicates: {Knows/2: open, Likes/2: open}
    targets: {knows: t.txt}
"""


def renamed(folder, fixture, new_name):
    snapshot, offset = at_cursor(folder, fixture)
    return applied(rename(snapshot, offset, new_name, relatives_of(snapshot.model, models_in([folder], read_source))))


@pytest.mark.parametrize(
    ("fixture", "expected"),
    [
        (FAMILY, "eval.json:1 Knows"),
        ("1: !a$0(X)\n/// @predicate A(X): it", "model.psl:2 A"),
        ("1: !A(X)\n1: a$0(X) -> B(X)", "model.psl:1 A"),
        ("1: B(X$0) <-\n A(X)", "model.psl:2 X"),
        ("1: |Y$0| B(X) <=\n A(X, +Y)", "model.psl:2 Y"),
        ("/// @rule r: {X$0}\n1: !A(X)", "model.psl:2 X"),
        ("/// @constant 'e': English\n1: !A(X, \"$0e\")", "model.psl:1 'e'"),
        ('//- c.json\n{"rules": "m$0.psl", "predicates": {"A/1": {}}}\n//- m.psl\n1: !A(X)', "m.psl:1 "),
    ],
)
def test_definition(tmp_path, fixture, expected):
    assert places([definition(*at_cursor(tmp_path, fixture))]) == [expected]


def test_references_reach_related_models_and_highlights_stay_in_the_file(tmp_path):
    snapshot, offset = at_cursor(tmp_path, FAMILY)
    own = ["model.psl:1 Knows", "model.psl:2 knows", "model.psl:3 Knows", "model.psl:4 KNOWS"]
    assert places(highlights(snapshot, offset)) == own
    found = references(snapshot, offset, relatives_of(snapshot.model, models_in([tmp_path], read_source)))
    assert places(found) == ["eval.json:1 Knows", "extra.psl:1 Knows", "other.yaml:2 knows", "other.yaml:3 Knows", *own]


def test_renaming_a_predicate_changes_every_related_file_and_no_other_text(tmp_path):
    texts = renamed(tmp_path, FAMILY, "Trusts")
    assert texts.keys() == {"model.psl", "eval.json", "extra.psl", "other.yaml"}
    assert texts["model.psl"] == dedent("""\
        /// @predicate Trusts(A, B): {A} Knows {B}
        /// @up Trusts: {X} met "Knows".
        1: Met(X, "Knows") -> Trusts(X, X) // Knows(
        1: !Trusts(X, Y) &
    """)
    assert "\"1: !Trusts('Knows', A)\"]}\npredicates: {Trusts/2" in texts["other.yaml"]


def test_renaming_from_a_data_file_reaches_the_other_split(tmp_path):
    config = "predicates: {P/1: open}\ntargets: {p: t.txt}\n"
    fixture = f"//- m-eval.data\n{config.replace('{p', '{$0p')}//- m-learn.data\n{config}//- m.psl\n1: !P(X)"
    new = "predicates: {Q/1: open}\ntargets: {Q: t.txt}\n"
    assert renamed(tmp_path, fixture, "Q") == {"m-eval.data": new, "m-learn.data": new, "m.psl": "1: !Q(X)"}


@pytest.mark.parametrize(
    ("fixture", "expected"),
    [
        (
            "/// @rule r: {Y}, not Y\n1: A(X, +Y$0) / | Y | <= 1 {Y: B(Y, 'Y')} 1: !A(X, Y)",
            "/// @rule r: {New}, not Y\n1: A(X, +New) / | New | <= 1 {New: B(New, 'Y')} 1: !A(X, Y)",
        ),
        (
            "/// @predicate A(X): {X$0}\n/// or {X}\n1: !A(X)",
            "/// @predicate A(New): {New}\n/// or {New}\n1: !A(X)",
        ),
        ("1: A(x, X$0) & X(X) ->", "1: A(x, New) & X(New) ->"),
    ],
)
def test_renaming_a_variable_stays_in_its_scope(tmp_path, fixture, expected):
    assert renamed(tmp_path, fixture, "New") == {"model.psl": expected}


@pytest.mark.parametrize(
    ("fixture", "new_name", "reason"),
    [
        (FAMILY, "met", "already is a predicate"),
        (FAMILY, "Sees", "other.yaml"),
        (FAMILY, "No", "YAML"),
        (FAMILY.replace("Sees/2: {}}", "Sees/2: {}"), "Trusts", "`other.yaml` has errors"),
        ("1: A(X$0, Y) -> B(X)", "Y", "already is a variable"),
        ("1: !A(X$0)", "_x", "start with a letter"),
        ("1: !A$0(X)", "2ʃ", "no name"),
        ("1: !A(X, 'c$0')", "d", "constant"),
        ("1.$00: !A(X)", "d", "Only predicates and variables"),
    ],
)
def test_a_rename_that_would_change_the_meaning_is_refused(tmp_path, fixture, new_name, reason):
    with pytest.raises(UsageError, match=reason):
        renamed(tmp_path, fixture, new_name)


def test_a_config_links_to_the_files_that_exist(tmp_path):
    fixture = "//- m.data\n$0predicates: {P/1: open}\ntargets: {P: [t.txt, gone.txt]}\n//- t.txt\na"
    [(location, path)] = links(at_cursor(tmp_path, fixture)[0])
    assert (text_at(location), path) == ("t.txt", tmp_path / "t.txt")
