"""Finds a subject and a segment for a run that comes with only an ID, a time and its facts: from a file or an older
format. The keys and IDs follow from the runs, so two stores that read the same file share the same people."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from sqlite3 import Connection

from ocubench.errors import one_of
from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import EYE_FACTS, Facts, fields_of, for_eye
from ocubench.model.run import IMPORTED, SOURCE_ROW, UNDATED, StoredRun
from ocubench.model.segment import Segment
from ocubench.model.values import Json
from ocubench.store.rows import events, people, segments


def key_for(connection: Connection, subject: str, run_id: str, seen_at: str) -> str:
    if (key := people.key_of(connection, subject)) is None:
        people.add(connection, key := values.derived_id("p", run_id, subject), subject, seen_at)
    return key


def segment_of(run: StoredRun, key: str) -> Segment:
    """One that holds this run alone."""
    facts = for_eye(run.header.eye, {name: getattr(run, name) for name in ("age_years", *EYE_FACTS)})
    return Segment(
        id=run.visit_id or f"v{run.id[1:]}",
        subject=key,
        simulated=run.header.simulated,
        started_at=run.started_at,
        active_at=max(run.started_at, run.ended_at or ""),
        ordered_at=run.ordered_at or run.started_at,
        day=None if run.header.settings.get(UNDATED) else run.local_start.date().isoformat(),
        timed=run.utc_offset_min is not None,
        first_facts=Facts(**facts),
        stated=True,
    )


def place(connection: Connection, segment: Segment, run_id: str) -> str:
    """Add the segment, and return its ID. That is a new one where a file's dates or IDs have been edited."""
    known = segments.by_id(connection, segment.id)
    if known and not (known.subject == segment.subject and known.continues(segment)):
        segment = replace(segment, id=values.derived_id("v", run_id))
    segments.add(connection, segment)
    return segment.id


def place_run(connection: Connection, run: StoredRun) -> str:
    # Two sites' logs may share an ID, an eye and a date. The file tells their people apart, or else the figure.
    figure = getattr(run.result, run.result.measure.field) if run.result and run.header.procedure == IMPORTED else ""
    origin = run.header.settings.get(SOURCE_ROW, f"{run.id}{figure}")
    key = key_for(connection, run.header.subject, origin, run.started_at)
    return place_with_history(connection, segment_of(run, key), run)


def place_with_history(connection: Connection, segment: Segment, run: StoredRun) -> str:
    """Before format 3 a run held its own subject, age and lens. Its corrections of those must still travel."""
    last = {each.field: each for each in run.amendments}
    corrected = [
        replace(last[fact], field=name, new=getattr(run, fact), reason=None)
        for fact in ("age_years", "lens")
        if fact in last and getattr(run, fact) is not None
        for name in fields_of(fact, run.header.eye)
    ]
    segment_id = place(connection, replace(segment, events=corrected), run.id)
    if moved := last.get("subject"):
        events.add(connection, run.id, [Event(moved.at, event.MOVED, None, segment_id)])
    return segment_id


def older_warnings(answers: Iterable[dict[str, Json]], withdrawals: Sequence[Event]) -> list[Event]:
    """Format 2 marked an epilepsy answer as overturned, and let the latest change of withdrawal stand."""
    found = []
    for answer in answers:
        said = one_of(answer["answer"], "answer", values.EPILEPSY_ANSWERS)
        found.append(Event(answer["at"], event.EPILEPSY, None, said))
        if at := answer.get("overturned_at"):
            found.append(Event(at, event.OVERTURNED, None, [answer["at"]], answer["reason"], answer["overturned_by"]))
    for place, change in enumerate(withdrawals):
        ended = sorted({earlier.at for earlier in withdrawals[:place] if earlier.new})
        field, new = (event.WITHDRAWN, True) if change.new else (event.REINSTATED, ended)
        found.append(replace(change, field=field, old=None, new=new))
    return found
