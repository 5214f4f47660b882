PYTHON ?= python3

.PHONY: chat test lint train

chat: .venv/installed
	@.venv/bin/memwalk chat

test: .venv-dev/installed
	.venv-dev/bin/pytest

lint: .venv-dev/installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy
	.venv-dev/bin/lint-imports

train: .venv-dev/installed
	.venv-dev/bin/memwalk train

# The chat has an environment of its own, which needs no torch.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable .
	touch $@

.venv-dev/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	.venv-dev/bin/pip install --quiet --editable '.[train,dev]'
	touch $@
