"""Exports the trained networks to ONNX, which is all that users need to run them."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from memory_store.graph import VECTOR_SIZE
from qa_engine.attention import WEIGHTS
from qa_engine.features import KIN
from qa_engine.lexicon import WORD_SIZE
from qa_engine.network import STEPS, H, MemoryGraphNetwork, Sizes
from qa_engine.nodes import RELATIONS
from qa_engine.runtime import quiet_onnxruntime
from training.tagger import HEADS, HIDDEN, Tagger
from training.train_tagger import load_tokenizer


def export(
    model: nn.Module, inputs: Mapping[str, tuple[Tensor, Sequence[int]]], outputs: Sequence[str], path: Path
) -> None:
    """Each input is an example and the axes along which its size varies."""
    axes = {name: {axis: f"{name}{axis}" for axis in varying} for name, (_, varying) in inputs.items()}
    examples = tuple(example for example, _ in inputs.values())
    # The tracing exporter, because the newer one writes this machine's source paths into the file.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            model.eval(),
            examples,
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            dynamo=False,
        )


def export_tagger(tagger: Tagger, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    quantization = quiet_onnxruntime("onnxruntime.quantization")
    load_tokenizer().save(str(folder / "tokenizer.json"), pretty=False)
    pieces = {name: (torch.arange(6)[None], [1]) for name in ("ids", "shapes", "positions")}
    inputs = {**pieces, "first_pieces": (torch.arange(1, 5), [0])}
    spans = {"words": (torch.zeros(4, HIDDEN), [0]), "spans": (torch.ones(3, 4), [0, 1])}
    export(tagger.encoder, inputs, ["words", "boundaries"], folder / "encoder.onnx")
    export(tagger.spans, spans, list(HEADS), folder / "spans.onnx")
    for name in ("encoder.onnx", "spans.onnx"):
        # Seven bits of range: eight can saturate on x86 processors without VNNI.
        quantization.quantize_dynamic(folder / name, folder / name, per_channel=True, reduce_range=True)


def export_network(network: MemoryGraphNetwork, sizes: Sizes, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    terms, slots, nodes, traits = 5, 7, 11, 13
    shapes = {
        "terms": ((terms, sizes.terms), [1]),
        "part_means": ((terms, terms), [1, 2]),
        "cues": ((sizes.cues,), []),
        "asked_topics": ((sizes.topics,), []),
        "matches": ((slots, terms, sizes.matches), [1, 2]),
        "slots": ((slots, sizes.slots), [1]),
        "relations": ((slots, sizes.relations), [1]),
        "topics": ((slots, sizes.topics), [1]),
        "vectors": ((slots, VECTOR_SIZE), [1]),
        "gists": ((slots, WORD_SIZE), [1]),
        "traits": ((slots, traits), [1, 2]),
        "trait_kinds": ((traits, len(KIN)), [1]),
    }
    inputs = {name: (torch.ones(1, *shape), varying) for name, (shape, varying) in shapes.items()}
    export(network, inputs, ["drafts", "attended", "modules", "q", "m"], folder / "attend.onnx")
    inputs = {
        "q": (torch.ones(slots, H), [0]),
        "m": (torch.ones(slots, H), [0]),
        "nodes": (torch.ones(nodes, sizes.nodes), [0]),
        "paths": (torch.ones(nodes, STEPS, len(RELATIONS)), [0]),
        "owners": (torch.ones(nodes, slots), [0, 1]),
    }
    export(network.walker, inputs, ["edges", "scores"], folder / "walk.onnx")


def shipped_sizes() -> Sizes:
    inputs = [put for name in ("attend", "walk") for put in onnx.load(WEIGHTS / f"{name}.onnx").graph.input]
    widths = {put.name: put.type.tensor_type.shape.dim[-1].dim_value for put in inputs}
    return Sizes(**{name: widths[name] for name in Sizes.__annotations__})
