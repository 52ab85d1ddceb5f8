"""Sorts a visit's measurements into the sections of its report: one for each test, setting and condition."""

from collections import Counter
from collections.abc import Sequence

from ocubench.definitions import definition_of, registered
from ocubench.model.comparability import key_of, mismatch
from ocubench.model.names import setting_of
from ocubench.model.visit import Measurement

Section = dict[str, Measurement]  # By eye.
_MAY_DIFFER = ("binocular", "procedure_version")  # Each eye's line names its own.


def sections_of(made: Sequence[Measurement]) -> list[Section]:
    """A failed or excluded attempt is shown only if the eye has nothing better. An excluded one makes no section."""
    tests = [definition.name for definition in registered()]
    usable = [each for each in made if each.reliable and not each.excluded]
    others = sorted((each for each in reversed(made) if each not in usable), key=lambda each: each.excluded)
    sections: list[Section] = []
    for measurement in (*usable, *others):
        eye = measurement.header.eye
        alike = [section for section in sections if _belong_together(first_of(section), measurement)]
        if measurement in others and any(eye in section for section in alike):
            continue
        if (section := next((section for section in alike if eye not in section), None)) is None:
            if measurement.excluded:
                continue
            sections.append(section := {})
        section[eye] = measurement
    return sorted(sections, key=lambda each: (tests.index(first_of(each).test), made.index(first_of(each))))


def labels_of(sections: Sequence[Section]) -> list[str]:
    """No two sections of a test have the same."""
    headers = [first_of(section).header for section in sections]
    procedures = Counter(test for test, _ in {(each.test, each.procedure) for each in headers})
    labels = [
        [setting_of(each), procedures[each.test] > 1 and f"{each.procedure} procedure", each.condition]
        for each in headers
    ]
    seen: Counter[tuple[object, ...]] = Counter()
    for header, words in zip(headers, labels, strict=True):
        seen[alike := (header.test, *words)] += 1
        words.append(seen[alike] > 1 and f"result {seen[alike]}")
    return [", ".join(str(word) for word in words if word) for words in labels]


def first_of(section: Section) -> Measurement:
    return next(iter(section.values()))


def _belong_together(one: Measurement, other: Measurement) -> bool:
    """A test that failed before its main run has no setting to differ in."""
    first, second = one.header, other.header
    if (first.test, first.condition) != (second.test, second.condition):
        return False
    has_setting = all(definition_of(each.test).is_main_run(each.main_run) for each in (one, other))
    return not (has_setting and mismatch(key_of(first), key_of(second), _MAY_DIFFER))
