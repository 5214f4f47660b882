"""Fine-tunes the tagger on boundaries, labels, matching clauses and answering parts at once."""

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from training.augment import Augmenter
from training.corpus import Diary
from training.schedule import fast_arithmetic, set_rate
from training.tagger import ENCODER, Tagger
from training.tagger_batches import IGNORED, Batch, epoch_of

log = logging.getLogger(__name__)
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
        tagger.load_state_dict(torch.load(start)["model"])
    trained = [(name, weight) for name, weight in tagger.named_parameters() if weight.requires_grad]
    pretrained = ("encoder.layers", "encoder.embeddings")
    groups = [
        {"params": [weight for name, weight in trained if name.startswith(pretrained)], "peak": pace * ENCODER_RATE},
        {"params": [weight for name, weight in trained if not name.startswith(pretrained)], "peak": pace * HEAD_RATE},
    ]
    optimizer, done = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        tagger.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["epochs"]
    tagger.train()
    for epoch in range(done, epochs):
        random = Random(f"{seed} {checkpoint.stem} {epoch}")
        batches, total = epoch_of(diaries, Augmenter(diaries, tables, random), tokenizer, random), 0.0
        for number, batch in enumerate(batches):
            set_rate(optimizer, (epoch + number / len(batches)) / epochs)
            loss = loss_of(tagger, batch)
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(tagger.parameters(), 2.0, foreach=True)
            optimizer.step()
            total += loss.item()
        log.info("%s: epoch %d of %d, loss %.3f", checkpoint.stem, epoch + 1, epochs, total / len(batches))
        saved = {"model": tagger.state_dict(), "optimizer": optimizer.state_dict(), "epochs": epoch + 1}
        torch.save(saved, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)
    return tagger.eval()
