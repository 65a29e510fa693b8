import json
import os

import pytest

from psl_lsp import Project, executors
from psl_lsp.engine import solver
from psl_lsp.engine.solver import exact
from tests.cluster import dask_cluster
from tests.projects import example, soinen


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(solver, "EXACT_PART_TERMS", 200)
    return example("etymologies", tmp_path)


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core gains nothing from processes")
def test_only_a_long_phase_goes_to_processes_and_its_solution_is_the_same(folder, monkeypatch):
    started, start = [], executors._processes
    monkeypatch.setattr(executors, "_processes", lambda: started.append(True) or start())

    def solution():
        found = Project.open(folder).run().results["etymology"].run.inference.solution
        return found.status, found.beliefs.tolist(), found.duals.tolist()

    here = solution()
    assert not started
    monkeypatch.setattr(exact, "TERMS_PER_SECOND", 1)
    assert solution() == here
    assert started


def test_a_dask_cluster_gives_the_same_etymologies(folder, tmp_path):
    with dask_cluster(tmp_path) as cluster:
        there = soinen("etymology", folder, "--json", "--cluster", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 1
    assert json.loads(there.stdout) == json.loads(soinen("etymology", folder, "--json").stdout)
