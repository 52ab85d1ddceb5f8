"""A few sentences for the patient. They describe, and never diagnose."""

from collections.abc import Iterator, Sequence

from ocubench.catalogue import ENGLISH, Phrase, entries
from ocubench.model.names import EYE_NAMES
from ocubench.report.patient.eye_line import ResultRow


def plain_words(rows: Sequence[ResultRow], language: str) -> list[str]:
    """A heading, a paragraph for each eye with a point for each test, and a closing."""
    paragraphs = [Phrase("patient.heading").worded(language)]
    for eye in EYE_NAMES:
        tests = dict.fromkeys(row.name for row in rows if eye in row.cells)
        # A test from another package may have no words for patients.
        by_test = [list(_of_test(test, rows, eye)) for test in tests if f"patient.{test}.no_result" in entries(ENGLISH)]
        if listed := ["• " + " ".join(phrase.worded(language) for phrase in phrases) for phrases in by_test]:
            paragraphs.append("\n".join([Phrase(f"patient.eye.{eye}").worded(language), *listed]))
    return [*paragraphs, Phrase("patient.closing").worded(language)]


def _of_test(test: str, rows: Sequence[ResultRow], eye: str) -> Iterator[Phrase]:
    """Of several settings, the one with most to say."""
    lines = [row.cells[eye] for row in rows if row.name == test and eye in row.cells]
    if not (usable := [line for line in lines if line.standing]):
        yield Phrase(f"patient.{test}.no_result")
        return
    places = {line.standing.place for line in usable if line.standing}
    place = next((each for each in ("worse", "within", "better") if each in places), "no_norm")
    yield Phrase(f"patient.{test}.{place}")
    if any(row.name == test and row.worse_eye == eye for row in rows):
        yield Phrase("patient.worse_than_fellow")
    if compared := [since for line in usable for since in (line.baseline, line.last_visit) if since]:
        since = max(compared, key=lambda each: (each.course == "worse", bool(each.course), each.shape_changed))
        yield Phrase(f"patient.since.{since.course or ('shape' if since.shape_changed else 'same')}", day=since.day)
