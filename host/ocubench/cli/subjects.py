"""Commands that list, amend, join and erase subjects."""

import sys
from typing import Annotated, Literal

import typer

from ocubench.cli import record_text as text
from ocubench.cli.options import AsJson, By, StorePath
from ocubench.cli.output import print_json, say
from ocubench.cli.record_options import Lens, Limit, Reason, SamePerson, SubjectId, age_years, list_length
from ocubench.errors import OcubenchError, UsageError
from ocubench.model import values
from ocubench.model.names import counted
from ocubench.model.subject import Subject
from ocubench.model.values import Json
from ocubench.model.visit import is_recent
from ocubench.store import Store
from ocubench.store.questions import DifferentAge, require_one_age

commands = typer.Typer()
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


@commands.command()
def subjects(
    search: Annotated[str, typer.Argument(metavar="TEXT", help="Part of an ID, in any letter case.")] = "",
    limit: Limit = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Find subjects, the most recently seen first."""
    limit = list_length(limit, as_json)
    with Store(store, readonly=True) as results:
        found = results.search_subjects(search, limit and limit + 1)
    if as_json:
        print_json([_subject_json(person) for person in found[:limit]])
        return
    print(text.subject_list(found[:limit]) if found else "No subject matches.")
    if limit and len(found) > limit:
        print("There are more. --limit 0 lists them all.")


@commands.command()
def subject(
    subject_id: SubjectId,
    age: Annotated[str | None, typer.Option(metavar="YEARS", help="Their age today.")] = None,
    lens_left: Annotated[Lens, typer.Option(help="The left eye's lens today.")] = None,
    lens_right: Annotated[Lens, typer.Option(help="The right eye's lens today.")] = None,
    epilepsy: Annotated[
        Literal["no", "yes", "unsure"] | None, typer.Option(case_sensitive=False, help="Their answer to that question.")
    ] = None,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Needed to overturn a yes or an unsure.")] = None,
    same_person: SamePerson = False,
    new: Annotated[bool, typer.Option("--new", help="Add them, though the ID is nearly another's.")] = False,
    by: By = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Show a subject, or set their age, lenses or epilepsy answer. Earlier visits stay as they are."""
    facts = {"age_years": age_years(age), "lens_left": lens_left, "lens_right": lens_right}
    changing = new or any(value is not None for value in facts.values())
    with Store(store, readonly=not (changing or epilepsy)) as results:
        person = whom(results, subject_id, new)
        if not same_person:
            _confirm_age(person, facts["age_years"])  # type: ignore[arg-type]
        with results.transaction(write=bool(changing or epilepsy)):
            if changing:
                results.set_subject(person.id, same_person=True, new_subject=new, by=by, **facts)  # type: ignore[arg-type]
            if epilepsy == "no":
                results.overturn_epilepsy(person.id, reason, by)
            elif epilepsy:
                results.note_epilepsy(person.id, epilepsy)
        if not (person := results.look_up_subject(person.id)).key:
            raise UsageError(f"There is no subject {subject_id!r}. To add one, give --age, a lens or --epilepsy.")
        changes, answers = results.subject_changes(person.id), results.epilepsy_answers(person.id)
        runs = results.runs(subject=person.id, with_trials=False)
    if as_json:
        history = {"changes": [change.as_dict() for change in changes], "epilepsy_answers": list(map(vars, answers))}
        print_json(_subject_json(person) | history)
        return
    print(text.subject_view(person, changes, answers))
    if age and (ageless := sum(run.age_years is None for run in runs)):
        print(
            f"\nEarlier visits have {counted(ageless, 'run')} with no age. Give it with `ocubench correct RUN --age`."
        )
    today = [run for run in runs if is_recent(run.started_at) and run.lens != person.lens(run.header.eye)]
    if (lens_left or lens_right) and today:
        print(f"\nToday's earlier runs keep their lens. If that was a slip: `ocubench correct {today[-1].id} --lens`.")


def whom(store: Store, typed: str, new_subject: bool = False) -> Subject:
    """Looks an ID up, and says so if it leads to another."""
    person = store.look_up_subject(typed, new_subject)
    if person.id != values.subject_id(typed):
        say(f"{typed} is now part of {person.id}.", stderr=True)
    return person


def _confirm_age(person: Subject, years: float | None) -> None:
    try:
        require_one_age(person, values.timestamp(), years)
    except DifferentAge as question:
        if not sys.stdin.isatty():
            raise UsageError(str(question)) from None
        if not typer.confirm(question.args[0], err=True):
            raise OcubenchError("Nothing was changed. Give this person an ID of their own.") from None


@commands.command()
def join(
    duplicate: Annotated[str, typer.Argument(metavar="ID", help="The ID that goes.")],
    into: Annotated[str, typer.Option("--into", metavar="ID", help="The ID that stays.")],
    reason: Reason,
    same_person: SamePerson = False,
    yes: Yes = False,
    by: By = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Join two IDs of one person, for good. Visits, details and the epilepsy answer move to the ID that stays."""
    with Store(store, create=False) as results:
        if sys.stdin.isatty() and not yes:
            say(text.subject_list(map(results.known_subject, (duplicate, into))), stderr=True)
            if not typer.confirm(f"A join cannot be undone. Are {duplicate} and {into} one person?", err=True):
                raise OcubenchError("Nothing was joined.")
        person = results.join_subjects(duplicate, into, reason, same_person=same_person, by=by)
    if as_json:
        print_json(_subject_json(person))
    else:
        print(text.subject_list([person]))


@commands.command()
def erase(
    subject_id: SubjectId,
    yes: Yes = False,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Erase a subject who asks for it, under all their IDs. Their runs and plots go too, for good."""
    with Store(store, create=False) as results:
        person = whom(results, subject_id)
        ids = " and ".join([person.id, *person.former_ids])
        if not yes:
            loss = f"This erases subject {ids} and {counted(person.run_count, 'run')} for good."
            if not sys.stdin.isatty():
                raise UsageError(f"{loss} Add --yes to go ahead.")
            if not typer.confirm(f"{loss} Go ahead?", err=True):
                raise OcubenchError("Nothing was erased.")
        count = results.erase_subject(subject_id)
    if as_json:
        print_json({"subject": person.id, "runs_erased": count})
    elif person.key:
        print(f"Erased {ids} and {counted(count, 'run')}. Exports, reports and backups are yours to delete.")
    else:
        print(f"There is no subject {ids}. What traces of that ID the file still held are now gone.")


def _subject_json(person: Subject) -> dict[str, Json]:
    return {**vars(person), "age_years": person.age_years}
