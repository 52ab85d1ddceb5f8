"""Reads each subject's arm, group or study eye from a table. None of these enters a store."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from ocubench.errors import OcubenchError, TooLittleData, UsageError
from ocubench.model import values
from ocubench.store.exchange.parsing import EYE_SPELLINGS
from ocubench.tables import Row, Spelling, Table

Arms = Mapping[str, str] | str | os.PathLike[str]
MAX_ARMS = 8
_MOST_LISTED = 20
_COLUMNS = {
    "subject": ("subject_id", "patient", "patient_id", "participant", "participant_id", "id", "record_id"),
    "arm": ("group", "treatment", "allocation"),
    "group": ("arm", "cohort"),
    "eye": ("study_eye",),
}


def read_arms(
    source: Arms,
    measured: Collection[str],
    joined: Mapping[str, str],
    spelling: Spelling | None = None,
    noun: str = "arm",
) -> dict[str, str]:
    """Each subject's arm or group. `measured` are the store's IDs, to notice those that a spreadsheet has changed.

    `joined` leads from an ID that was joined away to the one that stayed.
    """
    arms: dict[str, str] = {}
    for listed, arm in (source if isinstance(source, Mapping) else _from_table(source, noun, spelling)).items():
        if arms.setdefault(subject := joined.get(listed, listed), arm) != arm:
            raise OcubenchError(
                f"Subject {subject!r} was joined from IDs in two {noun}s, {arms[subject]} and {arm}. List only one."
            )
    if not 2 <= len(names := arm_names(arms)) <= MAX_ARMS:
        listed = ", ".join(names[:MAX_ARMS]) or "none"
        raise OcubenchError(f"A study has 2 to {MAX_ARMS} {noun}s, and this has {len(names)} ({listed}). Check them.")
    _check_ids(arms, measured)
    return arms


def read_study_eyes(source: Arms, measured: Collection[str], joined: Mapping[str, str]) -> Mapping[str, str]:
    eyes: dict[str, str] = {}
    for *_, listed, eye in source.items() if isinstance(source, Mapping) else _rows(source, "eye", None):
        subject = joined.get(listed, listed)
        eyes[subject] = eye if eyes.get(subject, eye) == eye else "both"
    _check_ids(eyes, measured)
    return eyes


def _check_ids(listed: Collection[str], measured: Collection[str]) -> None:
    unassigned = {_loosely(subject): subject for subject in measured if subject not in listed}
    for subject in listed:
        if subject not in measured and (other := unassigned.get(_loosely(subject))):
            raise OcubenchError(
                f"The file names subject {subject!r}, who has no runs, and not {other!r}, who has. "
                "Write the IDs as they were measured: a spreadsheet drops leading zeros unless the column is text."
            )
    if measured and not any(subject in measured for subject in listed):
        raise TooLittleData("No subject in the file has such a run. Check the IDs against `ocubench runs`.")


def listed_ids(subjects: Collection[str]) -> str:
    more = f" and {len(subjects) - _MOST_LISTED:,} more" if len(subjects) > _MOST_LISTED else ""
    return ", ".join(sorted(subjects)[:_MOST_LISTED]) + more


def arm_names(arms: Mapping[str, str]) -> list[str]:
    """In alphabetical order. The first is the reference."""
    return sorted(set(arms.values()), key=str.casefold)


def _rows(path: str | os.PathLike[str], column: str, spelling: Spelling | None) -> Iterator[tuple[Row, str, str]]:
    """Each row, with its subject and its cell in this column."""
    columns = {name: _COLUMNS[name] for name in ("subject", column)}
    for row in Table(path, columns, list(columns), spelling, texts=list(columns)):
        try:
            cell = (
                row.choice(column, EYE_SPELLINGS) if column == "eye" else values.required_text(row.text(column), column)
            )
            yield row, values.subject_id(row.text("subject")), cell
        except UsageError as error:
            raise row.error(str(error)) from error


def _from_table(path: str | os.PathLike[str], noun: str, spelling: Spelling | None) -> dict[str, str]:
    """An arm that is spelt in several ways takes the commonest."""
    rows, arms = list(_rows(path, noun, spelling)), dict[str, str]()
    spelt = {_folded(name): name for name, _ in reversed(Counter(name for *_, name in rows).most_common())}
    for row, subject, name in rows:
        arm = spelt[_folded(name)]
        if arms.setdefault(subject, arm) != arm:
            raise row.error(f"subject {subject!r} is in two {noun}s, {arms[subject]} and {arm}. Give each one.")
    return arms


def _folded(arm: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", arm).casefold().rstrip(".").split())


def _loosely(subject: str) -> str:
    return subject.casefold().lstrip("0")
