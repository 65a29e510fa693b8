import pytest

from psl_lsp.memory import room_in_control_groups
from tests.fixtures import write_files

JOB_IN_VERSION_2 = """
//- proc/self/cgroup
0::/job/step
//- sys/fs/cgroup/job/memory.max
1000
//- sys/fs/cgroup/job/memory.current
700
//- sys/fs/cgroup/job/memory.stat
anon 500
active_file 50
inactive_file 150
//- sys/fs/cgroup/job/step/memory.max
max
"""
CONTAINER_IN_VERSION_1 = """
//- proc/self/cgroup
5:cpu,cpuacct:/docker/1a2b
4:memory:/docker/1a2b
//- sys/fs/cgroup/memory/memory.limit_in_bytes
1000
//- sys/fs/cgroup/memory/memory.usage_in_bytes
700
//- sys/fs/cgroup/memory/memory.stat
inactive_file 1
total_inactive_file 200
"""


@pytest.mark.parametrize(("files", "rooms"), [(JOB_IN_VERSION_2, [500]), (CONTAINER_IN_VERSION_1, [500]), ("", [])])
def test_the_room_under_a_cap_includes_the_file_cache(tmp_path, files, rooms):
    write_files(tmp_path, files)
    assert list(room_in_control_groups(tmp_path)) == rooms
