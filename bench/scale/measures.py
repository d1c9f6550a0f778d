"""What is measured. Where two things are compared they take turns, so that a busy moment slows both."""

import json
import random
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median, quantiles

from . import corpus, sessions
from .product import Failure, Yore
from .table import Row, duration, size
from .workspace import Workspace

QUESTIONS = 40
REMEMBERS = 21

HOPS = 3
PAST = corpus.date(0.6)
ORIGINS = 10


class Laps(list[float]):
    @contextmanager
    def timing(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.append(time.perf_counter() - began)


def ingest(work: Workspace, count: int) -> Iterator[Row]:
    yield Row(f"ingest of {count:,} episodes", work.ingest(count).seconds, duration, 2, ("SQLite", work.fill(count)))


def linearity(work: Workspace, count: int) -> Iterator[Row]:
    small, large = (1000 * work.ingest(n).seconds / n for n in (count // 10, count))
    yield Row("ingest, for each 1,000 episodes", large, duration, 1.5, ("a tenth of the data", small))


def disk(work: Workspace, count: int) -> Iterator[Row]:
    used = Path(work.store(count).store).stat().st_blocks * 512
    yield Row("size on disk", used, size, 3, ("the input", work.corpus(count).stat().st_size))


def recall(work: Workspace, count: int) -> Iterator[Row]:
    questions = corpus.questions(count, QUESTIONS)
    ours, theirs, we_found, they_found = Laps(), Laps(), 0, 0
    with work.baseline(count) as sqlite, work.store(count).serve() as server:
        for question in questions:
            with ours.timing():
                results = server.post("recall", {"query": question.text})["results"]
            with theirs.timing():
                episodes = sqlite.search(question.text)
            we_found += any(source["episode"] == question.episode for r in results for source in r["sources"])
            they_found += question.episode in episodes
    beside = (f"FTS5 (finds {they_found})", mean(theirs))
    yield Row(f"recall, all channels (finds {we_found} of {len(questions)})", mean(ours), duration, 0.25, beside)


def cold(work: Workspace, count: int) -> Iterator[Row]:
    small, large, bare = Laps(), Laps(), Laps()
    sizes = ((count // 10, small), (count, large))
    sides = [(work.store(n), corpus.questions(n, QUESTIONS), laps) for n, laps in sizes]
    for i in range(QUESTIONS):
        for yore, questions, laps in sides:
            with laps.timing():
                yore.run("recall", questions[i].text)
        with bare.timing():
            yore.run("--version")
    yield Row("cold `yore recall`", median(large), duration, 2.4, ("the start alone", median(bare)))
    yield Row("cold `yore recall`, growth", median(large), duration, 2, ("a tenth of the data", median(small)))


def past(work: Workspace, count: int) -> Iterator[Row]:
    plain, early, yore = Laps(), Laps(), work.store(count)
    for question in corpus.questions(count, QUESTIONS):
        with plain.timing():
            yore.run("recall", question.text)
        with early.timing():
            yore.run("recall", question.text, "--as-of", corpus.date(0.0001))
    yield Row("`yore recall --as-of`, before nearly all data", median(early), duration, 2, ("today", median(plain)))


def origins(count: int) -> list[str]:
    """Entities from the largest hub down to the median one, evenly spaced in the logarithm of their rank."""
    last = count // corpus.FACTS_PER_ENTITY // 2
    return [corpus.entity(round(last ** (i / (ORIGINS - 1))) - 1) for i in range(ORIGINS)]


def walk(work: Workspace, count: int) -> Iterator[Row]:
    rng = random.Random("goals")
    beam, reach, path, distance = Laps(), Laps(), Laps(), Laps()
    with work.baseline(count) as sqlite, work.store(count).serve() as server:
        for origin in origins(count):
            if not (goals := sqlite.exactly(origin, HOPS, PAST)):
                continue
            goal = rng.choice(goals)
            with path.timing():
                steps = len(server.get("path", {"from": origin, "to": goal, "as_of": PAST})["facts"])
            with distance.timing():
                expected = sqlite.distance(origin, goal, HOPS, PAST)
            if steps != expected:
                raise Failure(f"from {origin} to {goal} is {steps} steps in yore and {expected} in SQLite")
            with beam.timing():
                results = server.post("recall", {"query": origin, "hops": HOPS, "as_of": PAST})["results"]
            with reach.timing():
                sqlite.reach(origin, HOPS, PAST)
            if not results:
                raise Failure(f"recall finds nothing on {origin}")
    yield Row("three hops: `path`", mean(path), duration, 0.1, ("SQL, same answer", mean(distance)))
    yield Row("three hops: `recall`, a bounded walk", mean(beam), duration, 0.1, ("SQL, unbounded", mean(reach)))


def neighbors(work: Workspace, count: int) -> Iterator[Row]:
    ours, theirs, yore = Laps(), Laps(), work.store(count)
    with work.baseline(count) as sqlite:
        for origin in origins(count):
            with ours.timing():
                output = yore.run("neighbors", origin, "--depth", str(HOPS), "--as-of", PAST, "--json")
            with theirs.timing():
                expected = sqlite.neighbors(origin, HOPS, PAST)
            found = {(fact["subject"], fact["predicate"], fact["object"]) for fact in json.loads(output)["facts"]}
            if found != expected:
                raise Failure(f"around {origin}, yore and SQLite differ in {len(found ^ expected)} facts")
    yield Row("three hops: `neighbors`, every fact", mean(ours), duration, 1, ("SQL, same facts", mean(theirs)))


def remember(work: Workspace, count: int) -> Iterator[Row]:
    full, empty, large = Laps(), Laps(), work.store(count)
    for i, question in enumerate(corpus.questions(count, REMEMBERS)):
        fresh = work.yore(work.scratch / f"empty-{i}.db")
        fresh.run("remember", "This makes the file, which is not timed.")
        text = f"Svc{i} depends on Lib{uuid.uuid4().hex[:8]}. Notes: {question.text}."
        for yore, laps in ((large, full), (fresh, empty)):
            with laps.timing():
                output = yore.run("remember", text, "--extractor", "rules", "--json")
            if not json.loads(output)["facts"]:
                raise Failure(f"remember read no fact from {text!r}")
    yield Row("one `yore remember`", median(full), duration, 2, ("an empty store", median(empty)))


def memory(work: Workspace, count: int) -> Iterator[Row]:
    yield Row("memory: ingest", work.ingest(count).peak_bytes, size, 500e6)
    yore = work.store(count)
    batch = "".join(json.dumps({"question": q.text}) + "\n" for q in corpus.questions(count, QUESTIONS))
    yield Row("memory: recall", yore.watch("recall", "--batch", given=batch.encode()).peak_bytes, size, 100e6)
    copy = work.yore(work.scratch / "copy.db")
    shutil.copy(yore.store, copy.store)
    jobs = {"dream --dry-run": yore, "review": yore, "check": yore, "rebuild": copy}
    jobs |= {f"export --format {form}": yore for form in ("log", "json")}
    with ThreadPoolExecutor(2) as pool:  # these are long, and not timed
        for command, usage in zip(jobs, pool.map(lambda job: jobs[job].watch(*job.split()), jobs), strict=True):
            yield Row(f"memory: {command}", usage.peak_bytes, size, 500e6)


def daily_commands(yore: Yore, prompt: str) -> dict[str, Callable[[], bytes]]:
    event = {"hook_event_name": "UserPromptSubmit", "session_id": uuid.uuid4().hex, "cwd": str(yore.home)}
    return {
        "the prompt hook": lambda: yore.run(
            "hook", "claude-code", given=json.dumps(event | {"prompt": prompt}).encode()
        ),
        "`yore recall`": lambda: yore.run("recall", prompt),
        "`yore context`": lambda: yore.run("context"),
        "`yore log`": lambda: yore.run("log"),
    }


def years(work: Workspace, count: int) -> Iterator[Row]:
    """Five years of sessions, with a tenth of count passages, and then with count."""
    sizes = (count // 10, count)
    stores = [work.history(passages) for passages in sizes]
    laps: dict[str, tuple[Laps, Laps]] = {}
    for prompt in sessions.prompts(QUESTIONS):
        for side, yore in enumerate(stores):
            for name, command in daily_commands(yore, prompt).items():
                with laps.setdefault(name, (Laps(), Laps()))[side].timing():
                    command()
    slowest = quantiles(laps["the prompt hook"][1], n=20)[-1]
    yield Row(f"{count:,} passages of sessions: the prompt hook, 95th percentile", slowest, duration, 0.05)
    for name, (small, large) in laps.items():
        yield Row(f"{count:,} passages of sessions: {name}", median(large), duration, 2, ("a tenth", median(small)))
    for passages, yore in zip(sizes, stores, strict=True):
        copy = work.yore(work.scratch / f"dreamt-{passages}.db")
        shutil.copy(yore.store, copy.store)
        first, again = copy.watch("dream"), copy.watch("dream")
        label = f"{passages:,} passages of sessions"
        yield Row(
            f"{label}: `yore dream`, with nothing to do", again.seconds, duration, 0.25, ("the first", first.seconds)
        )
        yield Row(f"{label}: memory of `yore dream`", first.peak_bytes, size, 500e6)


# In the order in which they run: those that make the stores come first.
MEASURES: dict[str, Callable[[Workspace, int], Iterator[Row]]] = {
    measure.__name__: measure
    for measure in (ingest, linearity, disk, recall, cold, past, walk, neighbors, remember, memory, years)
}
