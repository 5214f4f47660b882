"""All that handling one message needs."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self

from assistant.dialogue.queries import QueryBuilder
from assistant.dialogue.reply import Reply
from assistant.dialogue.state import Context, State
from assistant.language.dates import Clock
from assistant.language.reader import Reader
from assistant.recording.recorder import Recorder
from memory_store.store import Store
from qa_engine import attention
from qa_engine.engine import Engine
from qa_engine.lexicon import Lexicon
from qa_engine.query import RECENT_ENTRIES

Outcome = tuple[Reply, State]


@dataclass(frozen=True)
class Models:
    reader: Reader
    lexicon: Lexicon
    engine: Engine

    @classmethod
    def load(cls) -> Self:
        lexicon = Lexicon(attention.WEIGHTS / "words.npz")
        return cls(Reader(), lexicon, Engine(attention.Attender(lexicon)))


@dataclass(frozen=True)
class Turn:
    store: Store
    models: Models
    text: str
    clock: Clock
    state: State

    @property
    def today(self) -> date:
        return self.clock.today

    @cached_property
    def recorder(self) -> Recorder:
        return Recorder(self.store, self.models.reader, self.models.lexicon)

    def builder(self, context: Context) -> QueryBuilder:
        entries_ago = {key: ago for ago, key in enumerate(self.store.journal.recent(RECENT_ENTRIES))}
        return QueryBuilder(self.models.reader, self.models.lexicon, self.clock, context, entries_ago)

    def only(self, reply: Reply) -> Outcome:
        """A reply that leaves the conversation where it was, less any question of ours that is pending."""
        return reply, replace(self.state, to_forget=[], to_choose=[], to_settle=[])
