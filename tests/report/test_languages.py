import subprocess
from io import BytesIO
from string import Formatter

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from ocubench.catalogue import ENGLISH, entries, languages
from ocubench.report import pdf
from ocubench.store import Store
from tests.made_up import store_of, straylight_run


def shape(words):
    """Its fields, and the number of its paragraphs."""
    return {part[1:3] for part in Formatter().parse(words) if part[1]}, words.count("\n")


@pytest.mark.parametrize("language", ["es", "de", "fr", "nl", "zh"])
def test_a_language_has_every_entry_with_the_same_fields(language):
    assert language in languages()
    english, other = (entries.__wrapped__(each) for each in (ENGLISH, language))  # Without other tests' additions.
    assert {code: shape(words) for code, words in other.items()} == {x: shape(words) for x, words in english.items()}
    assert [code for code in english if other[code] == english[code]] == []


@pytest.mark.parametrize("language", languages())
def test_every_character_of_a_language_prints(language):
    characters = "".join(sorted(set("".join(entries(language).values())) - set("\n \u00a0")))
    pages = PdfReader(BytesIO(pdf.document([pdf.text(" ".join(characters))], "", "", False))).pages
    assert "".join(pages[0].extract_text().split()).replace("Page1", "") == characters


def test_chinese_is_drawn_from_a_font_inside_the_file(program):
    def ink(words):
        document = pdf.document([pdf.text(words, "title")], "", "", False)
        png = subprocess.run([program("pdftoppm"), "-png", "-r", "60"], input=document, capture_output=True).stdout
        return (np.array(Image.open(BytesIO(png)).convert("L")) < 128).sum()

    assert ink("") < ink("一") < ink("三") < ink("眼睛")


def test_the_report_ends_in_the_patients_language_which_is_kept(cli):
    store_of([straylight_run("S1", 1.0), straylight_run("S1", 1.6, day=30, age=50)], "s").close()
    assert "one of: de, en" in cli("report", "--store", "s", "--language", "xx", status=2).stderr
    for options in (["--language", "es-MX"], []):
        cli("report", "--store", "s", "-o", "r.pdf", "--overwrite", *options)
        words = " ".join(word for page in PdfReader("r.pdf").pages for word in page.extract_text().split())
        assert "El resultado es peor que el del 2026-01-01." in words and "The result is worse than on" in words
    with Store("s") as store:
        store.set_subject("S1", language="pt")  # As another site with one more catalogue might have.
    cli("report", "--store", "s", "-o", "r.pdf", "--overwrite")
