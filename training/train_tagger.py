"""Fine-tunes the tagger on boundaries, labels, matching clauses and answering parts at once."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from training.augment import Augmenter
from training.corpus import Diary
from training.tagger import ENCODER, Tagger
from training.tagger_batches import IGNORED, Batch, epoch_of
from training.trainer import Course, fast_arithmetic, train

ENCODER_RATE, HEAD_RATE = 1.6e-4, 1e-3
# For type, topic, operation, target and role.
CLASS_WEIGHTS = (1.0, 0.7, 0.5, 0.4, 1.0)


def load_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_pretrained(ENCODER)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def ranking_loss(vectors: Tensor, pairs: Sequence[tuple[int, int, bool]]) -> Tensor:
    """Push true pairs above a fixed cosine and false ones below it, so that cosines mean the same everywhere."""
    if not pairs:
        return vectors.new_zeros(())
    asking, other, true = torch.tensor(pairs).unbind(1)
    margins = 12 * ((vectors[asking] * vectors[other]).sum(-1) - 0.5)
    _, groups = (2 * asking + true).unique(return_inverse=True)
    violations = torch.zeros(int(groups.max()) + 1).index_add(0, groups, (margins * (1 - 2 * true)).exp())
    return violations.log1p().sum() / len({span for span, *_ in pairs})


def loss_of(tagger: Tagger, batch: Batch) -> Tensor:
    with fast_arithmetic():
        words, boundaries = tagger.encoder(*batch.inputs())
    *logits, vectors, keys = tagger.spans(words.float(), batch.span_masks())
    loss = 6 * functional.cross_entropy(boundaries.float().flatten(0, 1), torch.tensor(batch.boundaries).flatten())
    for weight, scores, classes in zip(CLASS_WEIGHTS, logits, torch.tensor(batch.classes).T, strict=True):
        if (classes != IGNORED).any():
            loss = loss + weight * functional.cross_entropy(scores, classes, label_smoothing=0.03)
    return loss + 0.4 * ranking_loss(vectors, batch.matches) + 0.3 * ranking_loss(keys, batch.answers)


def train_tagger(
    diaries: Sequence[Diary],
    tables: Path,
    epochs: int,
    seed: int,
    checkpoint: Path,
    start: Path | None = None,
    pace: float = 1,
) -> Tagger:
    """Train from the pretrained encoder, or from the `start` checkpoint; resume after each epoch."""
    torch.manual_seed(seed)
    tagger, tokenizer = Tagger(), load_tokenizer()
    if start:
        tagger.load_state_dict(torch.load(start)["chosen"])
    trained = [(name, weight) for name, weight in tagger.named_parameters() if weight.requires_grad]
    pretrained = ("encoder.layers", "encoder.embeddings")
    groups = [
        {"params": [weight for name, weight in trained if name.startswith(pretrained)], "peak": pace * ENCODER_RATE},
        {"params": [weight for name, weight in trained if not name.startswith(pretrained)], "peak": pace * HEAD_RATE},
    ]
    course = Course(
        checkpoint.stem,
        epochs,
        lambda random: epoch_of(diaries, Augmenter(diaries, tables, random), tokenizer, random),
        lambda batch, _: loss_of(tagger, batch),
    )
    train(tagger, [torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)], course, seed, checkpoint)
    return tagger
