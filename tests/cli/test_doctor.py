import pytest

from ocubench.doctor import examine
from ocubench.instrument import link
from ocubench.virtual.board import Board
from ocubench.virtual.subject import hands


def failures(cli, query, *arguments):
    checks = cli("doctor", "--port", f"virtual://?{query}", "--json", *arguments, status=1).json["checks"]
    return {check["part"]: check["detail"] for check in checks if check["status"] == "failed"}


def test_a_sound_unit(cli):
    found = cli("doctor", "--port", "virtual://", "--json").json
    assert found["ok"] and len(found["checks"]) == 15
    assert {check["status"] for check in found["checks"]} == {"ok"}


@pytest.mark.parametrize(
    ("query", "part", "remedy"),
    [
        ("dead=ring", "ring LED", "polarity"),
        ("dead=left_dim", "left dim LED", "polarity"),
        ("dead=right_bright", "right bright LED", "polarity"),
        ("dead=display", "display", "ribbon cable"),
        ("dead=monitor", "sensor", "its cable"),
        ("firmware=0.0.1", "firmware", "ocubench flash"),
        ("unit=7", "calibration", "ocubench calibrate"),
    ],
)
def test_each_fault_is_named_with_its_remedy(cli, query, part, remedy):
    ((found, detail),) = failures(cli, query).items()
    assert found == part and remedy in detail


def test_a_foreign_store_does_not_hide_the_rest(cli, tmp_path):
    (tmp_path / "notes").write_text("mine" * 100)
    assert set(failures(cli, "dead=ring", "--store", "notes")) == {"store", "ring LED"}


def test_swapped_buttons(cli, monkeypatch):
    monkeypatch.setattr(hands, "_PINS", dict(zip(("right", "left"), hands._PINS.values(), strict=True)))
    assert "Swap the two wires" in failures(cli, "")["left button"]


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_stuck_button_is_not_blamed_on_the_other(cli, monkeypatch, side):
    read = Board.pin_get
    monkeypatch.setattr(Board, "pin_get", lambda board, pin: pin != hands._PINS[side] and read(board, pin))
    assert list(failures(cli, "")) == [f"{side} button"]


def test_a_real_unit_is_not_lit_without_consent(monkeypatch):
    monkeypatch.setattr(link.Identity, "simulated", False)
    monkeypatch.setattr("ocubench.instrument.Instrument.lamp", lambda *arguments: pytest.fail("lit"))
    findings = examine("virtual://", None, may_light=lambda warning: False, ask=lambda request: False)
    assert [finding.part for finding in findings if finding.status == "skipped"] == ["lights"]
