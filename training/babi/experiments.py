from training.runs import Run

RUNS: dict[str, Run] = {}
