import sys
from types import ModuleType

import pytest

from zermelo.model.introspection import UsersModules


@pytest.mark.parametrize("name", ["random", "sys", "numpy.random", "zermelo.model.game"])
def test_a_library_is_not_the_users(name):
    __import__(name)
    assert name not in UsersModules(object())


def test_a_module_of_the_users_may_have_a_standard_name(monkeypatch, tmp_path):
    module = ModuleType("turtle")
    module.__file__ = str(tmp_path / "turtle.py")
    monkeypatch.setitem(sys.modules, "turtle", module)
    assert "turtle" in UsersModules(object())


def test_an_installed_package_is_the_users_if_the_game_is_in_it():
    assert "_pytest.config" in UsersModules(pytest.MonkeyPatch())
    assert "_pytest.config" not in UsersModules(object())
