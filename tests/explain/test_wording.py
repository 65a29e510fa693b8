import pytest

from psl_lsp.explain.numbers import belief_words, force_text, told_apart, value_text
from psl_lsp.explain.views import AtomQuery, Piece, plain
from tests.explain.models import reasons_of, said, solved

CLAIMS = """
/// @predicate Rain(D): it rains on {D}
/// @predicate Wet(D): the lawn is wet on {D}
/// @predicate Hose(D): the hose runs on {D}
/// @predicate Heat(D): how hot {D} is
/// @constant "mo": Monday
"""


def pinned(folder, rule, observed, **values):
    """The rule first, and constraints that give each target of the one constant `mo` its value."""
    pins = "".join(f"\n{name}(D) = {value} ." for name, value in values.items())
    return solved(folder, rule + pins, observed, {f"{name}/1": "mo" for name in values})


@pytest.mark.parametrize(
    ("rule", "wet", "direction", "expected"),
    [
        (
            "1: Rain(D) -> Wet(D)",
            0.5,
            "up",
            'Since Rain("mo") is 0.8, this value should be at least 0.8, but it is only 0.5.',
        ),
        ("1: Rain(D) -> Wet(D)", 0.9, "up", "this value should be at least 0.8, and at 0.9 it has room to spare."),
        ("1: Rain(D) -> !Wet(D)", 0.5, "down", "this value should be at most 0.2, but it is 0.5."),
        (
            "1: Wet(D) -> Hose(D)",
            0.5,
            "down",
            'Since Hose("mo") is 0.3, this premise should be at most 0.3, but it is 0.5.',
        ),
        (
            "1: Wet(D) & Rain(D) -> Hose(D)",
            0.9,
            "down",
            'Since Rain("mo") is 0.8, while Hose("mo") is 0.3, this premise',
        ),
        ("1: Wet(D) & Hose(D) -> Rain(D)", 0.9, "down", "the rule puts no upper limit on this premise."),
        ("1: Rain(D) & !Wet(D) -> Hose(D)", 0.1, "up", "this value should be at least 0.5, but it is only 0.1."),
        ("1: Rain(D) -> Wet(D) | Hose(D)", 0.1, "up", "this alternative should be at least 0.5, but it is only 0.1."),
        (
            "1: Wet(D) -> Cloud(D)",
            0.1,
            "down",
            'Since Cloud("mo") is absent from the data (0), this premise should be 0',
        ),
        ("1: !Wet(D)", 0.5, "down", "Without other evidence, this value should be 0, but it is 0.5."),
        ("0: !Wet(D)", 0.5, "down", "but it is 0.5. With a weight of 0, the rule has no effect."),
        ("1: Wet(D) = Rain(D)", 0.5, "up", "this value should be 0.8, but it is only 0.5."),
        ("1: Wet(D) = Rain(D)", 0.5, "down", "should be 0.8. At 0.5 it is too low, so for now the pressure is upward."),
        ("1: Wet(D) >= 2 Rain(D)", 0.5, "up", "this value would be too low even at 1."),
        (
            "1: Wet(D) + Hose(D) <= 1",
            0.9,
            "down",
            "the two should add up to at most 1, this value should be at most 0.7",
        ),
        ("1: Rain(D) -> Wet(D)", 0.798, "up", "at least 0.8, but it is only 0.798."),
        ("1: 0.001 Wet(D) <= 0", 0.5, "down", "the rule is met to within 0.001"),
    ],
)
def test_particulars_follow_position_direction_and_state(tmp_path, rule, wet, direction, expected):
    result = pinned(tmp_path, rule, {"Rain/1": "mo 0.8", "Hose/1": "mo 0.3", "Cloud/1": "tu"}, Wet=wet)
    assert expected in said(result, "Wet(mo)", direction)


def test_a_binding_constraint_says_which_way_it_holds(tmp_path):
    result = solved(tmp_path, "Wet(D) = Rain(D) .\n1: !Wet(D)", {"Rain/1": "mo 0.8"}, {"Wet/1": "mo"})
    assert said(result, "Wet(mo)", "up").endswith("this value must be 0.8, and the rule keeps it from falling.")
    assert said(result, "Wet(mo)", "down").endswith("must be 0.8, and it is, with no downward force needed.")


def test_a_sum_names_the_greatest_rivals(tmp_path):
    rules = "Is(+K) = 1 .\n1: Is(K) = Hint(K) ^2"
    result = solved(tmp_path, rules, {"Hint/1": "a 0.1; b 0.6; c 0.3; d 0"}, {"Is/1": "a; b; c; d"})
    assert said(result, "Is(a)", "down").startswith(
        'The other 3 values come to 0.9, from Is("b") (0.6) and Is("c") (0.3). Since all 4 must add up to 1, this value'
    )


def test_a_sum_says_which_rivals_are_undecided(tmp_path):
    result = solved(tmp_path, "Is(+K) = 1 .", {}, {"Is/1": "a; b; c"})
    result.undecided()
    assert 'from Is("b") (undecided, here 0.33) and Is("c") (undecided, here 0.33).' in said(result, "Is(a)", "down")


def test_comments_give_the_words_and_atoms_are_links(tmp_path):
    rules = CLAIMS + "/// @rule rain: Rain on {D} wets the lawn\n1: Rain(D) & Heat(D) & !Hose(D) -> Wet(D) ^2"
    result = pinned(tmp_path, rules, {"Rain/1": "mo", "Heat/1": "mo 0.95", "Hose/1": "tu"}, Wet=0.8)
    assert result.explain("Wet(mo)").sentence == "It is likely that the lawn is wet on Monday (0.8)."
    assert result.explain("Rain(mo)").sentence == "According to the data, it rains on Monday."
    assert result.explain("Heat(mo)").sentence == "According to the data, “how hot Monday is” is 0.95."
    [reason] = result.explainer.reasons("Wet(mo)", 0, "up").items
    assert (reason.ground.rule.label, reason.opening) == ("rain", "Rain on Monday wets the lawn.")
    assert plain(reason.particulars).startswith(
        "Since it rains on Monday, “how hot Monday is” is 0.95 and nothing in the data says that the hose runs on"
    )
    links = [piece for piece in reason.particulars if piece.atom]
    assert links == [Piece("it rains on Monday", 'Rain("mo")'), Piece("how hot Monday is", 'Heat("mo")')]


def test_a_case_has_words_of_its_own(tmp_path):
    cases = '/// @case Wet("tu"): the pond is full\n/// @case Rain("mo"): the week starts with rain\n'
    result = pinned(tmp_path, CLAIMS + cases + "1: Rain(D) -> Wet(D) ^2", {"Rain/1": "mo"}, Wet=0.8)
    assert result.explain("Rain(mo)").sentence == "According to the data, the week starts with rain."
    assert result.explain("Wet(mo)").sentence == "It is likely that the lawn is wet on Monday (0.8)."


def test_a_grade_never_seems_to_cover_a_certain_claim(tmp_path):
    result = pinned(tmp_path, CLAIMS + "1: Hose(D) & Rain(D) -> Wet(D)", {"Rain/1": "mo", "Hose/1": "mo 0.2"}, Wet=0)
    assert said(result, "Wet(mo)", "up").startswith("Since it rains on Monday and it is unlikely that the hose runs")


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("1: Rain(D) -> Wet(D)", "Rain(D) suggests Wet(D)."),
        ("Rain(D) & Hose(E) & D != E -> !Wet(D) .", "Rain(D) and Hose(E) together rule out Wet(D), where D is not E."),
        ("1: !Wet(D) /* note */ ^2", "By default, Wet(D) is false."),
        ("Wet(+D) <= 1 .", "The values of Wet(+D) must add up to at most 1."),
        ("1: Wet(+D) / |D| <= 0.1", "The values of Wet(+D) should average at most 0.1."),
        ("1: Wet(D) = Rain(D)", "Wet(D) should equal Rain(D)."),
        (CLAIMS + "1: Rain(D) -> Wet(D)", "If it rains on D, then as a rule the lawn is wet on D."),
        (CLAIMS + "1: !Rain(D) | Wet(D)", "As a rule, the lawn is wet on D or it is not the case that it rains on D."),
    ],
)
def test_a_rule_without_a_comment_is_paraphrased(tmp_path, rule, expected):
    result = solved(tmp_path, rule, {"Rain/1": "mo", "Hose/1": "tu"}, {"Wet/1": "mo"})
    assert result.rules()[0].rule.description == expected


def test_a_hidden_atom_is_named_only_where_it_matters(tmp_path):
    rules = "/// @hidden Day\n1: Day(D) & Rain(D) -> Wet(D) ^2\n1: !Wet(D) ^2"
    result = solved(tmp_path, rules, {"Day/1": "mo 1; tu 0.5", "Rain/1": "mo; tu"}, {"Wet/1": "mo; tu"})
    assert said(result, "Wet(mo)", "up").startswith('Since Rain("mo") is 1, this value should be 1')
    assert said(result, "Wet(tu)", "up").startswith('Since a helper atom is 0.5 and Rain("tu") is 1')
    assert {atom.predicate for atom in result.explainer.graph(["Wet(mo)"]).atoms} == {"Rain", "Wet"}
    assert result.explainer.atoms(AtomQuery()).total == 4
    assert result.explainer.atoms(AtomQuery(predicate="day")).total == 2


def test_an_authors_wording_is_for_one_position_and_direction_and_only_while_the_rule_pushes(tmp_path):
    rules = """
        /// @up Wet: Water runs over from {D}.
        /// @down 2: {E} is dry.
        1: Next(D, E) & Wet(D) -> Wet(E) ^2
        1: !Wet(D) ^2
    """
    result = solved(tmp_path, rules, {"Next/2": "mo tu; tu we; th tu", "Wet/1": "mo 1; we 0; th 0.1"}, {"Wet/1": "tu"})
    strongest, idle = (plain(one.particulars) for one in reasons_of(result, "Wet(tu)", "up"))
    assert strongest == "Water runs over from mo. This value should be 1, but it is only 0.33."
    assert idle.startswith("Since ")
    assert said(result, "Wet(tu)", "down").startswith("we is dry. This value should be 0")


def test_an_undecided_atom_is_not_graded(tmp_path):
    result = solved(tmp_path, CLAIMS + "1: Rain(D) -> Wet(D)", {"Rain/1": "mo 0.6"}, {"Wet/1": "mo"})
    assert result.explainer.explain("Wet(mo)").range is None
    explanation = result.explain("Wet(mo)")
    assert explanation.sentence.startswith("It is undecided whether the lawn is wet on Monday")
    assert explanation.range.sentence == "Every value from 0.6 to 1 is part of an optimal solution."
    assert result.explainer.glance("Wet(mo)").atom.words == "undecided"


def test_an_undecided_neighbour_says_so(tmp_path):
    result = solved(tmp_path, "1: Hose(D) -> Wet(D)\nWet(D) = 0.5 .", None, {"Wet/1": "mo", "Hose/1": "mo"})
    assert plain(reasons_of(result, "Wet(mo)", "up")[-1].particulars).startswith(
        'Since Hose("mo") is undecided (here 0)'
    )


def test_numbers_hide_no_difference():
    assert [value_text(value) for value in (0, -1e-9, 0.004, 0.5, 0.997, 1)] == ["0", "0", "0.004", "0.5", "0.997", "1"]
    assert told_apart(0.5, 0.5002) == ("0.5", "0.5002")
    assert [force_text(force) for force in (0, 0.012345, 999.7, 20000)] == ["0", "0.0123", "1,000", "20,000"]
    assert [belief_words(value) for value in (0, 0.5, 1)] == [
        "all but ruled out",
        "about as likely as not",
        "all but certain",
    ]
