from tests.support.processes import run_python

RECIPES = """
    import importlib, pkgutil, zermelo
    from zermelo.runtime import jit, kernel_code

    for found in pkgutil.walk_packages(zermelo.__path__, "zermelo."):
        with open(importlib.util.find_spec(found.name).origin, "rb") as file:
            if b"@kernel" not in file.read():
                continue
        for name, thing in vars(importlib.import_module(found.name)).items():
            if isinstance(thing, jit.kernel):
                print(name, kernel_code.recipe(thing._function, ()))
"""


def test_every_kernel_is_cached_under_the_same_name_in_every_process(tmp_path, monkeypatch):
    runs = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        runs.append(run_python(tmp_path, RECIPES).stdout.splitlines())
    assert runs[0] and runs[0] == runs[1]
