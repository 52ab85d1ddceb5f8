"""What the subject reads as a run ends, on an apparatus that shows words."""

from ocubench.catalogue import ENGLISH, Phrase, WordedStop, entries
from ocubench.definitions.formatter import describe
from ocubench.model.run import StoredRun
from ocubench.model.visit import Measurement
from ocubench.norms import standing_of


def finished_words(run: StoredRun, language: str | None) -> list[Phrase | str]:
    """A study may be masked, so its subjects are shown no result."""
    title, made = Phrase("run.finished"), Measurement.of_run(run)
    if "study" in run.header.settings:
        return [title]
    text = describe(made)
    # The remarks exist in English only. In another language, the patient's sentence takes their place.
    place = (standing_of(made).place or "no_norm") if made.reliable else "no_result"
    sentence = Phrase(f"patient.{made.test}.{place}")
    is_translated = language not in (None, ENGLISH) and sentence.code in entries(ENGLISH)
    if not (made.result and made.reliable):
        return [title, sentence] if is_translated else [title, text.headline, *text.remarks]
    figure: Phrase | str = text.headline
    if made.result.has_interval:
        low, high = made.result.estimate.interval
        figure = Phrase("run.result", result=text.headline, low=low, high=high)
    return [title, figure, sentence] if is_translated else [title, figure, *text.remarks]


def stopped_words(cause: BaseException) -> list[Phrase | str]:
    """A fault of the apparatus or the store is for the operator to read, and stays in English."""
    return [Phrase("run.stopped"), *([cause.cause] if isinstance(cause, WordedStop) else cause.args[:1])]
