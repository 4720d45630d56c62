"""This is apart from the tests, whose every `assert` pytest rewrites."""


def strict(n):
    assert n != 1, "one"
    if n == 2:
        raise ValueError(f"{n} is two")
    return n
