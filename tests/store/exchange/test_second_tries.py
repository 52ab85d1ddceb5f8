"""Slips in another instrument's file are refused, and a second try mends the first."""

from datetime import date, datetime, time
from itertools import permutations
from pathlib import Path

import pytest

from tests.store.exchange.test_workbooks import HEADER, workbook

CURVES = "subject,eye,1.5 cpd,3 cpd,6 cpd,12 cpd,18 cpd"
LOG = "subject,eye,date,log_s"


def take(cli, *lines, options=(), status=0):
    Path("log.csv").write_text("\n".join(lines) + "\n")
    done = cli("import", "log.csv", "--instrument", "C-Quant", *options, *["--json"] * (not status), status=status)
    return done.stderr if status else tuple(done.json[name] for name in ("added", "updated", "unchanged"))


def said(cli, *lines):
    Path("log.csv").write_text("\n".join(lines) + "\n")
    return cli("import", "log.csv", "--instrument", "C-Quant").stdout


def held(cli, *names, store=()):
    return sorted((tuple(run[name] for name in names) for run in cli("runs", "--json", *store).json), key=str)


@pytest.mark.parametrize(("row", "words"), [("1.7,20,1.9,1.3,0.8", "3 cpd 20"), ("1.7,99,99,99,99", "cpd 99")])
def test_a_slip_among_log_sensitivities_is_refused(cli, row, words):
    refusal = take(cli, CURVES, "P1,OD,1.7,2.0,1.9,1.3,0.8", f"P2,OD,{row}", status=1)
    assert "line 3" in refusal and words in refusal


def test_low_sensitivities_can_be_declared_linear(cli):
    rows = "subject,eye,frequency,CS", "P1,OD,1.5,10", "P1,OD,6,2", "P1,OD,18,1"
    assert "linear_sensitivity" in take(cli, *rows, status=1)
    take(cli, *rows, options=("--column", "CS=linear_sensitivity"))
    assert held(cli, "aulcsf") == [(pytest.approx(0.463, abs=0.001),)]


def test_the_last_reading_of_day_and_month_stands_in_any_order_of_merges(cli):
    rows = LOG, "P1,OD,03/04/2021,1.2", "P1,OD,05/06/2021,1.4"
    take(cli, *rows, options=("--dates", "mdy"))
    cli("export", "early.csv")
    cli("exclude", min(held(cli, "log_s", "id"))[1], "--reason", "dilated")
    assert take(cli, *rows, options=("--dates", "dmy")) == (0, 2, 0)
    cli("export", "late.csv")
    for number, files in enumerate(permutations(["early.csv", "late.csv"])):
        cli("import", *files, "--same-people", "--store", f"centre{number}")
    for store in ((), ("--store", "centre0"), ("--store", "centre1")):
        assert held(cli, "local_date", "excluded", store=store) == [("2021-04-03", True), ("2021-06-05", False)]
    assert take(cli, *rows, options=("--dates", "dmy")) == (0, 0, 2)
    take(cli, *rows, options=("--dates", "mdy"))
    assert held(cli, "local_date") == [("2021-03-04",), ("2021-05-06",)]


@pytest.mark.parametrize("fix", ["eye", "subject", "join"])
def test_a_correction_that_is_made_in_the_log_too_adds_nothing(cli, fix):
    other = "P1,OD,2020-01-01,1.0"
    take(cli, LOG, other, "P2,OD,2021-03-04,1.2")
    run = max(held(cli, "log_s", "id"))[1]
    command = ("join", "P2", "--into", "P1") if fix == "join" else ("correct", run, f"--{fix}", "P1")
    cli(*(("correct", run, "--eye", "left") if fix == "eye" else command), "--reason", "a slip")
    before = held(cli, "id", "subject", "eye")
    for _ in range(2):
        assert take(cli, LOG, other, f"{'P2,OS' if fix == 'eye' else 'P1,OD'},2021-03-04,1.2") == (0, 0, 2)
    assert held(cli, "id", "subject", "eye") == before


def test_a_second_try_names_the_condition(cli):
    rows = f"{LOG},Besuch", "P1,OD,2026-01-01,1.2,pre", "P1,OD,2026-01-01,1.2,post"
    take(cli, *rows)
    assert take(cli, *rows, options=("--column", "Besuch=condition")) == (0, 2, 0)
    assert take(cli, *rows) == (0, 0, 2)
    assert held(cli, "condition") == [("post",), ("pre",)]


def test_a_second_try_parts_the_trials_of_two_days(cli):
    rows = ["subject,eye,Tag,frequency,contrast,correct"]
    rows += [f"P1,OD,2026-01-0{day},{2 + n},{0.01 * (n + day):.2f},{n % 2}" for day in (1, 2) for n in range(8)]
    take(cli, *rows, options=("--alternatives", "2"))
    assert take(cli, *rows, options=("--alternatives", "2", "--column", "Tag=date")) == (0, 2, 0)
    assert take(cli, *rows, options=("--alternatives", "2")) == (0, 0, 1)
    assert held(cli, "local_date") == [("2026-01-01",), ("2026-01-02",)]


def test_separate_measurements_stay_separate_however_alike(cli):
    rows = [f"P1,{each},1.2," for each in ("OD,2021-03-04", "OD,2021-04-03", "OS,2021-03-04", "OD,")]
    rows.append("P1,OD,2021-03-04,1.2,post")
    take(cli, f"{LOG},condition", *rows)
    for row in rows:
        assert take(cli, f"{LOG},condition", row) == (0, 0, 1)
    for name in "ab":
        take(cli, LOG, "P2,OD,2021-03-04,1.2", options=("--set", f"run={name}"))
    assert len(held(cli, "id")) == 7


def test_a_later_file_is_no_second_try_for_one_value_that_agrees(cli):
    take(cli, LOG, "P1,OD,,1.2", "P2,OD,,1.3")
    assert take(cli, LOG, "P1,OD,,1.2", "P2,OD,,1.5", options=("--set", "condition=post")) == (2, 0, 0)
    assert len(held(cli, "id")) == 4


@pytest.mark.parametrize(
    ("first", "second", "label", "value"),
    [
        ("--set eye=left", "--set eye=both", "eye", "both"),
        ("--set eye=OD --instrument CQuant", "--set eye=OD", "apparatus", "C-Quant"),
        ("--set eye=OD --set condition=pre", "--set eye=OD --set condition=post", "condition", "post"),
        ("--set eye=OD", "--set eye=OD --subject-prefix B-", "subject", "B-P1"),
    ],
)
def test_a_wrong_option_is_put_right_here_and_at_the_centre(cli, first, second, label, value):
    rows = "subject,date,log_s", "P1,2021-03-04,1.2", "P1,2021-06-04,1.3"
    take(cli, *rows, options=first.split())
    cli("exclude", min(held(cli, "log_s", "id"))[1], "--reason", "dilated")
    cli("export", "early.csv")
    assert take(cli, *rows, options=second.split()) == (0, 2, 0)
    assert take(cli, *rows, options=second.split()) == (0, 0, 2)
    cli("export", "late.csv")
    for number, files in enumerate(permutations(["early.csv", "late.csv"])):
        cli("import", *files, "--store", f"centre{number}")
    for store in ((), ("--store", "centre0"), ("--store", "centre1")):
        assert held(cli, label, "log_s", "excluded", store=store) == [(value, 1.2, True), (value, 1.3, False)]


def test_a_second_try_keeps_what_was_typed_for_the_visit(cli):
    rows = "subject,eye,Tag,log_s", "P1,OD,2021-03-04,1.2", "P2,OD,2021-03-04,1.3"
    take(cli, *rows)
    cli("correct", min(held(cli, "log_s", "id"))[1], "--lens", "implant", "--reason", "from the notes")
    take(cli, *rows, options=("--column", "Tag=date"))
    assert held(cli, "local_date", "lens") == [("2021-03-04", "implant"), ("2021-03-04", None)]


def test_other_columns_or_rows_of_a_file_are_no_second_try(cli):
    rows = "site,subject,A,B", "x,P1,1.2,1.2", "y,P1,1.2,1.2"
    for site, prefix in (("x", ""), ("y", "Y-")):
        for column, eye in (("A", "OD"), ("B", "OS")):
            options = "--where", f"site={site}", "--column", f"{column}=log_s", "--set", f"eye={eye}"
            assert take(cli, *rows, options=(*options, "--subject-prefix", prefix)) == (1, 0, 0)
    assert held(cli, "subject", "eye") == [("P1", "left"), ("P1", "right"), ("Y-P1", "left"), ("Y-P1", "right")]


@pytest.mark.parametrize("changed", ["P2,OD,2021-11-15", "P2,OS,2021-11-05", "P3,OD,2021-11-05"])
def test_a_row_that_may_be_a_correction_or_a_new_visit_replaces_nothing_and_is_named(cli, changed):
    others = [f"P1,OD,202{year}-01-01,1.0" for year in range(3)]
    take(cli, LOG, *others, "P2,OD,2021-11-05,1.1")
    _, earlier = max(held(cli, "log_s", "id"))
    assert f"run {earlier} of 'P2' (right eye, 2021-11-05, C-Quant) is like" in said(
        cli, LOG, *others, f"{changed},1.1"
    )
    assert held(cli, "log_s").count((1.1,)) == 2


@pytest.mark.parametrize("mended", ["P2{},OD,2021-11-15", "P2{},OS,2021-11-05", "P3{},OD,2021-11-05"])
def test_four_slips_that_are_put_right_in_the_log_are_put_right_in_the_store(cli, mended):
    def log(labels):
        return LOG, *(f"{labels.format(n)},1.{n}" for n in range(4))

    take(cli, *log("P2{},OD,2021-11-05"))
    cli("export", "early.csv")
    assert take(cli, *log(mended)) == (0, 4, 0)
    cli("import", "early.csv")
    subject, eye, day = mended.split(",")
    expected = [(subject.format(n), {"OD": "right", "OS": "left"}[eye], day) for n in range(4)]
    assert held(cli, "subject", "eye", "local_date") == expected


def test_a_corrected_id_is_named_in_a_short_or_undated_log(cli):
    take(cli, LOG, "002,OD,2026-03-13,1.31", "003,OD,,1.2")
    told = said(cli, LOG, "001,OD,2026-03-01,1.0", "030,OD,,1.2", "020,OD,2026-03-13,1.31")
    assert "is like '020'" in told and "is like '030'" in told


def test_a_time_column_is_offered_and_then_read(cli):
    rows = f"{LOG},Time", "P1,OD,2021-03-04,1.2,9:05", "P1,OD,2021-03-04,1.3,2:30 PM", "P1,OS,2021-03-04,1.4,"
    named = "--column", "Time=time_of_day"
    assert "--column 'Time=time_of_day'" in said(cli, *rows)
    assert take(cli, *rows, options=named) == (0, 2, 1)
    assert take(cli, *rows) == (0, 0, 3)
    starts = [datetime.fromisoformat(at).astimezone() for _, at in held(cli, "log_s", "started_at")]
    assert len(starts) == 3 and [f"{at:%d %H:%M}" for at in starts[:2]] == ["04 09:05", "04 14:30"]
    for slip in ("month 3", "25:00", "0.5"):
        assert "not a time of day" in take(cli, rows[0], f"P1,OD,2021-03-04,1.2,{slip}", options=named, status=1)


def test_a_workbook_s_time_cell_is_read(cli):
    file = workbook([*HEADER, "Time of day"], ["P1", date(2021, 8, 3), "OD", 1.19, 0.04, time(14, 5)])
    cli("import", file, "--instrument", "C-Quant")
    [(at,)] = held(cli, "started_at")
    assert datetime.fromisoformat(at) == datetime(2021, 8, 3, 14, 5).astimezone()


def test_a_printout_of_the_baseline_and_the_latest_visit_replaces_no_visit(cli):
    for month in (2, 3, 4):
        take(cli, LOG, "P1,OD,2021-01-20,1.0", f"P1,OD,2021-0{month}-20,1.1")
    assert len(held(cli, "id")) == 4


def test_a_figure_that_is_put_right_in_the_log_follows_once_the_wrong_one_is_excluded(cli):
    left = "P1,OS,2021-03-04,1.0"
    take(cli, LOG, left, "P1,OD,2021-03-04,1.31")
    for wrong, right in ((1.31, 1.13), (1.13, 1.14)):
        rows = LOG, left, f"P1,OD,2021-03-04,{right}"
        assert "exclude the stored run and import again" in take(cli, *rows, status=1)
        cli("exclude", dict(held(cli, "log_s", "id"))[wrong], "--reason", "a slip")
        assert [take(cli, *rows), take(cli, *rows)] == [(1, 0, 1), (0, 0, 2)]
    assert held(cli, "log_s", "excluded") == [(1.0, False), (1.13, True), (1.14, False), (1.31, True)]


@pytest.mark.parametrize("prefix", ["", "B-"])
def test_ids_that_have_lost_their_zeros_are_asked_about(cli, prefix):
    options = "--subject-prefix", prefix
    take(cli, LOG, "001,OD,2021-03-04,1.2", options=options)
    rows = LOG, "1,OD,2021-03-04,1.2", "1,OD,2021-06-04,1.3"
    assert "nearly the same" in take(cli, *rows, options=options, status=1)
    take(cli, *rows, options=(*options, "--same-people"))
    assert take(cli, *rows, options=options) == (0, 0, 2)
    assert held(cli, "subject", "log_s") == [(f"{prefix}001", 1.2), (f"{prefix}001", 1.3)]


def test_a_log_may_be_sorted_anew_and_a_row_that_has_left_it_is_named(cli):
    others = [f"P1,OD,202{year}-01-01,1.0" for year in range(6)]
    take(cli, LOG, *others, "P2,OD,2021-11-05,1.1", "P4,OD,2021-11-06,1.3")
    told = said(cli, LOG, "P3,OD,2021-11-05,1.1", "P4,OD,2021-11-16,1.4", *others)
    assert held(cli, "subject", "log_s")[6:] == [("P2", 1.1), ("P3", 1.1), ("P4", 1.3), ("P4", 1.4)]
    assert "is like 'P3'" in told and "No longer in this log" in told and "'P4' (right eye, 2021-11-06" in told


def test_an_erased_subject_stays_out_of_their_log_however_it_is_changed(cli):
    take(cli, LOG, "001,OD,2021-03-04,1.2", "002,OD,2021-03-04,1.4")
    cli("erase", "002", "--yes")
    take(cli, f"{LOG},condition", "001,OD,2021-03-04,1.2,", "002,OD,2021-03-05,1.4,healthy")
    assert held(cli, "subject") == [("001",)]


def test_an_erased_subject_stays_out_of_a_log_that_has_lost_its_zeros(cli):
    take(cli, LOG, "001,OD,2021-03-04,1.2", "002,OD,2021-03-04,1.4")
    cli("erase", "002", "--yes")
    take(cli, LOG, "1,OD,2021-03-04,1.2", "2,OD,2021-03-04,1.4", "20,OD,2021-03-05,1.1", options=["--same-people"])
    assert held(cli, "subject") == [("001",), ("20",)]


def test_ids_that_were_swapped_back_in_the_log_are_corrected_in_the_store_first(cli):
    def log(one, other):
        return f"{LOG},age", f"{one},OD,2021-03-04,1.2,85", f"{other},OD,2021-06-04,1.4,71"

    take(cli, *log("P1", "P2"))
    assert "ocubench correct" in take(cli, *log("P2", "P1"), status=1)
    runs = dict(held(cli, "log_s", "id"))
    for log_s, subject, age in ((1.2, "P2", 85), (1.4, "P1", 71)):
        cli("correct", runs[log_s], "--subject", subject, "--age", age, "--same-person", "--reason", "swapped")
    take(cli, *log("P2", "P1"))
    assert held(cli, "subject", "log_s", "age_years") == [("P1", 1.4, 71), ("P2", 1.2, 85)]


def test_a_conflict_names_the_figure_and_the_line(cli):
    take(cli, f"{LOG},esd", "P1,OD,2021-03-04,1.2,0.04")
    refusal = take(cli, f"{LOG},esd", "P1,OD,2021-03-04,1.2,0.05", status=1)
    assert "is 0.04 in the store and 0.05 in the file (line 2)" in refusal


def test_a_log_that_has_grown_gets_the_prefix_that_was_forgotten(cli):
    rows = [f"P{n},OD,2021-03-04,1.{n}" for n in range(5)]
    take(cli, LOG, *rows[:4])
    assert take(cli, LOG, *rows, options=("--subject-prefix", "B-")) == (1, 4, 0)
    assert held(cli, "subject") == [(f"B-P{n}",) for n in range(5)]


def test_what_may_be_a_slip_but_cannot_be_settled_is_named(cli):
    def output(lines, *options, status=0):
        Path("in.csv").write_text("\n".join(lines))
        done = cli("import", "in.csv", "--instrument", "X", *options, status=status)
        return done.stdout + done.stderr

    def trials(subject):
        return "subject,eye,sf,contrast,correct", *(f"{subject},OD,{2 + n},0.0{n + 1},{n % 2}" for n in range(8))

    output(trials("a"), "--alternatives", 2)
    assert "repeats the figures" in output(trials("b"), "--alternatives", 2)
    assert "alternatives is 2 in the store and 4" in output(trials("b"), "--alternatives", 4, status=1)
    rows = "subject,eye,date,A,B", "P1,OD,01/02/2021,1.2,1.9", "P2,OD,01/02/2021,1.3,1.8"
    output(rows, "--column", "B=log_s", "--dates", "mdy")
    assert "Another column of these lines" in output(rows, "--column", "A=log_s", "--dates", "dmy")


def test_an_erased_subject_does_not_come_back_under_the_id_that_was_a_slip(cli):
    rows = "A,B,eye,date,log_s", *(f"P1,P1,OD,202{year}-01-01,1.0" for year in range(3)), "004,040,OD,2021-11-05,1.1"
    for heading in "AB":
        take(cli, *rows, options=("--column", f"{heading}=subject"))
    cli("erase", "040", "--yes")
    take(cli, *rows, options=("--column", "A=subject"))
    assert [(each["id"], each["run_count"]) for each in cli("subjects", "--json").json] == [("P1", 3)]


def test_a_run_that_was_moved_stays_moved_when_its_log_gains_a_column(cli):
    rows = [f"P{n},OD,2021-03-04,1.{n}" for n in range(4)]
    take(cli, LOG, *rows, "P0,OD,2020-01-01,1.5")
    cli("correct", min(held(cli, "log_s", "id"))[1], "--subject", "P9", "--reason", "a slip")
    take(cli, f"{LOG},condition", *(f"{row},pre" for row in (*rows, "P0,OD,2020-01-01,1.5")))
    assert held(cli, "subject", "condition") == [(f"P{n}", "pre") for n in (0, 1, 2, 3, 9)]


def test_one_equal_figure_in_another_file_is_kept_and_named(cli):
    take(cli, LOG, "P1,OD,,1.2", "P2,OD,,1.3")
    Path("later.csv").write_text(f"{LOG}\nP1,OD,2026-01-01,1.2\nP3,OD,2026-01-01,1.4\n")
    told = cli("import", "later.csv", "--instrument", "C-Quant").stdout
    assert "Added 2 runs" in told and "repeats the figures of 1 stored run" in told and len(held(cli, "id")) == 4


def test_repeats_that_differ_in_any_cell_are_kept_and_naming_them_adds_nothing(cli):
    rows = f"{LOG},esd,Time", *(f"P1,OD,2021-03-04,1.2,0.05,{time}" for time in ("09:00", "09:05", "09:05"))
    assert take(cli, *rows) == (2, 0, 0)
    assert take(cli, *rows, options=("--column", "Time=run"))[0] == 0 and len(held(cli, "id")) == 2


def test_a_repeat_may_be_put_above_those_that_were_imported(cli):
    def log(*figures):
        return LOG, *(f"P1,OD,2021-03-04,{figure}" for figure in figures)

    take(cli, *log(1.2, 1.5))
    cli("exclude", min(held(cli, "log_s", "id"))[1], "--reason", "dilated")
    assert take(cli, *log(1.3, 1.2, 1.5)) == (1, 0, 2)
    assert take(cli, *log(1.5)) == (0, 0, 1)
    assert "log_s is 1.5 in the store and 1.6" in take(cli, *log(1.3, 1.2, 1.6), status=1)
    take(cli, *log(1.3, 1.2, 1.5), options=("--store", "centre"))
    cli("import", cli("export", "site.csv") and "site.csv", "--same-people", "--store", "centre")
    for store in ((), ("--store", "centre")):
        assert held(cli, "log_s", "excluded", store=store) == [(1.2, True), (1.3, False), (1.5, False)]


@pytest.mark.parametrize("fix", ["correct", "join"])
def test_a_correction_that_reaches_the_centre_last_leaves_no_double(cli, fix):
    take(cli, LOG, "P1,OD,2020-01-01,1.0", "P2,OD,2021-03-04,1.2")
    cli("import", cli("export", "site.csv") and "site.csv", "--store", "centre")
    take(cli, LOG, f"{'P2,OS' if fix == 'correct' else 'P1,OD'},2021-03-04,1.2", options=("--store", "centre"))
    run = max(held(cli, "log_s", "id"))[1]
    cli(fix, *((run, "--eye", "left") if fix == "correct" else ("P2", "--into", "P1")), "--reason", "a slip")
    cli("import", cli("export", "late.csv") and "late.csv", "--store", "centre")
    assert held(cli, "log_s", store=("--store", "centre")) == [(1.0,), (1.2,)]


def test_two_sites_logs_with_an_equal_row_are_two_people_until_the_user_says(cli):
    for site in "ab":
        take(cli, LOG, "001,OD,2021-03-04,1.2", f"{site}2,OD,2021-03-04,1.4", options=("--store", site))
    assert "may be two people" in cli("import", "b", "--store", "a", status=1).stderr
    assert cli("import", "b", "--store", "a", "--same-people", "--json").json["added"] == 1
    assert cli("import", "b", "--store", "a", "--json").json["unchanged"] == 2


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_site_s_erasure_spares_another_site_s_like_row_in_any_order(cli, order):
    for site, log_s in (("a", 1.2), ("b", 1.5)):
        take(cli, LOG, f"001,OD,2021-03-04,{log_s}", options=("--store", site))
    cli("export", "before.csv", "--store", "b")
    cli("erase", "001", "--yes", "--store", "b")
    for site in order * 2:
        cli("import", site, "--subject-prefix", f"{site}-")
    cli("import", "before.csv", "--subject-prefix", "b-")
    assert held(cli, "subject", "log_s") == [("a-001", 1.2)]
    cli("erase", "a-001", "--yes")
    cli("import", "a", "--subject-prefix", "a-")
    assert held(cli, "subject") == []


def test_a_store_that_was_merged_without_its_prefix_is_not_doubled(cli):
    take(cli, LOG, "001,OD,2021-03-04,1.2", "002,OD,2021-03-04,1.4", options=("--store", "site"))
    cli("import", "site")
    assert "given no prefix: '001', '002'" in cli("import", "site", "--subject-prefix", "B-").stdout
    assert held(cli, "subject") == [("001",), ("002",)]


def test_no_option_brings_an_erased_subject_back_from_the_same_file(cli):
    rows = LOG, "001,OD,2021-03-04,1.2", "002,OD,2021-03-04,1.4"
    take(cli, *rows)
    cli("erase", "002", "--yes")
    take(cli, *rows, options=("--instrument", "CQuant"))
    assert held(cli, "subject") == [("001",)]


def test_an_erased_subject_who_is_recognised_in_a_later_file_stays_out_of_it(cli):
    rows = LOG, "001,OD,2021-03-04,1.2", "002,OD,2021-03-04,1.4"
    take(cli, *rows)
    cli("erase", "001", "--yes")
    Path("later.csv").write_text("\n".join([*rows, "001,OD,2021-06-04,1.3"]))
    for options in (["C-Quant"], ["CQuant"], ["CQuant", "--subject-prefix", "B-"]):
        cli("import", "later.csv", "--instrument", *options)
        assert set(held(cli, "log_s")) == {(1.4,)}


@pytest.mark.parametrize(("erased", "left"), [("1", [("S-1",)] * 2), ("S-1", [])])
def test_a_prefix_tells_another_clinic_s_patient_from_one_who_was_erased(cli, erased, left):
    take(cli, LOG, "1,OD,2021-03-04,1.2", options=("--subject-prefix", erased.removesuffix("1")))
    cli("erase", erased, "--yes")
    Path("south.csv").write_text(f"{LOG}\n1,OD,2021-03-04,0.9\n1,OD,2021-06-04,1.0\n")
    for _ in range(2):
        cli("import", "south.csv", "--instrument", "C-Quant", "--subject-prefix", "S-")
        assert held(cli, "subject") == left


def test_a_growing_log_keeps_its_subjects_and_an_id_that_was_a_slip_is_free(cli):
    rows = [LOG, "P1,OD,2020-01-01,1.0", "P2,OD,2021-03-04,1.2"]
    take(cli, *rows)
    cli("correct", max(held(cli, "log_s", "id"))[1], "--subject", "P1", "--reason", "a slip")
    assert take(cli, *rows, "P1,OD,2022-01-01,1.1") == (1, 0, 2)
    assert [each["id"] for each in cli("subjects", "--json").json] == ["P1"]
    take(cli, *rows, "P1,OD,2022-01-01,1.1", "P2,OD,2023-01-01,1.6")
    assert held(cli, "subject", "log_s") == [("P1", 1.0), ("P1", 1.1), ("P1", 1.2), ("P2", 1.6)]


def test_two_headings_for_the_subject_are_settled_by_the_option_that_is_named(cli):
    rows = "ID,Record ID,eye,log_s", "P1,7,OD,1.2"
    assert "--column 'ID=subject'" in take(cli, *rows, status=1)
    take(cli, *rows, options=("--column", "ID=subject"))
    assert held(cli, "subject") == [("P1",)]


def test_a_heading_that_is_named_keeps_its_eye(cli):
    named = "--column", "VA OD=acuity_decimal", "--column", "VA OS=acuity_decimal"
    take(cli, "subject,OD log(s),OS log(s),VA OD,VA OS", "P1,1.2,1.3,1.0,0.1", options=named)
    take(cli, "subject,Streulicht OD", "P2,1.4", options=("--column", "Streulicht OD=log_s", "--set", "eye=OD"))
    assert held(cli, "log_s", "eye", "acuity_logmar") == [(1.2, "right", 0), (1.3, "left", 1), (1.4, "right", None)]


def test_one_id_with_two_ages_is_refused(cli):
    first = f"{LOG},age", "P1,OD,2020-03-01,1.2,60"
    assert "line 3: subject 'P1' is 30" in take(cli, *first, "P1,OS,2020-03-01,1.3,30", status=1)
    assert take(cli, *first, "P1,OD,2025-03-01,1.3,65", "P1,OS,2025-03-01,1.3,60") == (3, 0, 0)


def test_a_column_headed_id_is_the_subject_unless_another_is(cli):
    take(cli, "ID,eye,log_s", "P1,OD,1.2")
    take(cli, "ID,patient,eye,log_s", "1,P2,OD,1.2")
    assert held(cli, "subject") == [("P1",), ("P2",)]


def test_refusals_name_the_remedy(cli):
    assert "0.02 for 2%" in take(cli, "subject,eye,frequency,threshold", "P1,OD,3,2%", status=1)
    assert "no row with eye 'od'" in take(cli, LOG, "P1,OD,,1.2", options=("--where", "eye=od"), status=1)
    assert "Not known: level." in take(cli, "subject,eye,sf,level,hit", "P1,OD,3,0.1,1", ",OD,3,,", status=1)
    take(cli, LOG, "P1,OD,,1.2")
    assert "--set condition={file}" in take(cli, LOG, "P1,OD,,1.5", status=1)
    assert take(cli, LOG, "P1,OD,,1.5", options=("--set", "condition={file}")) == (1, 0, 0)


def test_an_id_that_a_spreadsheet_made_a_date_is_refused(cli):
    file = workbook(HEADER, [date(2026, 1, 1), date(2021, 8, 3), "OD", 1.19, 0.04])
    assert "line 2: the spreadsheet has turned" in cli("import", file, "--instrument", "C-Quant", status=1).stderr


def test_an_undated_report_is_named_so(cli):
    take(cli, LOG, "P1,OD,,1.2")
    cli("report", "--subject", "P1")
    assert Path("report-P1-undated.pdf").exists()
