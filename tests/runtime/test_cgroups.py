import pytest

from zermelo.runtime import cgroups
from zermelo.runtime.work import Work


@pytest.fixture
def container(tmp_path, monkeypatch):
    def lay_out(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "membership")
    return lay_out


def version_2(group, limit, used, inactive=0, active=0, high="max"):
    stat = f"anon 1\ninactive_file {inactive}\nactive_file {active}\nshmem 5"
    files = {"memory.max": limit, "memory.high": high, "memory.current": used, "memory.stat": stat}
    return {group + name: text for name, text in files.items()}


VERSION_1 = {
    "memory/job/memory.limit_in_bytes": 1000,
    "memory/job/memory.usage_in_bytes": 400,
    "memory/job/memory.stat": "inactive_file 1\ntotal_inactive_file 50\ntotal_active_file 7",
}
NESTED = version_2("a/b/", "max", 50) | version_2("a/", 1000, 700, 200) | version_2("", 900, 800)


@pytest.mark.parametrize(
    ("membership", "files", "free"),
    [
        pytest.param("0::/a/b", NESTED, [500, 100], id="every group above counts"),
        pytest.param("0::/outer/name", version_2("", 1000, 300), [700], id="only its own group"),
        pytest.param("0::/", version_2("", 1000, 1300), [0], id="over its limit"),
        pytest.param("0::/", version_2("", 4096, 4016, 16, 3900), [3996], id="active page cache"),
        pytest.param("0::/", version_2("", "max", 300, high=800), [500], id="memory.high"),
        pytest.param("5:cpu,cpuacct:/job\n4:memory:/job", VERSION_1, [657], id="version 1"),
    ],
)
def test_the_memory_that_a_container_has_free(container, membership, files, free):
    container(membership, files)
    assert list(cgroups.free_memory()) == free


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "max 100000"}, []),
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/pod/c", {"pod/c/cpu.max": "max 100000", "pod/cpu.max": "10000 100000"}, [1]),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": 300000, "cpu/cpu.cfs_period_us": 100000}, [3]),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, []),
    ],
)
def test_a_quota_of_processor_time_is_so_many_cores(container, membership, files, cores):
    container(membership, files)
    assert list(cgroups.cores()) == cores


def test_the_quota_is_the_default_number_of_threads(container):
    container("0::/", {"cpu.max": "100000 100000"})
    assert (Work().threads, Work(threads=3).threads) == (1, 3)


def test_a_system_without_control_groups_sets_no_limit(container):
    assert [*cgroups.free_memory(), *cgroups.cores()] == []
