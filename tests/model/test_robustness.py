"""Whatever is typed, the readers give findings inside the file and never raise."""

import random

import pytest

from psl_lsp.model.data import load_facts
from psl_lsp.model.editing import declare_predicate
from psl_lsp.model.loading import load_model
from psl_lsp.model.reading import is_psl_config, read_config
from psl_lsp.settings import load_settings
from psl_lsp.source import Source, Span
from tests.mutations import mutated

ROUNDS = 200
FILES = {
    "c.json": """{"rules": ["1: A(X, \\"b\\") -> B(X)", 'B(X) = 1 .'], // c\n"options": {"pam.throw": false},
        "predicates": {"A/2": {"observations": ["a.txt", ["a", 1, 0.5]]},
        "B": {"types": ["Long"], "targets": {"infer": [[1]]}, "truth": [[1, 1]]}}}""",
    "c.yaml": """rules:\n- "1: A(X,\n  Y) -> B(X)"\n- >\n  B(X)\n  = 1 .\n- 1: ~B(X) # c\npredicates:
  A/2: &a\n    targets: [a.txt, [no, 'b''']]\n  B/1: *a\n  C/2: {<<: *a, arity: 2}\n""",
    "c.data": "predicates:\n  A/2: open\n  B:\n  - closed\n  - types: [Long]\n"
    "targets:\n  A: [a.txt]\ntruth:\n  A: a.txt\n",
    "a.txt": "who\twhom\tvalue\na\tb\t0.5\nb\tc\t1\nc\t1\t0\n",
    "psl-lsp.toml": 'select = ["a"]\nmax-groundings = 5\n[configs]\n"m.psl" = "c.json"\n',
}


@pytest.mark.parametrize("name", FILES)
def test_mutated_files(tmp_path, name):
    chance = random.Random(name)
    (tmp_path / ".git").mkdir()
    for other, text in FILES.items():
        (tmp_path / other).write_bytes(text.encode())
    for _ in range(ROUNDS):
        text = mutated(FILES[name], chance).replace("\t", chance.choice("\t\t, ;"))
        (tmp_path / name).write_bytes(text.encode())
        model = load_model(tmp_path / (name if name.startswith("c.") else "c.data"))
        config = model.config
        is_psl_config(config.source)
        for found in [*model.diagnostics, *load_facts(model).diagnostics, *load_settings(tmp_path).diagnostics]:
            path, line, column, end_line, end_column = found.location
            assert (0, 0) <= (line, column) <= (end_line, end_column), text
            assert end_line < len(Source(path, path.read_bytes().decode()).line_starts), text
        for document in model.documents:
            for excerpt in document.excerpts:
                start, end = excerpt.file_span(Span(0, len(excerpt.text)))
                assert 0 <= start <= end <= len(text), text
        if config.complete and (edit := declare_predicate(config, "New", 1)):
            start, end = config.source.span_of(edit.location)
            edited = config.source.text[:start] + edit.text + config.source.text[end:]
            assert set(read_config(Source(config.source.path, edited)).predicates) == {"NEW", *config.predicates}, (
                edited
            )
