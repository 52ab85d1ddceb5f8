import csv
from functools import partial

import numpy as np
import pytest

from ocubench import analysis
from ocubench.analysis import registry, reproduction
from ocubench.analysis.sample import sample
from ocubench.store import Store
from tests.made_up import csf_run, store_of, straylight_run

HOU = ("--condition", "L", "--condition", "M", "--retest", "H1", "H2")


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    """Both papers at a small scale, in one store."""
    path = tmp_path_factory.mktemp("papers") / "simulated.sqlite"
    scales = {"coppens-2006": 0.04, "hou-2016": 0.11}
    return path, {paper: analysis.reproduce(paper, store=path, scale=scale) for paper, scale in scales.items()}


def test_the_designs_have_the_papers_sizes():
    glare = [planned.header for planned in reproduction.coppens.planned_runs("published", 5, 1)]
    assert (len(glare), len({header.subject for header in glare})) == (9340, 2422)
    assert sum(header.condition == "final" for header in glare) == 2 * 2049
    assert len(reproduction.hou.planned_runs("published", 5, 1)) == 4 * 112


@pytest.mark.slow
def test_a_small_hou_study_lands_near_the_paper(papers):
    figures = papers[1]["hou-2016"].figures.set_index("name")
    for name, margin in {"mean of M − L": 0.06, "test-retest r, 50 rows": 0.025, "SD of H2 − H1": 0.03}.items():
        assert figures["simulated"][name] == pytest.approx(figures["published"][name], abs=margin)
    assert figures["kind"][["mean of M − L", "F of luminance on AULCSF"]].tolist() == ["input", "fitted"]
    assert not figures["fitted"]["test-retest r, 50 rows"]


@pytest.mark.slow
def test_every_analysis_is_drawn_and_saved(papers, tmp_path):
    for paper, made in papers[1].items():
        made.save(tmp_path / paper)
        for name in made.results:
            assert (tmp_path / paper / f"{name}.png").read_bytes().startswith(b"\x89PNG")
            assert "SIMULATED" in (tmp_path / paper / f"{name}.txt").read_text(encoding="utf-8")
    assert papers[1]["hou-2016"].results["conditions"].title == "Each condition (Hou, figure 3)"
    drawn = {name for made in papers[1].values() for name in made.results}
    assert drawn == {name for test in ("csf", "straylight") for name in registry.analyses_of(test)}


@pytest.mark.slow
def test_a_heat_map_makes_a_small_svg_file(papers, tmp_path):
    papers[1]["hou-2016"].results["detectable"].save(tmp_path, "svg")
    assert (tmp_path / "detectable.svg").stat().st_size < 500_000


@pytest.mark.slow
def test_reproduce_prints_figures_as_json_and_adaptive_gains(cli, papers, monkeypatch):
    monkeypatch.setattr(analysis, "reproduce", partial(reproduction.reproduce, scale=0.04))
    done = cli("reproduce", "coppens-2006", "--procedure", "adaptive", "--json")
    assert "Simulating" in done.stderr
    for figure in done.json["figures"]:
        assert {key: type(value) for key, value in figure.items()} == {
            "name": str,
            "published": float,
            "simulated": float,
            "kind": str,
            "fitted": bool,
        }
    assert [figure["kind"] for figure in done.json["figures"]] == papers[1]["coppens-2006"].figures["kind"].tolist()
    adaptive = done.json["analyses"][-1]["table"][3]
    assert adaptive["statistic"] == "repeated-measure SD"
    assert adaptive["value"] < 0.9 * papers[1]["coppens-2006"].results["agreement"].table["value"][3]


def test_reproduce_leaves_a_used_store_alone(cli, papers):
    store_of([csf_run(1, 1.7)], "people.sqlite").close()
    for path in ("people.sqlite", papers[0]):
        assert "Name a new file" in cli("reproduce", "coppens-2006", "--store", path, status=1).stderr
    with Store("people.sqlite") as store:
        assert store.count_runs() == 1


@pytest.mark.slow
def test_a_store_and_its_exports_give_the_reproductions_tables(cli, papers):
    path, made = papers
    cli("export", "runs.csv", "--store", path)
    cli("export", "trials.csv", "--trials", "--store", path)
    wanted = {"straylight": ("coppens-2006", "esd-groups"), "csf": ("hou-2016", "anova", *HOU)}
    for test, (paper, name, *options) in wanted.items():
        for source in (path, "trials.csv"):
            [found] = cli("analyze", test, name, *options, "--file", source, "--json").json["analyses"]
            assert found["table"] == [pytest.approx(row) for row in made[paper].results[name].as_dict()["table"]]
    assert "export --trials" in cli("analyze", "straylight", "shapes", "--file", "runs.csv", status=1).stderr
    [final] = cli("analyze", "csf", "retest", *HOU, "--file", "runs.csv", "--json").json["analyses"][0]["table"]
    assert final["r"] == pytest.approx(made["hou-2016"].results["retest"].table["r"].iloc[-1], abs=1e-4)


def test_a_large_study_is_scored_trial_by_trial_only_when_asked(cli, papers, monkeypatch):
    monkeypatch.setattr(sample, "MAX_RESCORED_RUNS", 11)
    command = ("analyze", "csf", "hwci", "--condition", "L", "--store", papers[0], "--json")
    [quick], [full] = (cli(*command, *more).json["analyses"] for more in ([], ["--trial-by-trial"]))
    assert "--trial-by-trial" in quick["notes"][0] and len(full["table"]) > 10
    assert quick["table"] == [pytest.approx(full["table"][-1])]


@pytest.mark.slow
def test_an_analysis_gives_the_same_alone_as_among_all(cli, papers, monkeypatch):
    monkeypatch.setattr(sample, "MAX_RESCORED_RUNS", 0)
    command = ("analyze", "csf", *HOU, "--store", papers[0], "--json")
    without_curves = [name for name in registry.analyses_of("csf") if name not in registry.READ_CURVES]
    among_all = [each for each in cli(*command).json["analyses"] if each["name"] in without_curves]
    assert cli(*command, *without_curves).json["analyses"] == among_all


def test_luminances_are_left_out_until_conditions_are_named(cli, papers):
    done = cli("analyze", "--store", papers[0], "csf", "conditions", "--json").json
    assert [row["condition"] for row in done["analyses"][0]["table"]] == ["H1", "H2"]
    assert done["left_out"] == {"another luminance (--luminance 2.62)": 12, "another luminance (--luminance 20.4)": 12}
    assert "--retest A B" in cli("analyze", "csf", "agreement", "--store", papers[0], status=1).stderr
    assert len(cli("analyze", "--store", papers[0], "--json").json) == 6
    assert "esd-groups" in cli("analyze", "--store", papers[0]).stdout


@pytest.fixture
def odd_names(cli):
    rng = np.random.default_rng(1)
    runs = [
        straylight_run(subject, rng.normal(1.2 + step / 5, 0.05), condition=condition)
        for subject in ("=1+1", "001017", "1017", r"$\x$", "[bold]")
        for step, condition in ((0, "_$a^$"), (0, "_$a^$"), (1, "@after"))
    ]
    store_of(runs, "odd.sqlite").close()
    return "--store", "odd.sqlite"


@pytest.mark.slow
def test_results_alone_are_drawn_and_users_text_stays_text(cli, odd_names, tmp_path):
    done = cli("analyze", "straylight", *odd_names)
    assert "Not done: psychometric" in done.stdout
    assert "@after − _$a^$" in done.stdout
    with (tmp_path / "straylight-analysis/agreement-pairs.csv").open(encoding="utf-8-sig") as file:
        assert [row["subject"] for row in csv.DictReader(file)][:3] == ["'=1+1", "001017", "1017"]
    cli("analyze", "straylight", "conditions", *odd_names, "--format", "svg", "-o", "svg")
    cli("analyze", "straylight", "conditions", *odd_names, "--format", "pdf", "-o", "pdf")
    assert (tmp_path / "pdf/conditions.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (drawing := (tmp_path / "svg/conditions.svg").read_text(encoding="utf-8"))
    assert "Hou" not in drawing + done.stdout
    assert "straylight-analysis-2" in cli("analyze", "straylight", "redo", *odd_names).stdout


def test_change_finds_a_subjects_latest_runs(cli, odd_names, papers, tmp_path):
    found = cli("analyze", "change", "--subject", "1017", *odd_names, "--json").json
    assert found["sentence"].startswith("Straylight got worse" if found["changed"] else "No clear change")
    assert found["difference"] == pytest.approx(0.2, abs=0.15)
    assert cli("analyze", "change", found["after_id"], *odd_names, "--json").json == found

    cells, store = papers[1]["hou-2016"].sample.cells, ("--store", papers[0])
    dim, bright = cells["L"][0].id, cells["H1"][0].id
    assert "--across-luminances" in cli("analyze", "change", bright, *store, status=1).stderr
    shown = cli("analyze", "change", dim, bright, "--across-luminances", *store, "-o", "out")
    assert "Contrast sensitivity got better" in shown.stdout
    assert "high band" in shown.stdout
    assert "day-to-day variation of SD 0.06" in shown.stdout
    assert (tmp_path / "out/change.png").exists()


def test_planning_is_one_command(cli, odd_names, tmp_path):
    shown = cli("analyze", "plan", "--effect", "0.1", "-o", "out").stdout
    assert "9 observers detect a mean change of 0.1 log" in shown
    assert "Hou 2016" in shown and "Two arms need 14" in shown
    assert (tmp_path / "out/plan.png").exists()
    assert cli("analyze", "plan", "--sd", "0.14", "--effect", "0.1", "--json").json["table"][0]["observers"] == 28
    assert "straylight runs" in cli("analyze", "plan", *odd_names, "--json").json["about"]


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        ("analyze csf", 1, "There are no csf runs"),
        ("analyze csf --store missing.csv", 1, "missing.csv"),
        ("analyze csf window", 2, "no csf analysis 'window'"),
        ("analyze straylight --esd-limit 0", 2, "above 0"),
        ("analyze csf --retest a a", 2, "two different"),
        ("analyze change", 2, "Name one or two runs"),
        ("analyze change --subject nobody", 1, "no such run"),
        ("analyze plan --test straylight", 1, "--sd"),
        ("analyze plan --power 0", 2, "Power"),
        ("analyze plan --effect 0.1 --observers 9", 2, "Give one"),
        ("reproduce hou-2061", 2, "hou-2016"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(cli, tmp_path, arguments, status, says):
    [line] = cli(*arguments.split(), status=status).stderr.splitlines()
    assert says in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["reproduce hou-2016", "analyze csf"])
def test_an_output_that_is_no_folder_is_refused_before_the_work(cli, tmp_path, command):
    (tmp_path / "notes").write_text("mine")
    [line] = cli(*command.split(), "--output", "notes/figures", status=1).stderr.splitlines()
    assert "--output" in line
