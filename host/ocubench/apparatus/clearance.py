"""The gate before any flicker."""

from dataclasses import dataclass

from ocubench.errors import OcubenchError
from ocubench.store import Store

_WITHOUT_FLICKER = "Contrast sensitivity has no flicker and can still be measured."
_SPELLINGS = {"no": "no", "yes": "yes", "y": "yes", "unsure": "unsure", "u": "unsure"}


class FlickerBarred(OcubenchError):
    """The subject has not given a clear no to the epilepsy question."""


def note_answer(store: Store, subject: str, said: str | None, simulated: bool) -> str | None:
    """Store what was said, if it is an answer, and return it. A no on a virtual bench is simulated, so is not kept."""
    answer = _SPELLINGS.get((said or "").strip().lower())
    if answer and not (simulated and answer == "no"):
        store.note_epilepsy(subject, answer)
    return answer


def require_no_warning(store: Store, subject: str) -> None:
    if (person := store.subject(subject)) and person.barred_from_flicker:
        raise FlickerBarred(
            f"Subject {person.id} has answered {person.epilepsy} to the epilepsy question. Flicker can provoke a "
            f"seizure, so that stands until it is overturned with a reason. {_WITHOUT_FLICKER}",
            "if that answer was a mistake, ocubench subject ID --epilepsy no --reason TEXT",
        )


@dataclass(frozen=True)
class FlickerClearance:
    """Whoever commands flicker needs one, and calls `require` each time: a yes may be stored at any moment."""

    store: Store
    subject: str
    said: str | None  # Today's answer. A virtual bench shines on nobody, so there the question may go unasked.
    simulated: bool

    def require(self) -> None:
        require_no_warning(self.store, self.subject)
        if not (self.simulated and self.said is None) and (self.said or "").strip().lower() != "no":
            raise FlickerBarred(
                "The flickering ring can provoke a seizure, so this test needs a clear 'no' to the epilepsy question. "
                + _WITHOUT_FLICKER
            )
