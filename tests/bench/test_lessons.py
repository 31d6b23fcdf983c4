"""The lessons benchmark's choice of a bar, on answers small enough to work out by hand."""

from importlib import import_module
from pathlib import Path


def test_a_project_has_no_say_in_the_bar_that_it_is_measured_at(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "bench")
    lessons = import_module("lessons")
    sets = [lessons.Lessons(name, [], []) for name in ("calm-issues", "noisy-issues", "noisy-plans")]
    calm, noisy = [("right", True), ("other", False)], [("right", True), ("other", True)]
    silent = [("right", False), ("other", False)]
    report = lessons.left_out(sets, {1.0: [calm, noisy, noisy], 2.0: [silent, calm, calm]})
    assert "| calm-issues | 2.00 | 0.00 / 0.00 |" in report
    assert "| noisy-issues | 1.00 | 1.00 / 1.00 |" in report
    assert "| noisy-plans | 1.00 | 1.00 / 1.00 |" in report
