"""Puts a MemQA graph into a real store. As in the paper, the graph is given: only questions are read by the tagger."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.dialogue import telling
from assistant.dialogue.intents import intent_of
from assistant.dialogue.state import Context, State
from assistant.dialogue.turn import Models, Turn
from assistant.language.dates import Clock
from assistant.language.reader import Reader
from assistant.language.reading import Clause
from assistant.recording.fields import FIELDS, clauses_of
from memory_store.graph import Edit, Passage
from memory_store.store import Store, open_store
from qa_engine.query import Query
from training.corpus import Diary, Message, Solution, read_markup
from training.examples import Example, Replay
from training.memqa.dataset import User
from training.memqa.graphs import Episode, World
from training.memqa.questions import Question

TARGETS = {"with": "person", "do": "activity", "world": "thing", None: "none"}
HEAD = re.compile(r"(\{\w+):")
SIGNS = {"count": "#", "miscellaneous": "#", "date": "@"}


def telling_of(episode: Episode, world: World) -> Message:
    words = world.activities[episode.topic].told.replace("<>", episode.entity.name if episode.entity else "")
    words += f" at [{episode.venue}|place]" * bool(episode.venue)
    words += " with " * bool(episode.people) + " and ".join(f"[{name}|with]" for name in episode.people)
    words += f" for [${episode.price}|amount]" * bool(episode.price)
    return Message(episode.id, episode.at, *read_markup(f"{{did {episode.topic} ?: {words}}}", asking=False))


def asking_of(question: Question, user: User) -> Message:
    kind = question.kind
    matches, others = (tuple(f"{one.id}.1" for one in side) for side in (question.matches, question.others))
    answer = SIGNS.get(kind.answer_type, "") + " + ".join(sorted(question.answer))
    solution = Solution(kind.operation, TARGETS.get(kind.edge, str(kind.edge)), matches, others, answer)
    return Message("q", user.graph.now, *read_markup(HEAD.sub(r"\1 any:", question.marked), asking=True), solution)


class GivenGraph(Reader):
    """Reads the episodes that it is `given` as an import's fields are read, with their true edges."""

    def __init__(self) -> None:
        super().__init__()
        self.given: dict[str, Message] = {}

    def read(self, text: str) -> tuple[Clause, ...]:
        if text not in self.given:
            return super().read(text)
        (clause,) = self.given[text].clauses
        marks = [(part.role, part.start, part.end) for part in clause.parts]
        fields = {"marks": marks, "free": 0, "topic": clause.topic, "status": clause.type}
        return tuple(clauses_of(self, text, [Edit(FIELDS, Passage(0, 0, len(text)), None, fields)]))


@dataclass(frozen=True)
class Stored:
    """A user's graph in a store, with the id of each episode's memory."""

    store: Store
    models: Models
    user: User
    ids: dict[str, int]

    def query(self, question: Question) -> Query:
        turn = Turn(self.store, self.models, question.text, Clock(self.user.graph.now, "UTC", "DMY"), State())
        read = self.models.reader.read(turn.text)
        return turn.builder(Context()).query(intent_of(turn.text, read).question or read)


class Stores:
    def __init__(self) -> None:
        self._reader = GivenGraph()
        self.models = replace(Models.load(), reader=self._reader)

    @contextmanager
    def _empty(self, user: User) -> Iterator[tuple[Store, list[Message]]]:
        told = [telling_of(episode, user.world) for episode in user.graph.episodes]
        self._reader.given = {message.text: message for message in told}
        with (
            tempfile.TemporaryDirectory() as folder,
            open_store(Path(folder, "memqa.db")) as store,
            store.transaction(),
        ):
            yield store, told

    def examples(self, user: User) -> list[Example]:
        with self._empty(user) as (store, told):
            asked = (asking_of(question, user) for question in user.questions)
            diary = Diary(user.graph.user, "DMY", (*told, *asked), generates=False)
            return list(Replay(store, self.models, diary).examples(Path(), []))

    @contextmanager
    def of(self, user: User) -> Iterator[Stored]:
        with self._empty(user) as (store, told):
            turns = {one.id: Turn(store, self.models, one.text, Clock(one.at, "UTC", "DMY"), State()) for one in told}
            kept = {name: telling.keep(turn, self._reader.read(turn.text), None) for name, turn in turns.items()}
            yield Stored(store, self.models, user, {name: memories[0].id for name, (memories, _) in kept.items()})
