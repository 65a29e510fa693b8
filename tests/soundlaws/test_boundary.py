from pathlib import Path

import psl_lsp
import soinen_model
from tests.test_layers import imports_of


def imports_in(package):
    return {name for file in Path(package.__file__).parent.rglob("*.py") for name in imports_of(file)}


def test_the_linguistic_models_use_only_the_public_names():
    used = {name.removeprefix("psl_lsp.") for name in imports_in(soinen_model) if name.startswith("psl_lsp.")}
    assert "Pipeline" in used
    assert used <= set(psl_lsp.__all__)


def test_psl_lsp_finds_them_through_their_entry_point_alone():
    assert not [name for name in imports_in(psl_lsp) if name.startswith("soinen_model")]
    assert psl_lsp.find_pipeline("soundlaws").title == "SoInEn"
