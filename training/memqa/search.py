"""The baselines' slots: the episodes that share most with a question, by TF-IDF, within the time that it names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from memory_store.words import stems_of, words_of
from qa_engine.lexicon import WORD_SIZE, Lexicon
from qa_engine.papers.learned_modules import ANSWERS
from qa_engine.papers.static_slots import FIELDS, Slots
from training.memqa.dataset import User
from training.memqa.graphs import Episode, World
from training.memqa.questions import Question, ends_of

CLASSES = [answer for answers in ANSWERS.values() for answer in answers]


def fields_of(episode: Episode, world: World) -> list[tuple[str, str]]:
    """Each field's answer, and the words that find it. The knowledge graph's next step is written into the slot."""
    activity, entity = world.activities[episode.topic], episode.entity
    ends = {name: iter(sorted(ends_of(episode, name, world))) for name in FIELDS}
    answers = [next(ends[name], "") for name in FIELDS]
    # Every wording of the activity finds it, so that the search never holds a baseline back.
    wordings = " ".join(word for forms in (*activity.verbs, *activity.nouns) for word in forms)
    found_by = {
        "do": wordings,
        "day": f"{episode.at.day} {episode.at:%B %Y}",
        "about": " ".join(entity.kinds if entity else ()),
    }
    return [(answer, found_by.get(name, answer)) for name, answer in zip(FIELDS, answers, strict=True)]


class Index:
    """One user's episodes, the newest first."""

    def __init__(self, user: User, lexicon: Lexicon) -> None:
        self.lexicon, episodes = lexicon, user.graph.episodes[::-1]
        cells = [cell for episode in episodes for cell in fields_of(episode, user.world)]
        shape = len(episodes), len(FIELDS)
        self.answers = list(dict.fromkeys(["", *CLASSES, *(answer for answer, _ in cells)]))
        self.answer_of = np.reshape([self.answers.index(answer) for answer, _ in cells], shape)
        texts = list(dict.fromkeys(["", *(text for _, text in cells)]))
        self.values = lexicon.gists([words_of(text) for text in texts])
        self.fields = np.reshape([texts.index(text) for _, text in cells], shape)
        self.days = np.array([episode.at.toordinal() for episode in episodes])
        self.holding: dict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(shape, bool))
        for number, (_, text) in enumerate(cells):
            for stem in stems_of(text):
                self.holding[stem].flat[number] = True


@dataclass(frozen=True)
class Searched:
    question: Question
    index: Index
    words: list[str]
    stems: Sequence[str]
    ranking: NDArray[np.intp]

    @classmethod
    def of(cls, question: Question, index: Index) -> "Searched":
        stems = stems_of(question.text)
        holds = np.array([index.holding[stem].any(1) for stem in stems])
        scores = np.log(len(index.days) / (1 + holds.sum(1))) @ holds
        ranking = np.argsort(-scores, kind="stable")
        if window := question.window:
            days = index.days[ranking]
            ranking = ranking[(window.first.toordinal() <= days) & (days <= window.last.toordinal())]
        return cls(question, index, words_of(question.text), stems, ranking)


def collate(batch: Sequence[Searched], slots: int) -> tuple[Slots, Tensor]:
    """Also the number, among its user's answers, of each field's."""
    longest, offset = max(len(one.words) for one in batch), 0
    shape = len(batch), max(1, min(slots, max(len(one.ranking) for one in batch))), len(FIELDS)
    words, mask = np.zeros((len(batch), longest, WORD_SIZE), np.float32), np.zeros((len(batch), longest), np.float32)
    fields, answers, matches = np.zeros(shape, int), np.zeros(shape, int), np.zeros((*shape, longest), np.float32)
    for row, one in enumerate(batch):
        index, found, start = one.index, np.sort(one.ranking[:slots]), longest - len(one.words)
        words[row, start:], mask[row, start:] = 3 * index.lexicon.vectors(one.words), 1
        fields[row, : len(found)] = (index.fields[found] + offset) * (index.fields[found] > 0)
        answers[row, : len(found)] = index.answer_of[found]
        matches[row, : len(found), :, start:] = np.stack([index.holding[stem] for stem in one.stems], -1)[found]
        offset += len(index.values)
    values = np.concatenate([one.index.values for one in batch])
    return Slots(*map(torch.from_numpy, (words, mask, values, fields, matches))), torch.from_numpy(answers)
