"""Random runs of saving, correcting, merging, forgetting, undoing, rebuilding and moving, against a list."""

import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from assistant import exporting, maintenance
from assistant.browsing import changes
from assistant.conversation import Assistant
from assistant.importers.importing import run_import
from assistant.importers.records import Setting
from memory_store.store import open_store

PEOPLE, PLACES = st.sampled_from(["Ana", "Jon", "Priya"]), st.sampled_from(["Nopa", "Zuni", "Kizuki"])
NICKNAMES = {"Ana": "Bean", "Jon": "Bishop", "Priya": "Pip"}


@dataclass
class Step:
    """A lunch or its correction has the lunch's `day`; a merge has none."""

    day: object = None
    person: str | None = None
    place: str | None = None


class Diary(RuleBasedStateMachine):
    def __init__(self, models):
        super().__init__()
        self.models, self.steps, self.now, self.opened = models, [], datetime(2025, 3, 1, 15, tzinfo=UTC), ExitStack()
        self.open_empty()

    def open_empty(self):
        self.folder = Path(self.opened.enter_context(tempfile.TemporaryDirectory()))
        self.store = self.opened.enter_context(open_store(self.folder / "memory.db"))
        self.assistant = Assistant(self.store, self.models, ZoneInfo("UTC"), "DMY")

    def teardown(self):
        self.opened.close()

    def act(self, step, act):
        self.now += timedelta(minutes=1)
        assert self.assistant.act(step, self.now).act == act

    def lunches(self):
        with self.store.transaction():
            return {one.days.first: one for one in self.store.memories.each() if one.status == "did"}

    def expected(self):
        people = {step.day: step.person for step in self.steps if step.day and step.person}
        return {step.day: ([people[step.day]], [step.place]) for step in self.steps if step.day}

    @rule(person=PEOPLE, place=PLACES)
    def save(self, person, place):
        self.now += timedelta(days=1)
        assert self.assistant.say(f"I had lunch with {person} at {place}", self.now).act == "saved"
        self.steps.append(Step(self.now.date(), person, place))

    @precondition(expected)
    @rule(data=st.data(), place=PLACES)
    def correct(self, data, place):
        lunch = self.lunches()[day := data.draw(st.sampled_from(sorted(self.expected())))]
        if (old := self.expected()[day][1][0]) != place:
            self.act(lambda turn: changes.correct_part(turn, lunch.id, "place", old, place), "corrected")
            self.steps.append(Step(day, place=place))

    @rule(person=PEOPLE)
    def merge(self, person):
        self.act(lambda turn: changes.merge(turn, person, NICKNAMES[person]), "corrected")
        self.steps.append(Step(person=person))

    @precondition(expected)
    @rule(data=st.data())
    def forget(self, data):
        lunch = self.lunches()[day := data.draw(st.sampled_from(sorted(self.expected())))]
        self.act(lambda turn: changes.forget(turn, [lunch.id], "", True), "forgot")
        self.steps = [step for step in self.steps if step.day != day]

    @precondition(lambda self: self.steps)
    @rule()
    def undo(self):
        with self.store.transaction():
            latest = self.store.journal.latest()
        replies = (self.assistant.say("undo", self.now) for _ in range(2))  # the first after forgetting only warns
        assert any(reply.act == "corrected" for reply in replies) == (not latest.import_id)
        self.steps = self.steps if latest.import_id else self.steps[:-1]

    @rule()
    def rebuild(self):
        rebuilt = maintenance.rebuild(self.store, self.models, keep=True)
        assert rebuilt.gone == rebuilt.new == []

    @precondition(lambda self: self.steps)
    @rule()
    def export_and_import(self):
        (exported := self.folder / "all.jsonl").write_text("".join(exporting.as_json_lines(self.store)))
        self.open_empty()
        list(run_import(self.assistant, exported, Setting(self.now, None)))

    @invariant()
    def agrees(self):
        assert {day: (one.named("with"), one.named("place")) for day, one in self.lunches().items()} == self.expected()
        with self.store.transaction():
            identity = self.store.entities.identity
            merged = {name for name, nickname in NICKNAMES.items() if identity(name) == identity(nickname)}
            assert len(self.store.journal.entries()) == len(self.steps)
        assert merged == {step.person for step in self.steps if not step.day}


def test_the_store_agrees_with_a_simple_model(models):
    run_state_machine_as_test(lambda: Diary(models), settings=settings(max_examples=25, stateful_step_count=25))
