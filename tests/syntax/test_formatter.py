import json
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from random import Random
from textwrap import dedent, indent

import pytest
import yaml

from psl_lsp.files import read_source
from psl_lsp.model.forms import structure
from psl_lsp.model.loading import read_document
from psl_lsp.model.reading import is_psl_config, read_config
from psl_lsp.source import Source, edited
from psl_lsp.syntax.formatter import format_edits
from psl_lsp.syntax.layout import WIDTH
from psl_lsp.syntax.lexer import tokenize
from tests.differential.models import ARITIES, RandomModel
from tests.fixtures import SHARED, needs_shared
from tests.lint.wild_rules import WildRules

OPERATORS = set("&|!~=<>%^-")
GAPS = ["", "", " ", " ", " ", " ", "  ", "\t", "\n", "\n\n  ", " /* c */", " // d \n", "\n# e\n", "/* f\n */"]
READ_WITH_LINQS = """
import json, pathlib, sys, jpype, pslpython
jpype.startJVM(classpath=[pathlib.Path(pslpython.__file__).with_name("psl-runtime.jar")])
psl = jpype.JPackage("org").linqs.psl
arities, texts = json.load(sys.stdin)
for name, arity in arities.items():
    psl.model.predicate.StandardPredicate.get(name, *[psl.model.term.ConstantType.UniqueStringID] * arity)
def reading(text):
    try:
        return str([str(rule) for rule in psl.parser.ModelLoader.load(text).getRules()])
    except jpype.JException:
        return "refused"
print(json.dumps([reading(text) for text in texts]))
"""


def formatted(text, name="model.psl"):
    source = Source(Path(name), text)
    edits = format_edits(read_document(source))
    spans = [source.span_of(edit.location) for edit in edits]
    assert all(first.end <= second.start for first, second in pairwise(spans))
    return edited(text, zip(spans, (edit.text for edit in edits), strict=True))


def check(text, expected=None, name="model.psl"):
    """The meaning and the comments stay, and a second pass changes nothing."""
    result = formatted(text, name)
    assert result == (result if expected is None else expected)
    assert meaning(result, name) == meaning(text, name)
    assert formatted(result, name) == result
    return result


def meaning(text, name):
    document = read_document(Source(Path(name), text))
    rules = [
        (
            [structure(root) for root in statement.rule.roots],
            getattr(statement.rule, "relation", None),
            # LINQS goes by the parentheses in places where we do not, so all but operators and space must stay.
            [character for character in statement.text if not character.isspace() and character not in OPERATORS],
        )
        for statement in document.statements
    ]
    return rules, [rule.text for rule in document.broken], [comment.text.rstrip() for comment in document.comments]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  1.0 :A( X ,'a' )&&~ B(X,Y)>>C(X)||D(X)^2", "1.0: A(X, 'a') & !B(X, Y) -> C(X) | D(X) ^2"),
        ('C(X)<<A(X)&(X-Y)& X~ =Y&(X^Y)&!(X= ="b").', 'C(X) <- A(X) & (X != Y) & X != Y & (X % Y) & !(X == "b") .'),
        ("- 1:2A(X,+ Y)/| Y |-- 1e-3*B(X)<=1-0.5{Y:P(Y)}", "-1: 2 A(X, +Y) / |Y| - -1e-3 * B(X) <= 1 - 0.5 {Y: P(Y)}"),
        ("1:@Max [1,2]*A(X)+@Min (1,-2)=( ( B(X) ) )", "1: @Max[1, 2] * A(X) + @Min(1, -2) = ((B(X)))"),
        ("1: A(X) = 1 2: B(X) = 0 C(X) = 1 .", "1: A(X) = 1\n2: B(X) = 0\nC(X) = 1 ."),
        ("1: A(X) &\nB(X,\nY) ->\n\n C(X)\n^2", "1: A(X)\n    & B(X, Y)\n    -> C(X) ^2"),
        ("1: (A(X)\n& B(X)) -> C(X)", "1: (A(X)\n        & B(X)) -> C(X)"),
        ("1: A(X) & // why \nB(X) -> C(X)/*so*/", "1: A(X) &  // why\n    B(X) -> C(X) /*so*/"),
        ("\n\n  #one\n\n\n\n/// two\t\n\t1: !A(X) //three\n\n\n", "#one\n\n/// two\n1: !A(X)  //three"),
        (
            "1: !A(X)\n  /* kept\n     aligned */\n/* a */1: !B(X)",
            "1: !A(X)\n  /* kept\n     aligned */\n/* a */ 1: !B(X)",
        ),
        ("1: !A('a  ,\n b')", "1: !A('a  ,\n b')"),
    ],
)
def test_style(text, expected):
    check(text, expected + "\n")


def test_a_long_rule_breaks_at_its_loosest_joints():
    body = " & ".join(f"Neighbours(Orchard{number}, Orchard{number + 1})" for number in range(5))
    expected = """\
        1: Neighbours(Orchard0, Orchard1) & Neighbours(Orchard1, Orchard2) & Neighbours(Orchard2, Orchard3)
            & Neighbours(Orchard3, Orchard4) & Neighbours(Orchard4, Orchard5)
            -> Frost(Orchard5) | Hail(Orchard5) ^2
        """
    check(f"1: {body} -> Frost(Orchard5) | Hail(Orchard5) ^2", dedent(expected))


def test_the_width_is_exact_and_leaves_out_comments():
    fitting = f"1: A('{'a' * (WIDTH - 16)}') -> B(X)"
    assert len(fitting) == WIDTH
    check(f"{fitting}  // why\n", f"{fitting}  // why\n")
    assert check(fitting.replace("B", "BB")).endswith("')\n    -> BB(X)\n")


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_ends_stay(newline):
    check(
        "1:A(X)&\nB(X)->C(X) 2:!C(X)".replace("\n", newline),
        "1: A(X)\n    & B(X) -> C(X)\n2: !C(X)\n".replace("\n", newline),
    )


def test_a_broken_rule_stays_as_it_is():
    check("1:A(X)->B(X)\n  2:A(X)  &&  // what?  \n3:~B(X)", "1: A(X) -> B(X)\n  2:A(X)  &&  // what?  \n3: !B(X)\n")
    check("1:~B(X)\n/* open  \n2:~C(X)", "1: !B(X)\n/* open  \n2:~C(X)")
    check("", "")


def test_a_file_stays_as_it_is_if_a_stray_quote_would_find_a_partner():
    check("1: !A(') 1:~B(X,\n'a')", "1: !A(') 1:~B(X,\n'a')")


def test_rules_in_json_keep_their_escapes():
    text = r"""{ "rules" : [" 1:A(X,\"\u00e9\")>>B(X)  ", '1:~B(\'a\') // x', "1:A(X)\n->B(X"],"predicates":{}}"""
    expected = r"""{ "rules" : ["1: A(X, \"\u00e9\") -> B(X)", '1: !B(\'a\') // x', "1:A(X)\n->B(X"],"predicates":{}}"""
    check(text, expected, "model.json")


def test_rules_in_yaml_keep_their_style():
    text = """\
        predicates: {}
        rules:
          - ~A(X)||~B(X).   # plain
          - A(+Y)=1.{Y:B(Y)}
          - '1:A(''a'')>>B(X)'
          - "1:A(X)&& \\
            B(X)
            >>C(X)"
          - >
            1:A(X)&&
            B(X)>>C(X)
        """
    expected = """\
        predicates: {}
        rules:
          - ~A(X) | ~B(X) .   # plain
          - A(+Y) = 1 . {Y:B(Y)}
          - '1: A(''a'') -> B(X)'
          - "1: A(X) & \\
            B(X)
            -> C(X)"
          - >
            1: A(X) &
            B(X) -> C(X)
        """
    check(dedent(text), dedent(expected), "model.yaml")


def random_rules(seed):
    return [
        *(rule.text for rule in RandomModel(seed).rules),
        *(WildRules(seed + number / 8).rule() for number in range(3)),
    ]


def scrambled(rule, random, gaps):
    return "".join(token + " " * (token == "/") + random.choice(gaps) for token in tokenize(rule))


@pytest.mark.parametrize("seed", range(15))
def test_spacing_plays_no_part_in_the_result(seed):
    random, rules = Random(seed), random_rules(seed)[:6]
    result = check("\n".join(scrambled(rule, random, [" ", "  ", "\t"]) for rule in rules))
    assert result == formatted("\n".join(rules))
    assert max(map(len, result.splitlines())) <= WIDTH
    assert not re.search(r"&&|>>|<<|~|\t| $|\S  ", result, re.MULTILINE)


@pytest.mark.parametrize("seed", range(45))
def test_random_layouts_with_comments_and_mistakes(seed):
    random = Random(seed)
    rules = [scrambled(rule, random, GAPS) for rule in random_rules(seed)]
    if seed % 3 == 0:
        rules[4] = rules[4][: random.randrange(len(rules[4]))]
    text = "".join(rule + random.choice(["\n", "\n", " ", "\n\n\n"]) for rule in rules)
    check(text.replace("\n", random.choice(["\n", "\r\n"])))


@pytest.mark.parametrize("seed", range(6))
def test_random_rules_in_configs(seed):
    random = Random(seed)
    rules = [scrambled(rule, random, GAPS[: random.choice([8, 14])]) for rule in random_rules(seed)]
    config = {"rules": rules, "predicates": {"T/1": {"targets": [["a  ,b"]]}}}
    dumps = [yaml.safe_dump(config, default_style=style, width=60) for style in (None, '"', "'", "|", ">")]
    for name, text in [("model.json", json.dumps(config)), *(("model.yaml", indent(dump, " ")) for dump in dumps)]:
        result = yaml.safe_load(check(text, name=name))
        assert result["predicates"] == config["predicates"]
        assert [meaning(rule, "model.psl") for rule in result["rules"]] == [
            meaning(rule, "model.psl") for rule in rules
        ]


@pytest.mark.skipif(not shutil.which("java") or not find_spec("pslpython"), reason="LINQS needs Java and pslpython")
def test_linqs_reads_a_formatted_rule_as_before():
    random = Random(0)
    rules = [scrambled(rule.text, random, GAPS) for seed in range(50) for rule in RandomModel(seed).rules]
    given = json.dumps([ARITIES, [*rules, *map(formatted, rules)]])
    output = subprocess.check_output([sys.executable, "-c", READ_WITH_LINQS], input=given, text=True)
    readings = json.loads(output.splitlines()[-1])
    assert readings[: len(rules)] == readings[len(rules) :]
    assert len(set(readings)) > 0.8 * len(rules)


@needs_shared
def test_the_public_rules():
    sources = [read_source(path) for path in SHARED.glob("psl-rules/**/*") if path.suffix in (".psl", ".json")]
    sources = [source for source in sources if source.path.suffix == ".psl" or is_psl_config(source)]
    changed = 0
    for source in sources:
        result = check(source.text, name=source.path.name)
        changed += result != source.text
        if source.path.suffix == ".json":
            assert read_config(Source(source.path, result)).complete == read_config(source).complete
    assert 100 < changed < len(sources)
