"""What each kind of database must do for lookup."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from sqlalchemy import Connection

from memory_store.graph import Days, Floats, Memory


class Search(ABC):
    """Over one owner's memories. Facts pass the filter on days, since they hold beyond the day that they were told."""

    def __init__(self, connection: Connection, owner: int) -> None:
        self._connection, self._owner = connection, owner
        self.discard()

    @abstractmethod
    def add(self, memory: Memory, stems: Sequence[str]) -> None:
        """Index a memory, or index it again. Deleting its row removes it."""

    @abstractmethod
    def by_words(self, grams: Sequence[str], days: Days, limit: int, every: bool) -> list[int]:
        """By the TF-IDF (BM25) of word n-grams, holding any of them or `every` one."""

    @abstractmethod
    def by_meaning(self, vector: Floats, days: Days, limit: int) -> list[int]: ...

    def discard(self) -> None:  # noqa: B027
        """Drop whatever is held in this process."""
