"""The same work in SQLite: FTS5 for the text, and an indexed table for the facts."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from .corpus import Episode

Triple = tuple[str, str, str]

SCHEMA = """
create virtual table episodes using fts5(id unindexed, text, tokenize = porter);
create table facts(subject, predicate, object, exclusive, start);
create index by_subject on facts(subject, predicate);
create index by_object on facts(object);
"""

# Each fact from both of its ends, with the time at which the next exclusive one ended it, clustered by entity.
EDGES = """
create table if not exists edges(entity, start, fact, until, other, primary key(entity, start, fact)) without rowid;
with dated as materialized (
    select rowid as fact, subject, object, start,
        iif(exclusive, lead(start, 1, '9999') over (partition by subject, predicate order by start), '9999') as until
    from facts
)
insert into edges
select subject, start, fact, until, object from dated
union all select object, start, fact, until, subject from dated
order by 1, 2, 3;
"""

# Breadth first, and an entity is expanded once at each depth however many ways lead to it.
WALK = """
with recursive walk(entity, depth) as (
    select :origin, 0
    union
    select other, depth + 1 from walk join edges using (entity) where depth < :depth and start <= :at and :at < until
)
"""


def fill(path: Path, corpus: Path) -> None:
    """Loads a corpus in one transaction. It keeps no history."""
    with closing(sqlite3.connect(path)) as db, db, corpus.open() as lines:
        db.executescript(SCHEMA)
        for line in lines:
            episode: Episode = json.loads(line)
            db.execute("insert into episodes values (?, ?)", (episode["id"], episode["text"]))
            for fact in episode["facts"]:
                row = (fact["subject"], fact["predicate"], fact["object"], fact["exclusive"], episode["at"])
                db.execute("insert into facts values (?, ?, ?, ?, ?)", row)


def prepare(path: Path) -> None:
    """Readies a filled database for the quickest reads."""
    with closing(sqlite3.connect(path)) as db:
        db.executescript(EDGES + "insert into episodes(episodes) values ('optimize');")


class Baseline:
    """Reads a prepared database."""

    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path)
        self.db.executescript(f"pragma mmap_size = {path.stat().st_size}; pragma temp_store = memory;")

    def close(self) -> None:
        self.db.close()

    def search(self, question: str) -> list[str]:
        """The ids of the ten best episodes by BM25."""
        words = " OR ".join(f'"{word}"' for word in question.split())
        rows = self.db.execute("select id, text from episodes(?) order by rank limit 10", (words,))
        return [episode for episode, _ in rows]

    def reach(self, origin: str, depth: int, at: str) -> int:
        """How many entities lie within depth steps."""
        query = WALK + "select count(distinct entity) from walk"
        return int(self.db.execute(query, {"origin": origin, "depth": depth, "at": at}).fetchone()[0])

    def exactly(self, origin: str, depth: int, at: str) -> list[str]:
        """The entities that are depth steps away, and no nearer."""
        query = WALK + "select entity from walk group by entity having min(depth) = :depth order by entity"
        return [name for (name,) in self.db.execute(query, {"origin": origin, "depth": depth, "at": at})]

    def distance(self, origin: str, goal: str, depth: int, at: str) -> int | None:
        """The length of a shortest path of at most depth steps. The walk stops when it gets there."""
        query = WALK + "select depth from walk where entity = :goal limit 1"
        row = self.db.execute(query, {"origin": origin, "goal": goal, "depth": depth, "at": at}).fetchone()
        return int(row[0]) if row else None

    def neighbors(self, origin: str, depth: int, at: str) -> set[Triple]:
        """The facts within depth steps."""
        query = f"""{WALK}
            select subject, predicate, object from facts where rowid in (
                select fact from edges where entity in (select entity from walk) and start <= :at and :at < until
            )"""
        return set(self.db.execute(query, {"origin": origin, "depth": depth - 1, "at": at}))
