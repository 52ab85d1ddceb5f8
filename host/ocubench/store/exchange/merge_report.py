"""What a merge did, or would do."""

from dataclasses import dataclass, field


@dataclass
class MergeReport:
    added: int = 0
    updated: int = 0  # Gained their trials, their end, their date, a figure or a correction.
    unchanged: int = 0
    erased: int = 0  # Left out, because their subject was erased.
    erased_subjects: list[str] = field(default_factory=list)  # Their IDs in the source.
    undated: int = 0  # Of those added.
    subject_changes: int = 0  # Ages, lenses, answers, withdrawals and joins that the store lacked.
    shared_subjects: list[str] = field(default_factory=list)  # Taken for people who were here, by their IDs alone.
    erased_at_source: list[str] = field(default_factory=list)  # Subjects who were erased there, and so here too.
    corrected_twice: list[str] = field(default_factory=list)  # The later correction stands.
    conflicts: list[str] = field(default_factory=list)
    id_conflicts: list[str] = field(default_factory=list)  # Their causes: "equal", "similar" or "age".
    ids_clash: bool = False  # An ID may mean another person in the source.
    written: bool = False
    # How a table was read. `StagedFile` explains these.
    understood: dict[str, str] = field(default_factory=dict)
    ignored_columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
