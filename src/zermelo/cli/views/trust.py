"""The line that says what an answer rests on."""

from collections.abc import Sequence


def listed(methods: Sequence[str]) -> str:
    *most, last = (f"{method}()" for method in methods)
    return f"{', '.join(most)} and {last}" if most else last


def lines(
    methods: Sequence[str], can_verify: bool = False, start_is_proved: bool = False
) -> list[str]:
    if not methods:
        return []
    subject = "This rests"
    if start_is_proved and list(methods) == ["canonical"]:
        subject = "The start's value is proved. The other values rest"
    cure = " Add --verify to prove it all." * (can_verify and "__eq__" not in methods)
    return [f"{subject} on {listed(methods)}, which this run has not proved.{cure}"]
