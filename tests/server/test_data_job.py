"""The editor's check of the data finds what `psl-lsp check` does, in each split."""

from psl_lsp.api.linting.check import check
from psl_lsp.progress import silent
from psl_lsp.server import jobs
from tests.fixtures import write_files


def test_a_bad_row_that_only_learning_reads(tmp_path):
    path = write_files(
        tmp_path,
        """
        //- model.yaml
        rules: ["Cold(A) -> Frost(A) .", "1: !Frost(A)"]
        predicates:
          Cold/1: {observations: [[hill]]}
          Frost/1: {targets: {learn: [[hill]]}, truth: {learn: [truth.txt]}}
        //- truth.txt
        hill\t7
        """,
    )
    found, _ = jobs.check_data(jobs.Texts(path, None, {}), 1000, silent)
    assert [(finding.code, finding.severity) for finding in found] == [("bad-data-row", "error")]
    assert found[0] in check(path)
