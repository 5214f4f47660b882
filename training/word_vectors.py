"""Distils a table of word meanings from a large sentence encoder, so that comparing words needs no model."""

from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from wordfreq import top_n_list

from memory_store.words import words_of
from qa_engine.lexicon import WORD_SIZE
from training.trainer import fast_arithmetic

TEACHER = "sentence-transformers/all-mpnet-base-v2"
VOCABULARY_SIZE = 60_000


def distil_word_vectors(path: Path) -> None:
    """Write the commonest English words, most frequent first, with an int8 vector for each."""
    spellings = (words_of(word) for word in top_n_list("en", VOCABULARY_SIZE))
    words = list(dict.fromkeys(word for word, *rest in filter(None, spellings) if not rest and word.isascii()))
    with fast_arithmetic():
        vectors = SentenceTransformer(TEACHER).encode(words, batch_size=512, convert_to_tensor=True).float()
    vectors = vectors - vectors.mean(0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -WORD_SIZE:]
    reduced = (vectors @ axes).numpy()
    quantised = np.round(127 * reduced / np.abs(reduced).max(1, keepdims=True)).astype(np.int8)
    np.savez(path, words=np.frombuffer("\n".join(words).encode(), np.uint8), vectors=quantised)
