"""What a subject or a patient reads or hears. Each language is one gettext file, whose message IDs are codes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path

from babel.messages.pofile import read_po

from ocubench.errors import Stopped, UsageError

ENGLISH = "en"
_FOLDER = Path(__file__).parent


@dataclass(frozen=True, init=False)
class Phrase:
    """A code and the values for its entry's {fields}. `str` words it in English."""

    code: str
    values: dict[str, object]

    def __init__(self, code: str, **values: object) -> None:
        vars(self).update(code=code, values=values)

    def worded(self, language: str | None = None) -> str:
        """A value that is a phrase is worded too."""
        values = {name: x.worded(language) if isinstance(x, Phrase) else x for name, x in self.values.items()}
        return _entries_or_english(language)[self.code].format(**values)

    def with_english(self, language: str | None) -> list[str]:
        """For the operator: each paragraph, with its English on a second line where that differs."""
        pairs = zip_longest(self.worded(language).split("\n"), str(self).split("\n"), fillvalue="")
        return ["\n".join(dict.fromkeys(pair)) for pair in pairs]

    def __str__(self) -> str:
        return self.worded()


class WordedStop(Stopped):
    """A stop whose cause the subject reads in their own language. The operator reads `advice`, or else its English."""

    def __init__(self, cause: Phrase, advice: str | None = None) -> None:
        super().__init__(advice or str(cause))
        self.cause = cause


@cache
def languages() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.po"))


def checked_language(code: str | None) -> str | None:
    """The code as it is stored, or UsageError. A region, as in es-MX, is dropped."""
    if code is not None:
        entries(code := code.strip().lower().replace("_", "-").partition("-")[0])
    return code


@cache
def entries(language: str) -> dict[str, str]:
    """Those that the language has, by their codes."""
    if language not in languages():
        raise UsageError(f"There are no words in the language {language!r}. Use one of: {', '.join(languages())}.")
    with (_FOLDER / f"{language}.po").open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}


def add_entries(added: Mapping[str, str], language: str = ENGLISH) -> None:
    """For a task or a test from another package."""
    entries(language).update(added)


def section(prefix: str, language: str | None = None) -> dict[str, str]:
    """The entries whose codes begin so, for a page that words them itself."""
    return {code: words for code, words in _entries_or_english(language).items() if code.startswith(prefix)}


def _entries_or_english(language: str | None) -> dict[str, str]:
    """A subject from another site may have a language that is not installed here."""
    return entries(ENGLISH) | entries(language) if language and language in languages() else entries(ENGLISH)
