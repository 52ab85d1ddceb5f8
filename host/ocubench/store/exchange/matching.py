"""Decides, before a merge writes anything, which of the other store's subjects are people who are here already."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import combinations

from ocubench.errors import OcubenchError, UsageError
from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.run import SOURCE_ROW
from ocubench.model.subject import Identities, could_be_one_age
from ocubench.store.erasing import erased_ids
from ocubench.store.rows import people, projection

# Two sites' logs may have a row alike, so an imported run counts as shared only if it was read from the same file.
_RUNS_AND_SOURCES = f"SELECT id, json_extract(settings, '$.{SOURCE_ROW}') FROM placed_runs WHERE person = ?"


def would_spread_erasure(owner: str, join: Event, erased: Collection[str]) -> bool:
    """One store moved an ID's only visit to somebody else, and the other erased that ID. It may be a real person's."""
    return join.field == event.MISTYPED and owner in erased and join.new not in erased


@dataclass
class Matching:
    """Subjects are told apart by their keys. An ID that the two stores merely have in common proves nothing."""

    ours: sqlite3.Connection
    theirs: sqlite3.Connection
    prefix: str  # For their IDs.
    same_people: bool  # Equal and nearly equal IDs are one person.
    new_subjects: bool  # Nearly equal IDs are two people.
    typed_ids: bool  # They come from another instrument's file, so an equal one is the same person.
    is_table: bool  # Then nobody has confirmed that its own similar IDs are different people.
    links: list[tuple[str, Event]] = field(default_factory=list)
    taken_for_ours: list[str] = field(default_factory=list)  # IDs.
    strangers: set[str] = field(default_factory=set)  # Their keys, which must stay out.
    conflicts: list[str] = field(default_factory=list)
    causes: set[str] = field(default_factory=set)  # Of the conflicts: "equal", "similar" or "age".

    def __post_init__(self) -> None:
        self._our_labels = dict(self.ours.execute("SELECT key, label FROM subjects"))
        self.their_labels = their_labels = dict(self.theirs.execute("SELECT key, label FROM subjects"))
        self.labels = {key: self.prefixed(label) for key, label in their_labels.items()} | self._our_labels
        self.new_keys = their_labels.keys() - self._our_labels.keys()
        self.erased = erased_ids(self.ours) | erased_ids(self.theirs)
        joins = [*projection.joins(self.ours), *projection.joins(self.theirs)]
        self._joins = [(owner, join) for owner, join in joins if not would_spread_erasure(owner, join, self.erased)]
        self._before_links = self.identities()
        self._require_same_prefix(their_labels)

    def _require_same_prefix(self, their_labels: dict[str, str]) -> None:
        """Or a site's newer subjects would arrive beside its earlier ones, under another site's IDs."""
        both = [(self._our_labels[key], label) for key, label in their_labels.items() if key in self._our_labels]
        used = {ours.removesuffix(theirs) for ours, theirs in both if ours.endswith(theirs)}
        if self.new_keys and len(used) == 1 and (prefix := used.pop()) not in ("", self.prefix):
            raise OcubenchError(
                f"This site's subjects are here with the prefix {prefix!r}. Import it with --subject-prefix {prefix}."
            )

    def without_prefix(self) -> list[str]:
        """The IDs of their subjects who were here already, and so do not get the prefix."""
        known = (self._our_labels[key] for key in self.their_labels.keys() - self.new_keys)
        return sorted({label for label in known if not label.startswith(self.prefix)} - {event.ERASED})

    def prefixed(self, label: str) -> str:
        if label == event.ERASED or not self.prefix:
            return label
        try:
            return values.subject_id(self.prefix + label)
        except UsageError:
            raise OcubenchError(f"The prefix makes an unusable ID of {label!r}. Choose another.") from None

    def identities(self) -> Identities:
        return Identities.of([*self._joins, *self.links], self.labels)

    def may_be_one(self, our_key: str, their_key: str) -> bool:
        """False where the two stores give one run, which neither has moved, to subjects with different IDs."""
        if their_key not in self.new_keys or self._before_links.person(our_key) == self._before_links.person(their_key):
            return True
        return people.key_of(self.ours, self.labels[their_key]) == people.by_key(self.ours, our_key).key

    def match_ids(self, left_out: Collection[str]) -> None:
        joined = self.identities()
        alike: dict[str, list[str]] = defaultdict(list)
        for key, label in sorted(self.labels.items()):
            if key not in left_out and key not in joined.mistyped:
                alike[self._likeness(label)].append(key)
        pairs = [pair for keys in alike.values() for pair in combinations(keys, 2) if self._are_in_doubt(joined, *pair)]
        equal = [(one, other) for one, other in pairs if self.labels[one] == self.labels[other]]
        shared = {pair for pair in equal if self._share_a_record(*pair)}
        trusted = self.same_people or self.typed_ids
        # Where an ID is known here exactly, its resemblance to others was settled when it was added.
        settled = {key for pair in (equal if trusted else shared) for key in pair} & self.new_keys
        similar = [(a, b) for a, b in pairs if self.labels[a] != self.labels[b] and not {a, b} & settled]
        self.links += [self._link(*pair) for pair in shared]
        equal = [pair for pair in equal if pair not in shared]
        if not trusted:
            self._refuse("equal", equal, "subject {0!r} is in both, and may be two people")
            equal = []
        if not (self.same_people or self.new_subjects):
            self._refuse("similar", similar, "the IDs {0!r} and {1!r} are nearly the same, and may be one person")
        same = equal + (similar if self.same_people and not self.new_subjects else [])
        if clashes := [pair for pair in same if not could_be_one_age(*map(self._age_years, pair))]:
            # If one ID is two people, the sites number their subjects alike, and no other can be trusted.
            for pair in clashes:
                ours, theirs = map(self._age_years, sorted(pair, key=self.new_keys.__contains__))
                self._refuse("age", [pair], f"subject {{0!r}} has the ages {ours:.0f} and {theirs:.0f}")
            self._refuse("age", set(same).difference(clashes), "subject {0!r} may be two people as well")
            return
        self.links += [self._link(*pair) for pair in same]
        self.taken_for_ours = sorted({self.labels[key] for pair in same for key in pair if key in self.new_keys})

    def _likeness(self, label: str) -> str:
        """A spreadsheet may have dropped the zeros before a typed ID. An export has a checksum against that."""
        number = label.removeprefix(self.prefix)
        if self.typed_ids and number.isdecimal():
            label = label.removesuffix(number) + str(int(number))
        return values.folded(label)

    def _are_in_doubt(self, joined: Identities, one: str, other: str) -> bool:
        new = len({one, other} & self.new_keys)
        within_a_store = new == 0 or (new == 2 and not self.is_table)
        revived = new == 0 and self.labels[one] == self.labels[other]
        return joined.person(one) != joined.person(other) and (revived or not within_a_store)

    def _share_a_record(self, one: str, other: str) -> bool:
        """Stores that were merged before format 3 may give one person two keys, but hold the same events or runs."""
        records = []
        for key in (one, other):
            side = self.theirs if key in self.new_keys else self.ours
            person = people.by_key(side, key).key
            held = side.execute(_RUNS_AND_SOURCES, (person,)).fetchall()
            # What a file stated bears the file's date, which two sites may well have in common.
            typed = [each for each in people.own_events(side, person) if each.by or each.field == event.EPILEPSY]
            records.append({*held, *((each.at, each.field, str(each.new)) for each in typed)})
        return not records[0].isdisjoint(records[1])

    def _age_years(self, key: str) -> float | None:
        return people.by_key(self.theirs if key in self.new_keys else self.ours, key).age_years

    def _link(self, one: str, other: str) -> tuple[str, Event]:
        """Between equal IDs the link is the same whichever store makes it. Otherwise the known spelling stays."""
        respelt = self.new_keys if self.labels[one] != self.labels[other] else ()
        kept, gone = sorted((one, other), key=lambda key: (key in respelt, self.labels[key], key))
        return gone, Event("", event.JOINED, None, kept)

    def _refuse(self, cause: str, pairs: Iterable[tuple[str, str]], words: str) -> None:
        said = set()
        for pair in pairs:
            self.strangers |= self.new_keys.intersection(pair)
            self.causes.add(cause)
            said.add(words.format(*sorted(self.labels[key] for key in pair)))
        self.conflicts += sorted(said)
