"""What every importer yields: a record, or the reason why a row was skipped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from typing import TypeVar

from assistant.language.dates import one_day
from assistant.recording.edits import Change, spell_interval
from assistant.recording.fields import FIELDS
from memory_store.graph import Days, Edit, Link, Passage

Row = TypeVar("Row")


@dataclass(frozen=True)
class Setting:
    """`now` is in the user's zone. `date_order` is None unless the user has given one."""

    now: datetime
    date_order: str | None = None


@dataclass(frozen=True)
class Record:
    """`when` is a moment, or a day where no more is known. `identity` finds the record again in a newer export.

    In `edits`, this record's own entry has the id 0, and any other its `exported_id`.
    """

    text: str
    when: datetime | date
    identity: str
    edits: Sequence[Edit] = ()
    attachments: int = 0
    place: str = ""
    zone: str | None = None
    # Only our own export has these.
    origin: str | None = None
    exported_id: int | None = None
    date_order: str | None = None
    filed_under: date | None = None


@dataclass(frozen=True)
class Skipped:
    """With an `identity`, the source has withdrawn a record, as a calendar does with a cancelled event."""

    place: str
    reason: str
    identity: str | None = None


Found = Record | Skipped | Link


class Skip(ValueError):
    """A row holds nothing to import, for the reason given."""


def each(rows: Iterable[tuple[str, Row]], read: Callable[[Row], Record]) -> Iterator[Found]:
    """Read each row, so that a bad one stops nothing."""
    for place, row in rows:
        try:
            yield replace(read(row), place=place)
        except KeyError as error:
            yield Skipped(place, f"it has no {error}")
        except (ValueError, OverflowError) as error:
            yield Skipped(place, str(error))
        except (TypeError, AttributeError, IndexError):
            yield Skipped(place, "a field has the wrong form")


def day_of(when: datetime | date) -> date:
    return when.date() if isinstance(when, datetime) else when


def moment_of(when: datetime | date, setting: Setting) -> datetime:
    moment = when if isinstance(when, datetime) else datetime.combine(when, time(12))
    return moment.replace(tzinfo=moment.tzinfo or setting.now.tzinfo, microsecond=0)


def figure(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


@dataclass
class Writer:
    """Writes a record's text: a sentence for each group of fields, with each field marked, and any free text."""

    source: str
    when: datetime | date
    text: str = ""
    edits: list[Edit] = field(default_factory=list)

    def sentence(
        self,
        status: str,
        topic: str | None,
        *pieces: str | tuple[str, str, str],
        free: str = "",
        days: Days | None = None,
        links: Sequence[Link] = (),
    ) -> None:
        """A piece is plain words, or a lead, a role and a value, and is then left out where the value is empty.

        The tagger finds the parts of the `free` words that open the sentence, and the topic where none is given.
        """
        sentence, marks = " ".join(free.split()), []
        opening = len(sentence)
        for piece in pieces:
            if isinstance(piece, str):
                sentence += piece
            elif value := " ".join(piece[2].split()):
                sentence += piece[0]
                marks.append([piece[1], len(sentence), len(sentence) + len(value)])
                sentence += value
        change: Change = {"source": self.source, "status": status, "topic": topic, "marks": marks, "free": opening}
        change["days"] = spell_interval(days or one_day(day_of(self.when)))
        change |= {"links": [[link.subject, link.relation, link.object] for link in links]} if links else {}
        if words := sentence.rstrip():
            self.prose(words)
            self.edits.append(Edit(FIELDS, Passage(0, len(self.text) - len(words), len(self.text)), None, change))

    def remark(self, words: str) -> None:
        """A review or description can be found by its words, but tells no events: it may retell a film's plot."""
        self.sentence("note", "misc", words.strip())

    def prose(self, words: str) -> None:
        """Free text, which is read as the chat would read it."""
        self.text += ("\n" if self.text and words else "") + words

    def record(self, identity: str, attachments: int = 0) -> Record:
        return Record(self.text, self.when, f"{self.source} {identity}", self.edits, attachments)
