"""What every PDF shares: fonts, escaped text, tables, figures, and the page with its footer and mark."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape

import matplotlib
from matplotlib.figure import Figure
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import inch, mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Image, Paragraph, SimpleDocTemplate, Table

from ocubench.report.chinese_font import chinese_font
from ocubench.report.colours import ACCENT, ALARM, INK, MUTED, RULE

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
MARGIN = 18 * mm
_EDGE = 14 * mm  # Above and below.
WIDTH = A4[0] - 2 * MARGIN - 12  # In points. The frame pads each side by 6.
WIDTH_INCHES = WIDTH / inch
RULE_LINE = (0.3, colors.HexColor(RULE))

# By name: the font, its size, the distance between lines, the space below, and the colour.
STYLES = {
    "title": (BOLD, 17, 22, 6, INK),
    "heading": (BOLD, 11.5, 15, 2, ACCENT),
    "body": (REGULAR, 9, 12.5, 4, INK),
    "warning": (BOLD, 9, 12.5, 4, ALARM),
    "note": (REGULAR, 7.5, 10, 3, MUTED),
    "cell": (REGULAR, 8.5, 11, 0, INK),
    "figure": (BOLD, 10.5, 14, 0, INK),
    "plain": (REGULAR, 10, 13, 4, INK),
    "label": (BOLD, 8.5, 11, 0, INK),
}

# PDF's built-in fonts stop at Western European letters. Matplotlib ships ones that go much further.
for font in (REGULAR, BOLD):
    pdfmetrics.registerFont(TTFont(font, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf")))


def text(words: object, style: str = "body", colour: str | None = None) -> Paragraph:
    """A paragraph in one of STYLES. Markup in the words prints as it was typed."""
    known, words = pdfmetrics.getFont(REGULAR).face.charToGlyph, str(words)
    lacking = frozenset(each for each in words if each != "\n" and ord(each) not in known)
    chinese, in_chinese = chinese_font(lacking) if lacking else ("", "")

    def printed(character: str) -> str:
        if character in in_chinese:
            return f'<font name="{chinese}">{character}</font>'
        # A name in empty boxes would fit anybody, so the characters of other scripts print as their numbers.
        return f"[U+{ord(character):04X}]" if character in lacking else escape(character).replace("\n", "<br/>")

    font, size, leading, below, usual = STYLES[style]
    look = ParagraphStyle(
        style, fontName=font, fontSize=size, leading=leading, spaceAfter=below, textColor=colour or usual
    )
    look.wordWrap = "CJK" if in_chinese else None
    if style == "heading":
        look.spaceBefore, look.keepWithNext = 7, True
    return Paragraph("".join(map(printed, words)), look)


def table(
    rows: Sequence[Sequence[object]], shares: Sequence[float], header: bool = True, style: list[tuple] | None = None
) -> Table:
    """A table as wide as the page, divided by `shares`. Without a header row, the first column holds the labels.

    `style` takes the place of the rule under each row.
    """
    cells = [
        [
            value if isinstance(value, Flowable | list) else text(value, "cell" if (y if header else x) else "label")
            for x, value in enumerate(row)
        ]
        for y, row in enumerate(rows)
    ]
    style = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (0, -1), 0),
        ("TOPPADDING", (0, 0), (-1, -1), 2),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 2),
        *(style or [("LINEBELOW", (0, 0), (-1, -1), *RULE_LINE)]),
    ]
    widths = [f"{100 * share / sum(shares)}%" for share in shares]
    return Table(cells, colWidths=widths, style=style, repeatRows=int(header), hAlign="LEFT", spaceAfter=6)


def picture(figure: Figure, dpi: int = 200) -> Image:
    """A figure at its own size. WIDTH_INCHES fills the page."""
    png = BytesIO()
    figure.savefig(png, format="png", dpi=dpi)
    png.seek(0)
    width, height = figure.get_size_inches()
    return Image(png, width * inch, height * inch, hAlign="LEFT")


def document(story: Sequence[Flowable], title: str, footer: str, simulated: bool, running_head: str = "") -> bytes:
    """A4 pages with a footer, and the `running_head` from the second on. A simulated document says so on each."""

    class Page(Canvas):
        def showPage(self) -> None:
            self.setFont(REGULAR, 7.5)
            self.setFillColor(MUTED)
            self.drawString(MARGIN + 6, 11 * mm, footer)
            self.drawRightString(A4[0] - MARGIN - 6, 11 * mm, f"Page {self.getPageNumber()}")
            if running_head and self.getPageNumber() > 1:
                head = text(running_head, "note")
                head.wrapOn(self, WIDTH, MARGIN)
                head.drawOn(self, MARGIN + 6, A4[1] - _EDGE - 3)
            if simulated:
                _mark_simulated(self)
            super().showPage()

    pdf = BytesIO()
    margins = {"leftMargin": MARGIN, "rightMargin": MARGIN, "topMargin": _EDGE, "bottomMargin": _EDGE}
    # Invariant: the same content gives the same bytes, whenever it is printed.
    details = {"title": title, "author": "ocubench", "invariant": True}
    pages = SimpleDocTemplate(pdf, pagesize=A4, initialFontName=REGULAR, **details, **margins)
    pages.build(list(story), canvasmaker=Page)
    return pdf.getvalue()


def _mark_simulated(page: Canvas) -> None:
    page.setFillColor(ALARM)
    page.setFont(BOLD, 9)
    page.drawCentredString(A4[0] / 2, A4[1] - 9 * mm, "SIMULATED: made on the virtual bench, not a measurement")
    page.setFillAlpha(0.07)
    page.setFont(BOLD, 90)
    page.translate(A4[0] / 2, A4[1] / 2)
    page.rotate(52)
    page.drawCentredString(0, -30, "SIMULATED")
