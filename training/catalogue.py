"""Every run that `memwalk train` knows."""

from collections.abc import Sequence

import torch

from training.babi import experiments as babi
from training.memqa import experiments as memqa
from training.pipeline import show_progress, train_chat
from training.runs import Run, Workspace, matching, perform

RUNS: dict[str, Run] = {"chat": train_chat, **memqa.RUNS, **babi.RUNS}

__all__ = ["Workspace", "listing", "train"]


def train(patterns: Sequence[str], workspace: Workspace) -> None:
    show_progress()
    torch.set_flush_denormal(True)  # sharp attention makes many, and they are very slow
    perform(patterns or ["chat"], RUNS, workspace)


def listing(patterns: Sequence[str], workspace: Workspace) -> list[str]:
    names = matching(patterns or ["*"], list(RUNS))
    return [f"{name} (done)" if workspace.result_file(name).exists() else name for name in names]
