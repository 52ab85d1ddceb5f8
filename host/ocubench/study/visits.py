"""Turns one visit of a protocol into the plan that leads it."""

from ocubench.errors import UsageError
from ocubench.measurement.plan import FixedPlan
from ocubench.measurement.visit import Draft
from ocubench.model.facts import Facts, checked_facts
from ocubench.model.values import timestamp
from ocubench.store import Store
from ocubench.store.questions import Question
from ocubench.study.progress import StudyRecord
from ocubench.study.protocol import Protocol


class OffProtocol(Question):
    """Making this visit now would put it off protocol."""

    answer = "off_protocol"


def plan_of(store: Store, protocol: Protocol, subject: str, simulated: bool, visit: str | None) -> FixedPlan:
    """A visit that has results goes on as it was asked then."""
    if not visit:
        raise UsageError("None of the study's visits is due today. To make one all the same, choose it first.")
    record = StudyRecord(store, protocol, subject, simulated)
    return record.plan(protocol.visit(visit).name, record.person.id)


def require_on_protocol(store: Store, protocol: Protocol, draft: Draft, simulated: bool, visit: str) -> None:
    record = StudyRecord(store, protocol, draft.subject, simulated)
    under_way = store.open_visit(draft.subject, simulated)
    typed = checked_facts({lens: draft.facts.get(lens) for lens in ("lens_left", "lens_right")})
    today_facts = record.person.facts_at(timestamp()).updated(Facts(**typed))
    if warnings := record.warnings(visit, today_facts, under_way.id if under_way else None):
        raise OffProtocol(f"Off protocol: {'; '.join(warnings)}. Make {visit} all the same? It will be marked.")
