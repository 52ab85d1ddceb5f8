"""Works out which lens an eye had on a past day."""

from collections.abc import Sequence

from ocubench.model import values
from ocubench.model.event import Event
from ocubench.model.facts import UNKNOWN_LENS
from ocubench.model.subject import Subject
from ocubench.model.visit import IDLE_LIMIT, Visit
from ocubench.store.questions import LensInDoubt


def lens_on_the_day(
    person: Subject, said: Sequence[Event], name: str, visit: Visit, stated: str | None, may_be_implant: bool
) -> str | None:
    """The lens of one eye at a visit, from what was `said` before and after, and was `stated` in the visit."""
    seen = [each for each in said if each.field == name and each.new]
    earlier = [each for each in seen if values.elapsed(visit.active_at, each.at) <= IDLE_LIMIT]
    before = earlier[-1].new if earlier else None
    after = next((each.new for each in seen[len(earlier) :]), None)
    # An implant stays one, and a lens that is natural now always was.
    if before == "implant" or (earlier and visit.includes(earlier[-1].at)):
        return before
    if stated and (stated != "implant" or after in (None, "implant")):
        return stated
    if before and after in (None, before):
        return before
    if after == "natural" or (after is None and not may_be_implant):
        return after
    raise lens_in_doubt(person, name, visit)


def lens_in_doubt(person: Subject, name: str, visit: Visit) -> LensInDoubt:
    eye = name.removeprefix("lens_")
    return LensInDoubt(
        f"Which lens did subject {person.id}'s {eye} eye have on {visit.day or 'that day'}? "
        "The store cannot tell, so give the lens as well.",
        f"add --lens-{eye} with {', '.join(values.LENSES)} or {UNKNOWN_LENS}",
    )
