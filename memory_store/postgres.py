"""All that is particular to PostgreSQL: connecting, its text search and pgvector."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text

from memory_store.errors import MemwalkError
from memory_store.graph import VECTOR_SIZE, Days, Floats, Memory
from memory_store.search import Search

MIGRATION_LOCK = 0x4D57414C  # "MWAL"
LONGEST_STEM = 200  # a lexeme holds 2 kB
ADD = text("""
    INSERT INTO memory_words
    VALUES (:id, :owner, :first, :last, :size, CAST(:words AS tsvector), CAST(:vector AS halfvec))
    ON CONFLICT (id) DO UPDATE SET first_day = excluded.first_day, last_day = excluded.last_day,
        size = excluded.size, words = excluded.words, vector = excluded.vector
""")
# ts_rank knows nothing of how rare a word is, so this is BM25 over the owner's memories, as SQLite's is.
BY_WORDS = text("""
    WITH totals AS (SELECT count(*) AS total, avg(size) AS usual FROM memory_words WHERE owner = :owner),
    hits AS (
        SELECT id, size, first_day, last_day, count(*) OVER (PARTITION BY gram) AS holders
        FROM unnest(CAST(:grams AS tsquery[])) AS gram,
            LATERAL (SELECT * FROM memory_words WHERE words @@ gram OFFSET 0) AS holding
    )
    SELECT id FROM hits, totals WHERE first_day <= :last AND last_day >= :first GROUP BY id HAVING count(*) >= :least
    ORDER BY sum(greatest(ln((total - holders + 0.5) / (holders + 0.5)::float), 1e-6)
        / (1.3 + 0.9 * size / usual::float)) DESC, id DESC
    LIMIT :limit
""")
# An exact scan of one owner's rows: an approximate index would filter by owner last, and lose matches.
BY_MEANING = text("""
    SELECT id FROM memory_words WHERE owner = :owner AND first_day <= :last AND last_day >= :first
    ORDER BY vector <#> CAST(:vector AS halfvec), id LIMIT :limit
""")


def open_engine(address: URL) -> Engine:
    try:
        engine = create_engine(address.set(drivername="postgresql+psycopg"), hide_parameters=True)
    except ImportError:
        raise MemwalkError("PostgreSQL needs its driver: run pip install '.[postgres]' in the checkout.") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # Compiling a query takes longer than any of ours runs. As a start-up option this would replace the address's.
        connection.execute("SET jit = off")
        connection.commit()

    return engine


def claim(connection: Connection, name: str) -> None:
    """Before a migration: servers that start together take turns, and another program's database is left alone."""
    connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
    if (tables := inspect(connection).get_table_names()) and "memory_words" not in tables:
        raise MemwalkError(f"{name} is another program's database, so I left it alone.")


def create_search_index(connection: Connection) -> None:
    for statement in (
        "CREATE EXTENSION IF NOT EXISTS vector",
        f"""CREATE TABLE memory_words (
            id integer PRIMARY KEY REFERENCES memories ON DELETE CASCADE, owner integer NOT NULL,
            first_day date NOT NULL, last_day date NOT NULL, size integer NOT NULL,
            words tsvector NOT NULL, vector halfvec({VECTOR_SIZE}) NOT NULL)""",
        "CREATE INDEX ix_memory_words_owner ON memory_words (owner) INCLUDE (size)",
        # Every search would scan a list of pending entries.
        "CREATE INDEX ix_memory_words_words ON memory_words USING gin (words) WITH (fastupdate = off)",
    ):
        connection.exec_driver_sql(statement)


def _spelt(vector: Floats) -> str:
    return f"[{','.join(f'{number:.5f}' for number in vector.tolist())}]"


class PostgresSearch(Search):
    def _lexeme(self, stem: str) -> str:
        """The owner is part of each word, so that a search reads nobody else's part of the index."""
        escaped = stem[:LONGEST_STEM].replace("\\", "\\\\").replace("'", "''")
        return f"'{self._owner} {escaped}'"

    def _within(self, days: Days) -> dict[str, object]:
        return {"owner": self._owner, "first": days.first, "last": days.last}

    def add(self, memory: Memory, stems: Sequence[str]) -> None:
        words = " ".join(f"{self._lexeme(word)}:{place}" for place, word in enumerate(" ".join(stems).split(), 1))
        values = {"id": memory.id, "size": len(stems), "words": words, "vector": _spelt(memory.vector)}
        self._connection.execute(ADD, values | self._within(memory.sought_in))

    def by_words(self, grams: Sequence[str], days: Days, limit: int, every: bool) -> list[int]:
        phrases = sorted({" <-> ".join(map(self._lexeme, gram.split())) for gram in grams if gram.strip()})
        values = {"grams": phrases, "least": len(phrases) if every else 1, "limit": limit}
        return list(self._connection.scalars(BY_WORDS, values | self._within(days))) if phrases else []

    def by_meaning(self, vector: Floats, days: Days, limit: int) -> list[int]:
        values = {"vector": _spelt(vector), "limit": limit}
        return list(self._connection.scalars(BY_MEANING, values | self._within(days)))
