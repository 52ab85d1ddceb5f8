"""What the page may ask for. Each route hands over to a part of the controller, and every refusal is one sentence."""

from collections.abc import Callable
from typing import Annotated
from urllib.parse import quote

from fastapi import Body, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import ValidationError, validate_call

from ocubench.console.controller import Controller
from ocubench.console.navigation import Action, StaleRequest
from ocubench.console.views import subject_view
from ocubench.console.wording import explained
from ocubench.errors import OcubenchError, UsageError
from ocubench.model.values import Json, optional_text
from ocubench.store.questions import Question

WAIT_S = 0.5  # How long a request for the next state is held. Asking again is the page's heartbeat.
FOUND_AT_MOST = 8


def build_app(controller: Controller) -> FastAPI:
    app = FastAPI(openapi_url=None)
    subject, visit, history, apparatus = controller.subject, controller.visit, controller.history, controller.apparatus

    # The fields of a request's body are the arguments of its method, and are checked against their annotations.
    # An action counts only on the screen on which it was made.
    actions: dict[str, Action] = {
        "choose": subject.choose,
        "overturn": subject.overturn_epilepsy,
        "join": subject.join,
        "back": subject.back,
        "leave": subject.leave,
        "begin": visit.begin,
        "step": visit.go_to,
        "start": visit.start,
        "resume": visit.resume,
        "results": history.show_results,
        "history": history.show_history,
        "baseline": history.set_baseline,
        "correct": history.correct,
        "exclude": history.set_excluded,
        "check": apparatus.offer_check,
        "check/start": apparatus.start_check,
        "screen/save": apparatus.describe_screen,
        "screen/calibrate": apparatus.calibrate_screen,
    }
    # A signal counts on any screen, and takes no lock: a stop must work from every page, however stale.
    signals: dict[str, Callable[..., None]] = {
        "order": controller.order,
        "row": controller.enter_row,
        "seat": controller.seat.take,
        "press": controller.seat.press,
    }
    checked = {name: validate_call(method) for name, method in (actions | signals).items()}

    @app.get("/state")
    def state(known: int = -1, watching: bool = False) -> Response:
        if watching and (operator := controller.navigation.operator):
            operator.watched()
        if controller.feed.wait(known, WAIT_S) == known and controller.store_has_changed():
            controller.feed.announce()
        version = controller.feed.version
        return Response(status_code=204) if version == known else JSONResponse(controller.view() | {"version": version})

    @app.get("/due")
    def due() -> Response:
        return JSONResponse(controller.study and controller.study.due(controller.worker.simulated))

    @app.get("/report")
    def report() -> Response:
        name, content = history.report()
        disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
        return Response(content, media_type="application/pdf", headers=disposition)

    @app.get("/picture")
    def picture() -> Response:
        return Response(controller.seat.picture_png(), media_type="image/png")

    @app.post("/search")  # The text comes in the body, so that no ID stands in an address.
    def search(text: Annotated[str, Body(embed=True)]) -> dict[str, Json]:
        found = controller.store.search_subjects(text, FOUND_AT_MOST)
        exact = controller.store.subject(text) if optional_text(text, "subject ID") else None
        return {"subjects": [subject_view(each) for each in found], "exact": exact and exact.id}

    @app.post("/{name:path}")
    def act(name: str, fields: dict[str, Json]) -> None:
        screen_version = fields.pop("screen_version", None)
        if name in actions:
            controller.navigation.act(screen_version, lambda: checked[name](**fields))
        elif name in signals:
            checked[name](**fields)
        else:
            raise UsageError(f"The console has no action {name!r}. Reload the page.")

    @app.exception_handler(OcubenchError)
    def refused(request: Request, error: OcubenchError) -> Response:
        question = isinstance(error, Question) and error.answer
        return JSONResponse({"problem": explained(error), "question": question}, 400)

    @app.exception_handler(RequestValidationError)
    @app.exception_handler(ValidationError)
    def malformed(request: Request, error: RequestValidationError | ValidationError) -> Response:
        first = error.errors()[0]
        return JSONResponse({"problem": f"Cannot take this {first['loc'][-1]}. {first['msg']}."}, 400)

    @app.exception_handler(StaleRequest)
    def stale(request: Request, error: StaleRequest) -> Response:
        return JSONResponse({"problem": None}, 409)

    return app
