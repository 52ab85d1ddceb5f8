import csv
import itertools
import re
import time
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ocubench import csf, straylight
from ocubench.definitions import scoring
from ocubench.errors import OcubenchError
from ocubench.model import values
from ocubench.model.run import TrialRecord
from ocubench.store import Store
from ocubench.store.exchange import export_csv, merge, open_data
from tests.benchmarks.publish import DOCS
from tests.portable import posix_only
from tests.store.study import fill, header, measured, record


@pytest.fixture
def site():
    with Store(":memory:") as store:
        fill(store)
        yield store


@pytest.fixture
def centre():
    with Store(":memory:") as store:
        yield store


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.csv"


def take(store, path, **options):
    with open_data(path) as source:
        return merge(store, source, **options)


def dump(store):
    with store.transaction() as connection:
        return list(connection.iterdump())


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, records, title="", delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(title)
        writer = csv.DictWriter(file, list(records[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(records)


def test_trials_come_back_exactly_in_any_order_and_twice_changes_nothing(site, centre, path):
    export_csv(site, path, trials=True)
    save(path, sorted(table(path), key=lambda row: row["trial"], reverse=True))
    assert take(centre, path).added == 7
    assert {run.id: run for run in centre.runs()} == {run.id: run for run in site.runs()}
    before = dump(centre)
    assert take(centre, path).unchanged == 7
    assert dump(centre) == before


def test_runs_come_back_and_gain_their_trials_later(site, centre, path):
    export_csv(site, path)
    take(centre, path)
    assert centre.runs() == site.runs(with_trials=False)
    assert (centre.subject("001017").age_years, centre.subject("001017").lens_right) == (54, "implant")
    with pytest.raises(OcubenchError, match="lacks the trials"):
        scoring.rescore(centre.runs()[0])
    export_csv(site, path, trials=True, overwrite=True)
    assert take(centre, path).updated == 6
    assert centre.runs() == site.runs()


@pytest.mark.parametrize("trials", [False, True])
def test_a_file_that_went_through_a_european_spreadsheet_imports_the_same(site, centre, path, trials):
    def resaved(cell):
        if re.fullmatch(r"-?\d+\.\d+", cell):
            return f"{float(cell):.10g}".replace(".", ",")
        return {"true": "WAHR", "false": "FALSCH", "001017": "1017"}.get(cell, cell)

    export_csv(site, path, trials=trials)
    save(path, [{k.upper(): resaved(v) for k, v in row.items()} for row in table(path)], "Our study;;\r\n\r\n", ";")
    take(centre, path)
    assert values.agree(*([run.as_dict() for run in store.runs()] for store in (site, centre)))
    assert take(site, path).unchanged == 7


def test_the_manual_explains_every_column(site, path):
    export_csv(site, path, trials=True)
    manual = (DOCS / "exchange.md").read_text(encoding="utf-8")
    assert not [name for name in table(path)[0] if f"`{name}`" not in manual]


def test_no_cell_is_a_formula_and_ids_are_written_as_they_are(site, path):
    export_csv(site, path, trials=True)
    cells = {cell for row in table(path) for cell in row.values()}
    assert {"001017", "1017", "'=1+1", "'-1.25 D"} <= cells
    assert not [cell for cell in cells if re.match(r"[=+@]|-(?![\d.e-]+$)", cell)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("0 1'=-;,\"\\éNA#", min_size=1, max_size=6).filter(str.strip))
def test_any_label_survives(path, text):
    with Store(":memory:") as store:
        store.exclude_run(store.begin_run(header(text, condition=text)), text)
        export_csv(store, path, overwrite=True)
        with open_data(path) as again:
            assert again.runs() == store.runs()


@pytest.mark.parametrize(
    ("row", "column", "value", "message"),
    [
        (0, "subject", "1.02E+03", "line 2: a spreadsheet"),
        (5, "eye", "right", "line 7: this row and line 2 .* differ in eye"),
        (5, "trial", "2", "trial 2 comes twice"),
        (5, "trial", "40", "not trials 1 to 25"),
        (0, "details", "{", "details are damaged"),
        (-2, "response", "up", "response 'up' is not known"),
        (-1, "subject_check", "", "no subject_check"),
    ],
)
def test_a_damaged_export_is_refused_by_line(site, path, row, column, value, message):
    export_csv(site, path, trials=True)
    records = table(path)
    records[row][column] = value
    save(path, records)
    with pytest.raises(OcubenchError, match=message):
        open_data(path)


def test_a_simulated_run_cannot_be_edited_into_a_real_one(site, centre, path):
    export_csv(site, path, simulated=True)
    save(path, [row | {"simulated": "false"} for row in table(path)])
    take(centre, path)
    assert [run.header.simulated for run in centre.runs()] == [True]


@pytest.mark.parametrize(("column", "value"), [("esd", "0.5"), ("subject", "P9"), ("eye", "right"), ("seed", "2")])
def test_a_conflict_is_reported_and_never_overwritten(site, centre, path, column, value):
    export_csv(site, path, condition="visit 1")
    take(centre, path)
    before, first = dump(centre), centre.runs()[0]
    export_csv(site, path, overwrite=True)
    records = table(path)
    save(path, [records[0] | {column: value}, *records[1:]])
    report = take(centre, path)
    assert f"{first.id} of subject '001017': {column} is" in report.conflicts[0]
    assert dump(centre) == before
    assert take(centre, path, skip_conflicts=True).added == 6
    assert centre.run(first.id) == first


def test_a_failure_at_any_point_leaves_the_store_as_it_was(site, centre):
    record(centre, "ours")
    before = dump(centre)
    for failing in itertools.count():
        steps = itertools.count()
        centre._connection.set_progress_handler(lambda steps=steps, failing=failing: next(steps) == failing, 500)
        with suppress(OcubenchError):
            merge(centre, site)
            break
        centre._connection.set_progress_handler(None, 0)
        assert dump(centre) == before
    assert failing > 10 and centre.count_runs() == 8


def test_a_sites_later_work_follows_and_our_corrections_stand(site, centre):
    site.add_calibration("E66", "c1", "{}")
    site.add_check("E66", "c1", {"passed": True})
    merge(centre, site)
    first, second, *_, stopped, _ = (run.id for run in site.runs())
    site.add_trial(stopped, TrialRecord(4, {"left": 1.0, "right": 0.0}, "left"))
    site.finish_run(stopped, measured("straylight")[2])
    site.exclude_run(first, "dilated")
    centre.correct_run(second, "typo", subject="1018")
    report = merge(centre, site)
    assert (report.updated, report.unchanged, report.conflicts) == (2, 5, [])
    assert (centre.run(stopped), centre.run(first)) == (site.run(stopped), site.run(first))
    assert centre.run(second).header.subject == "1018"
    assert (centre.calibrations(), centre.checks()) == (site.calibrations(), site.checks())
    time.sleep(0.002)
    site.correct_run(second, "typo", subject="1019")
    assert merge(centre, site).corrected_twice == [f"run {second} of subject '1018': subject"]
    assert centre.run(second).header.subject == "1019"


def test_two_people_with_one_id_are_not_pooled(site, centre):
    centre.set_subject("001017", age_years=25)
    assert merge(centre, site).ids_clash
    assert merge(centre, site, subject_prefix="B-").added == 7
    assert merge(centre, site, subject_prefix="B-").unchanged == 7
    assert (centre.subject("001017").run_count, centre.subject("B-001017").age_years) == (0, 54)


@pytest.mark.parametrize("erasing", [False, True])
def test_a_site_that_was_merged_by_mistake_is_followed_to_where_its_runs_were_moved(centre, erasing):
    ours = record(centre, "1")
    with Store(":memory:") as site:
        theirs = [record(site, "1")]
        merge(centre, site, same_people=True)
        centre.correct_run(theirs[0], "another site's", subject="B-1")
        theirs.append(record(site, "1"))
        if erasing:
            site.erase_subject("1")
        merge(centre, site, subject_prefix="B-")
    expected = {ours: "1"} | dict.fromkeys(() if erasing else theirs, "B-1")
    assert {run.id: run.header.subject for run in centre.runs()} == expected


@pytest.mark.parametrize("moved_to", ["B-1", "elsewhere"])
def test_a_site_that_was_merged_by_mistake_is_refused_without_its_prefix(centre, moved_to):
    ours = record(centre, "1")
    with Store(":memory:") as site:
        theirs = record(site, "1")
        merge(centre, site, same_people=True)
        centre.correct_run(theirs, "another site's", subject=moved_to)
        site.erase_subject("1")
        with pytest.raises(OcubenchError, match="--subject-prefix B-"):
            merge(centre, site)
        if moved_to != "B-1":
            centre.correct_run(theirs, "as advised", subject="B-1")
        merge(centre, site, subject_prefix="B-")
    assert [run.id for run in centre.runs()] == [ours]


@pytest.mark.parametrize("into_centre", [True, False])
def test_erasing_an_id_spares_the_person_to_whom_another_store_moved_its_visit(centre, into_centre):
    ours = record(centre, "001")
    with Store(":memory:") as site:
        moved = record(site, "101")
        merge(centre, site)
        centre.correct_run(moved, "a slip", subject="001", whole_visit=True, same_person=True)
        site.erase_subject("101")
        store, source = (centre, site) if into_centre else (site, centre)
        assert "001" not in merge(store, source).erased_at_source
        assert [(run.id, run.header.subject) for run in store.runs()] == [(ours, "001")]
        assert store.subject("101") is None and store.subject("001").run_count == 1


def test_a_new_run_under_an_id_that_was_corrected_here_is_named(centre):
    with Store(":memory:") as site:
        moved = record(site, "101")
        merge(centre, site)
        centre.correct_run(moved, "a slip", subject="102", whole_visit=True)
        later = record(site, "101")
        assert f"run {later} of '101' is under '102'" in merge(centre, site).notes[0]


def test_a_moved_run_that_its_site_has_erased_is_named(centre):
    with Store(":memory:") as site:
        moved = record(site, "1")
        record(site, "1", "right")
        merge(centre, site)
        centre.correct_run(moved, "a slip", subject="9")
        site.erase_subject("1")
        [note] = merge(centre, site).notes
    assert f"run {moved} of '9'" in note


def test_an_erased_subject_does_not_come_back(site, centre):
    merge(centre, site)
    centre.erase_subject("001017")
    record(site, "001017")
    assert merge(centre, site).erased == 3
    assert centre.subject("001017") is None
    assert merge(site, centre).erased_at_source == ["001017"]
    assert (site.subject("001017"), site.count_runs()) == (None, centre.count_runs())


@posix_only
def test_another_instruments_trials_are_scored(centre, path, monkeypatch):
    flicker, letters = measured("straylight")[1], measured("letters")[1]
    records = [
        {"Patient": "007", "Eye": "OD", "Date": "25/3/2026", "Run": run, "Trial": trial.number - 1}
        | {"Left": trial.stimulus["left"], "Right": trial.stimulus["right"], "Answer": trial.response[0].upper()}
        for run in (1, 2)
        for trial in flicker
    ]
    save(path, records)
    assert take(centre, path).added == 2
    save(path, [row | {"Run": f"{row['Run']}.0"} for row in records])
    with monkeypatch.context() as abroad:
        abroad.setenv("TZ", "PST8")
        time.tzset()
        again = take(centre, path)
    time.tzset()
    assert again.unchanged == 2
    save(path, [records[0] | {"Answer": "R" if records[0]["Answer"] == "L" else "L"}, *records[1:]])
    assert "trial 1 differs" in take(centre, path).conflicts[0]

    records = [
        {"subject": "007", "eye": "left", "trial": trial.number, "frequency": shown[0]["frequency"]}
        | {f"contrast {place}": letter["contrast"] for place, letter in enumerate(shown, 1)}
        | {"letters": " ".join(x["name"] for x in shown), "response": "".join(x or "?" for x in trial.response).lower()}
        for trial in letters
        for shown in [trial.stimulus["letters"]]
    ]
    save(path, records)
    assert take(centre, path).undated == 1
    assert take(centre, path).unchanged == 1
    first, last = centre.runs(test="straylight")[0], centre.runs(test="csf")[0]
    assert (first.header.eye, first.header.simulated, last.header.task) == ("right", False, "letters")
    direct = straylight.score([straylight.Answer(straylight.trial_from_dict(t.stimulus), t.response) for t in flicker])
    assert first.result.log_s == direct.log_s == pytest.approx(1.0, abs=0.15)
    answers = [csf.Answer(csf.trial_from_dict(trial.stimulus), trial.response) for trial in letters]
    assert last.result.aulcsf == csf.score(answers, task="letters").aulcsf


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("subject,eye,log_s\n7,left,1.2\n", "results without trials"),
        ("subject,eye,left,right,response\n7,left,10,0,left\n", "a single trial"),
        ("subject,eye,trial,frequency,contrast,response\n7,left,1,3,0.1,left\n", "no letters. Add that column"),
        (
            "subject,eye,trial,letter,side,frequency,contrast,response\n7,left,1,C,l,3,0.1,l\n7,left,2,C,l,99,0.1,l\n",
            "0.25 to 64",
        ),
        ("subject,eye,trial,left,right,response\n7,left,1,-1,0,left\n", "not as a logarithm"),
        ("subject,eye,trial,left,right,response\n7,left,1,10,0,left\n", "a single trial"),
        ("subject,eye,trial,left,right,response\n7,left,1,10,0,left\n7,left,1,20,0,left\n", "Tell repeats apart"),
    ],
)
def test_trials_that_cannot_be_scored_are_refused(path, content, message):
    path.write_text(content)
    with pytest.raises(OcubenchError, match=message):
        open_data(path)
