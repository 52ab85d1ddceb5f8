"""Words that terminal, page and PDF share."""

from ocubench.model.comparability import screen_of_unknown_luminance
from ocubench.model.run import BENCH, OTHER_APPARATUS, RunHeader
from ocubench.model.visit import Visit

EYE_NAMES = {"right": "Right eye", "left": "Left eye", "both": "Both eyes"}  # In the order of a patient's chart.
LENS_NAMES = {"natural": "own lens", "cataract": "cataract", "implant": "lens implant"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def setting_of(header: RunHeader) -> str:
    """How a run was made, beyond its test and procedure."""
    distance = (distance_cm := header.settings.get("distance_cm")) and f"at {distance_cm:g} cm"
    apparatus = (header.apparatus, screen_of_unknown_luminance(header), distance)
    parts = (
        header.task and f"{header.task} task",
        (alternatives := header.settings.get("alternatives")) and f"{alternatives} alternatives",
        header.luminance_cd_m2 and f"{header.luminance_cd_m2:.3g} cd/m²",
        header.in_glare and (f"glare of {header.glare_lux:.3g} lux" if header.glare_lux else "ring on"),
        header.apparatus not in (BENCH, OTHER_APPARATUS) and " ".join(filter(None, apparatus)),
    )
    return ", ".join(str(part) for part in parts if part)


def details_taken_along(before: Visit, after: Visit) -> str | None:
    """Of a visit that has lost a run to somebody else. The store can only guess whose its last details were."""
    changed = [name for name, value in vars(before.facts).items() if getattr(after.facts, name) != value]
    words = dict.fromkeys(name.split("_")[0] for name in changed)
    if not words or after.subject != before.subject:
        return None
    return (
        f"Details that were typed just before this run went with it ({', '.join(words)}). "
        f"If they were {before.subject}'s after all, put them right for both people."
    )
