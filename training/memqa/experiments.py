"""The MemQA runs."""

from functools import partial

from qa_engine.papers.memexnet import MemexNet
from qa_engine.papers.pointing_memn2n import PointingMemN2N
from training.memqa.baselines import run_baseline
from training.memqa.networks import Ablation, run_network
from training.runs import Run

RUNS: dict[str, Run] = {
    "memqa/memn2n": partial(run_baseline, PointingMemN2N),
    "memqa/memexnet": partial(run_baseline, MemexNet),
    "memqa/g+n": partial(run_network, Ablation(structural=False)),
    "memqa/g+n+e": partial(run_network, Ablation()),
    "memqa/bi-lstm": partial(run_network, Ablation(recurrent=True)),
}
