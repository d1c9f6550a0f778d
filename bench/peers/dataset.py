"""Reads a labelled set, and scores what a system found in it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

TOP = 10


@dataclass(frozen=True)
class Turn:
    scope: str
    episode: str
    at: str
    id: str
    speaker: str
    text: str

    @property
    def line(self) -> str:
        """The turn as one line of text, for systems that know nothing of speakers."""
        text = " ".join(self.text.split())
        return f"{self.speaker}: {text}" if self.speaker else text


@dataclass(frozen=True)
class Question:
    scope: str
    text: str
    evidence: frozenset[tuple[str, str]]  # episode and turn; with no turn, any of the episode's will do

    def recall(self, found: Sequence[Turn]) -> float:
        """The share of the evidence that is among the first results."""
        places = {(turn.episode, name) for turn in found[:TOP] for name in (turn.id, "")}
        return len(self.evidence & places) / len(self.evidence)


@dataclass(frozen=True)
class Dataset:
    turns: list[Turn]
    questions: list[Question]


def load(folder: Path, scope: str | None, max_turns: int | None, max_questions: int | None) -> Dataset:
    """Reads the set, keeping the questions that have evidence among the turns kept."""
    episodes = read_lines(folder / "episodes.jsonl", parse_episode)
    turns = [turn for episode in episodes for turn in episode if scope in (None, turn.scope)][:max_turns]
    places = {(turn.scope, turn.episode, name) for turn in turns for name in (turn.id, "")}
    questions = [
        replace(question, evidence=evidence)
        for question in read_lines(folder / "questions.jsonl", parse_question)
        if (evidence := frozenset(place for place in question.evidence if (question.scope, *place) in places))
    ]
    if not questions:
        raise ValueError(f"no question in {folder} has its evidence among the turns chosen: check --scope and --turns")
    return Dataset(turns, questions[:max_questions])


def read_lines(path: Path, parse: Callable[[Any], T]) -> list[T]:
    items = []
    with path.open(encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    items.append(parse(json.loads(line)))
            except KeyError as error:
                raise ValueError(f"{path}:{number}: add the field {error}") from error
            except (ValueError, TypeError, AttributeError) as error:
                raise ValueError(f"{path}:{number}: not in the format of bench/README.md: {error}") from error
    return items


def parse_episode(episode: dict[str, Any]) -> list[Turn]:
    scope, name, at = episode.get("scope", "user"), episode["id"], episode["at"]
    if "turns" not in episode:
        return [Turn(scope, name, at, "", "", episode["text"])]
    return [Turn(scope, name, at, turn["id"], turn.get("speaker", ""), turn["text"]) for turn in episode["turns"]]


def parse_question(question: dict[str, Any]) -> Question:
    evidence = frozenset((place["episode"], place.get("turn", "")) for place in question.get("evidence", []))
    return Question(question.get("scope", "user"), question["question"], evidence)
