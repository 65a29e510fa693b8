"""The LINQS jar, as an oracle."""

import json
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

needs_linqs = pytest.mark.skipif(not (shutil.which("java") and find_spec("pslpython")), reason="needs Java and LINQS")


def run_linqs(config):
    """What the jar prints before its JSON, and that JSON. It runs in the config's folder."""
    jar = Path(find_spec("pslpython").origin).with_name("psl-runtime.jar")
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar", jar, config]
    output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120, cwd=config.parent).stdout
    log, _, result = output.partition("\n{\n")
    return log, json.loads("{" + result)
