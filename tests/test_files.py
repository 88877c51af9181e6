"""Nothing is lost when writing fails."""

import pytest

from cstree_alg import InputError, LimitError
from cstree_alg.files import atomic_file, read_bytes, write_file


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "model.json"
    write_file(path, "old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_rewrite_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    write_file(path, "old")
    path.chmod(0o600)
    link.symlink_to(path)
    write_file(link, "new ⊥")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("new ⊥".encode(), 0o600)


def test_errors_name_the_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*absent"):
        write_file(tmp_path / "absent" / "file", "")
    with pytest.raises(InputError, match="Cannot read"):
        read_bytes(tmp_path)
    write_file(tmp_path / "file", "1234")
    with pytest.raises(LimitError):
        read_bytes(tmp_path / "file", limit=3)
