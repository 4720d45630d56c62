import os
import stat

import pytest

from zermelo import ZermeloError
from zermelo.formats.files import check_writable, replacing


def test_a_link_stays_a_link_and_the_file_keeps_its_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with replacing(pipe) as file:
        file.write(b"rows")
    assert os.read(reader, 10) == b"rows"
    os.close(reader)


def test_checking_a_path_leaves_nothing_behind(tmp_path):
    check_writable(tmp_path / "t.csv")
    with pytest.raises(ZermeloError, match="too long"):
        check_writable(tmp_path / ("t" * 300))
    assert list(tmp_path.iterdir()) == []


def test_a_save_syncs_the_file_and_then_the_folder_that_names_it(tmp_path, monkeypatch):
    synced, path = [], tmp_path / "saved"
    monkeypatch.setattr(
        os,
        "fsync",
        lambda file: synced.append((stat.S_ISDIR(os.stat(file).st_mode), path.exists())),
    )
    with replacing(path) as file:
        file.write(b"new")
    assert synced == [(False, False), (True, True)]


def test_a_save_clears_its_own_stale_drafts_and_nothing_else(tmp_path):
    stale, live = ".t[1].csv.0123456789ab.tmp", ".t[1].csv.ba9876543210.tmp"
    others = [".t1.csv.0123456789ab.tmp", ".t[1].csv.mine.tmp"]
    for name in (stale, *others):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    (tmp_path / live).touch()
    with replacing(tmp_path / "t[1].csv"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {"t[1].csv", live, *others}
