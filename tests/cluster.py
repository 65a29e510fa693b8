"""A real Dask cluster on loopback."""

import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def dask_cluster(folder):
    """Its one worker is our own process. Dask gives those that it starts a few seconds to end, and then raises."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        options = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--memory-limit=0", "--host=127.0.0.1"]
        options += ["--dashboard-address=127.0.0.1:0", f"--local-directory={folder}"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, *options]
        with subprocess.Popen(command) as worker:
            try:
                cluster.wait_for_workers(1, timeout=300)
                yield cluster
            finally:
                worker.kill()
