PYTHON ?= python3
# Rasa needs Python 3.10, which uv finds or downloads.
RASA_PYTHON ?= 3.10

.PHONY: chat serve rasa test test-rasa lint train

chat: .venv/installed
	@.venv/bin/memwalk chat

serve: .venv/installed
	@.venv/bin/memwalk serve

rasa: .venv-rasa/installed
	.venv-rasa/bin/python -m actions $(OPTIONS)

test: .venv-dev/installed
	.venv-dev/bin/pytest

test-rasa: .venv-dev/installed .venv-rasa/installed
	.venv-dev/bin/pytest -m rasa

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
	.venv-dev/bin/pip install --quiet --editable '.[postgres,train,dev]'
	touch $@

.venv-rasa/installed:
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet uv
	.venv-uv/bin/uv venv --quiet --allow-existing --python $(RASA_PYTHON) .venv-rasa
	.venv-uv/bin/uv pip install --quiet --python .venv-rasa rasa==3.6.21
	touch $@
