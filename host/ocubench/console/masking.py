"""What a masked operator's page may be told. Whatever is not listed here is withheld, so a new field cannot leak."""

from collections.abc import Callable

from ocubench.model.values import Json

Filter = Callable[[Json], Json]


def _only(names: str, **filtered: Filter) -> Filter:
    """Lets these fields pass whole, and the `filtered` ones in part. It takes an object, a list of them, or None."""
    passing = set(names.split())

    def apply(view: Json) -> Json:
        if isinstance(view, list | tuple):
            return list(map(apply, view))
        if not view:
            return view
        return {
            name: value if name in passing else filtered[name](value) if name in filtered else None
            for name, value in view.items()
        }

    return apply


def _finding(view: Json) -> Json:
    """Even the cause of an unreliable result can give its value away, so only the remedy passes."""
    if not view or view["state"] == "unfinished":
        return _only("state headline remarks method")(view)
    if view["state"] == "reliable":
        words = {"headline": "Measured", "remarks": ["The study is masked, so no value is shown."]}
    else:
        words = {"headline": "Not reliable", "remarks": [view.get("remedy") or "Explain the task again, and repeat."]}
    return _only("state method")(view) | words


def _measurement(view: Json) -> Json:
    """Without its setting: the light level of a glare test's part follows from the eye's straylight."""
    labels = "run time subject eye name condition correction lens excluded amendments is_part"
    return _only(labels, finding=_finding, parts=_measurement)(view)


_step = _only("eye test name done interrupted barred resumable", finding=_finding)
_RUN = "stage phase part command why row note seconds_left practice waiting_for"
_RUN_SO_FAR = "task keys say answered progress latest hint"
_ANY_SCREEN = "screen screen_version notice instrument monitor seat subject masked study study_visits"
_DETAILS = "languages language options tests plan facts"
_state = _only(
    f"{_ANY_SCREEN} {_DETAILS} check_warning shown",
    visit=_only("id at following epilepsy refused condition correction say", steps=_step),
    open_steps=_step,
    run=_only(f"{_RUN} {_RUN_SO_FAR}"),
    outcome=_finding,
    made=_measurement,
    measurements=_measurement,
    visit_runs=_only("run time eye name made_now"),
    visits=_only("id day time simulated", results=_only("eye", finding=_finding)),
    charts=lambda charts: [],
)


def masked(view: dict[str, Json]) -> dict[str, Json]:
    """The outcome of a check or a calibration is about the apparatus, and passes whole."""
    about_apparatus = {"outcome": view.get("outcome")} if view["screen"] in ("check", "setup") else {}
    return _state(view) | about_apparatus
