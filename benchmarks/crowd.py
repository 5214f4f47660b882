"""Many users on PostgreSQL: `python -m benchmarks.crowd`, with MEMWALK_TEST_POSTGRES naming an empty database."""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx

from benchmarks.serving import served, time_message
from benchmarks.speed import json_chat, run, spread
from benchmarks.workload import life, questions
from memory_store.store import open_store
from memory_store.tokens import Tokens
from memory_store.users import Users

TABLES = ("entries", "edits", "memories", "parts", "links", "reliances", "memory_words")
IDS = ("id", "entry_id", "target_entry_id", "on_entry_id", "memory_id", "repeat_of", "follows")
IDS_A_USER, TURNS = 20_000, 10


def _copied(column: str) -> str:
    if column == "words":
        return "replace(words::text, '''1 ', '''' || copy || ' ')::tsvector"
    return "copy" if column == "owner" else f'"{column}" + {IDS_A_USER} * copy' if column in IDS else f'"{column}"'


def copy_first_user(db: str, users: int) -> list[str]:
    """Copying rows takes minutes, where reading a million entries would take hours. Returns the new users' tokens."""
    with open_store(db) as store, store.transaction():
        connection, execute = store.database.connection, store.database.connection.exec_driver_sql
        tokens = [Tokens(connection, Users(connection).add(f"user {number}")).issue() for number in range(users - 1)]
        execute("SET LOCAL session_replication_role = replica")  # skips the checks of foreign keys
        for table in TABLES:
            columns = execute(f"SELECT * FROM {table} LIMIT 0").keys()
            copies = f"generate_series(2, {users}) AS copy, LATERAL (SELECT * FROM first OFFSET 0 * copy) AS own"
            first = f"WITH first AS MATERIALIZED (SELECT * FROM {table})"
            execute(f"{first} INSERT INTO {table} SELECT {', '.join(map(_copied, columns))} FROM {copies}")
            if table in TABLES[:5]:
                execute(f"SELECT setval('{table}_id_seq', {IDS_A_USER * (users + 1)})")
        execute("UPDATE owners SET derived_by = (SELECT derived_by FROM owners WHERE id = 1)")
        execute("ANALYZE")
    return tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default=".venv-dev/bin/memwalk")
    parser.add_argument("--users", type=int, default=1000)
    parser.add_argument("--entries", type=int, default=1000)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--visits", type=int, default=300)
    options = parser.parse_args()
    db, told, asked = os.environ["MEMWALK_TEST_POSTGRES"], life(options.entries), questions()

    def one_users_answers() -> str:
        with served(options.command, db) as client:
            return spread([time_message(client, line) for line in asked])

    print("save p50 / p95, alone:", spread(run(json_chat(options.command, db), told).seconds))
    print("answer p50 / p95, alone:", one_users_answers(), flush=True)
    tokens = copy_first_user(db, options.users)
    print(f"answer p50 / p95, among {options.users} users:", one_users_answers(), flush=True)

    def visit(servers: list[httpx.Client], seed: int) -> list[float]:
        """A user who is picked at random saves two messages and asks eight questions, each on either server."""
        random = Random(seed)
        token, lines = random.choice(tokens), [*random.sample(told, 2), *random.sample(asked, TURNS - 2)]
        return [time_message(random.choice(servers), line, token) for line in lines]

    with served(options.command, db) as one, served(options.command, db) as other:
        started = time.perf_counter()
        with ThreadPoolExecutor(options.clients) as pool:
            visits = list(pool.map(visit, [[one, other]] * options.visits, range(options.visits)))
        seconds, elapsed = [taken for turns in visits for taken in turns], time.perf_counter() - started
    print(
        f"{options.clients} clients, {len(seconds)} requests: {len(seconds) / elapsed:.0f} a second, {spread(seconds)}"
    )


if __name__ == "__main__":
    main()
