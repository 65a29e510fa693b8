import itertools

import pytest

import psl_lsp
from psl_lsp.ide.completion import complete
from psl_lsp.ide.hover import hover
from psl_lsp.ide.renaming import renamable
from tests.fixtures import write_files, write_model
from tests.ide.cursor import at_cursor
from tests.sources.orchard import failure, write_sqlite

PRIOR = "1: !Likes(P, B) ^2\n"
TYPES = """\
/// @type Adult: "ann",
///   'b, "c"'
/// @type Child
/// @type Person: Adult, Child
/// @type Book
/// @signature Wrote(Adult, Book)
/// @signature Heard(Child, Book)
/// @targets Likes(Person, Book)
"""
OBSERVED = {"Wrote/2": "ann emma", "Heard/2": "tim kim; sue kim", "Likes/2": "ann emma 0.9; zed ulysses 1"}


def findings(path, *codes):
    return [(found.severity, found.message) for found in psl_lsp.check(path) if found.code in codes]


def test_types_generate_all_targets_that_are_not_listed(tmp_path):
    result = psl_lsp.infer(write_model(tmp_path, TYPES + PRIOR, OBSERVED, {"Likes/2": "tim kim"}))
    every = itertools.product(["ann", 'b, "c"', "tim", "sue"], ["emma", "kim", "ulysses"])
    assert set(result.beliefs("Likes")) == set(every) - {("ann", "emma")}
    assert "duplicate-row" not in {found.code for found in result.diagnostics}
    assert findings(tmp_path, "linqs-differs")[0][1].startswith("LINQS generates no targets")


def test_targets_follow_an_edit_of_the_types(tmp_path):
    for names in (["a"], ["a", "b"]):
        path = write_model(
            tmp_path, f"/// @type T: {', '.join(map(repr, names))}\n/// @targets Is(T)\n1: !Is(X)", {"Is/1": ""}
        )
        assert list(psl_lsp.infer(path).beliefs("Is")) == [(name,) for name in names]


def test_integer_arguments_have_one_spelling(tmp_path):
    rules = '/// @type T: "01", "1", "2", *\n/// @targets Is(T)\n1: !Is(X)'
    path = write_model(tmp_path, rules, {"Is/1": "002"}, options={"runtime.db.intids": True})
    assert list(psl_lsp.infer(path).beliefs("Is")) == [("1",)]
    write_files(tmp_path, rules.replace('"2"', '"two"'))
    assert "The type `T` has the constant `two`" in failure(path)


def test_types_take_constants_from_python(tmp_path):
    types = TYPES.replace("/// @signature Heard(Child, Book)\n", "")
    path = write_files(tmp_path, types + PRIOR + "1: Wrote(P, B) -> Likes(P, B) ^2")
    result = psl_lsp.infer(path, observations={"Wrote": [("ann", "emma")]})
    assert result.beliefs("Likes") == pytest.approx({("ann", "emma"): 0.5, ('b, "c"', "emma"): 0})


def test_a_check_claims_nothing_about_types_from_an_unread_database(tmp_path):
    write_sqlite(tmp_path / "a.db")
    config = write_files(
        tmp_path,
        """
        //- m.yaml
        # /// @type Orchard
        # /// @type Day
        # /// @signature Seen(Orchard, Day)
        # /// @targets Frost(Orchard)
        rules: ["1: Seen(O, D) -> Frost(O) ^2", "1: !Frost(O) ^2"]
        predicates:
          Seen/2: {observations: [{database: "sqlite:///a.db", table: seen}]}
          Frost/1: {}
        """,
    )
    assert {found.code for found in psl_lsp.check(config)} == {"linqs-differs"}
    assert set(psl_lsp.infer(config).beliefs("Frost")) == {("hill top",), ("mühle",)}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Likes(Person", "Likes(Persons", "`Persons` is no type."),
        ("Likes(Person, Book)", "Likes(Person)", "`Likes` takes 2 arguments, but has 1 here."),
        ("@targets Likes", "@targets Like", "`Like` is not declared"),
        ('"ann",', "ann,", "`ann` is no type. A constant needs quotes."),
        ('"ann",', "12,", "but found `12`."),
        ("@type Child", "@type Child\n/// @type Child", "`Child` is already declared on line 3."),
        ("Heard(Child, Book)", "Wrote(Child, Book)", "`Wrote` already has types on line 6."),
    ],
)
def test_a_faulty_type_stops_the_run(tmp_path, old, new, message):
    assert message in failure(write_model(tmp_path, TYPES.replace(old, new) + PRIOR, OBSERVED))


def test_too_many_targets_are_refused(tmp_path):
    path = write_model(tmp_path, "/// @type T: 'a', 'b'\n/// @targets Is(" + "T, " * 69 + "T)\n", {"Is/70": ""})
    assert "and the limit is 10,000,000" in failure(path)


@pytest.mark.parametrize(
    ("rule", "messages"),
    [
        ("Wrote(A, B) & Heard(C, B) -> Likes(A, B) | Likes(C, B)", []),
        ("Wrote('ann', B) -> Likes('anyone', B)", []),
        ("Wrote(A, B) -> Likes(A, A)", ["`A` has the type `Book` in `Likes`, but `Adult` in `Wrote`."]),
        ("Likes(A, B) & Wrote(A, B) -> Heard(A, B)", ["`A` has the type `Child` in `Heard`, but `Adult` in `Wrote`."]),
        ("Likes(+P, B) <= 1 {P: Wrote(B, B)}", ["`B` has the type `Adult` in `Wrote`, but `Book` in `Likes`."]),
        ("Wrote('Ann', B) -> Likes('Ann', B)", ["`'Ann'` is not among the constants of the type `Adult`."]),
    ],
)
def test_a_variable_at_two_types(tmp_path, rule, messages):
    found = findings(write_files(tmp_path, f"{TYPES}1: {rule}"), "type-mismatch")
    assert [message.removesuffix(" No constant has both.") for _, message in found] == messages


def test_types_that_share_a_constant_or_include_each_other_agree(tmp_path):
    types = "/// @type A: 'x', 'y'\n/// @type B: 'y', C\n/// @type C: B\n/// @signature P(A, B)\n/// @signature Q(C)\n"
    assert findings(write_files(tmp_path, types + "1: P(X, X) -> Q(X)"), "type-mismatch", "bad-type") == []


def test_the_editor_knows_types(tmp_path):
    def at(old, new):
        return at_cursor(tmp_path, (TYPES + PRIOR).replace(old, new), OBSERVED)

    assert '`"ann"`' in hover(*at("(Person", "(Per$0son")).markdown
    assert "Types: `Person`, `Book`. Each atom" in hover(*at("!Likes", "!Li$0kes")).markdown
    assert renamable(*at("@signature Wrote", "@signature Wr$0ote")).name.key == "WROTE"
    assert {"@type", "@signature", "@targets"} < {item.label for item in complete(*at("@targets", "@t$0")).items}
    assert [item.label for item in complete(*at("@targets Likes", "@targets Li$0")).items] == ["Likes"]
    for old, new in (("(Person, Book", "(Person, B$0"), ("Adult, Child", "$0")):
        assert [item.label for item in complete(*at(old, new)).items] == ["Adult", "Child", "Person", "Book"]
