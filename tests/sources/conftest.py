import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import sqlalchemy as sql


@pytest.fixture(scope="session")
def postgresql():
    """The URL of a new server that listens only on a socket in a temporary folder."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        pytest.skip("PostgreSQL is not installed")
    pytest.importorskip("pg8000", reason="the driver for PostgreSQL is not installed")
    programs, password = Path(initdb).resolve().parent, "hunter/2@secret"
    # The server refuses to run as root, and needs a short path for its socket that any user can reach.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="psl-pg-", dir="/tmp") as folder:
        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def call(program, *arguments):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, capture_output=True, timeout=120)

        login = ["--username=keeper", "--pwfile=password", "--auth=scram-sha-256"]
        call("initdb", *login, "--no-sync", "--encoding=UTF8", "--locale=C")
        call("pg_ctl", "--log=log", f"--options=-k {folder} -p 5432 -c listen_addresses= -c fsync=off", "start")
        try:
            socket = {"unix_sock": f"{folder}/.s.PGSQL.5432"}
            yield sql.URL.create("postgresql+pg8000", "keeper", password, database="postgres", query=socket)
        finally:
            call("pg_ctl", "--mode=immediate", "stop")
