from zermelo.runtime.cache import cache_folder


def test_the_cache_is_where_the_user_says_or_else_with_their_other_caches(tmp_path, monkeypatch):
    for name in ("ZERMELO_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    assert cache_folder() == tmp_path / "ZERMELO_CACHE_DIR"
    monkeypatch.delenv("ZERMELO_CACHE_DIR")
    assert cache_folder() == tmp_path / "XDG_CACHE_HOME/zermelo"
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert cache_folder() == tmp_path / "HOME/.cache/zermelo"
