import re
from pathlib import Path

import pytest

from benchmarks import papers
from memwalk.api import MemwalkError, open_diary
from memwalk.terminal.rendering import lines_of

ROOT = Path(__file__).parents[2]


def first_block(name, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / name).read_text(), re.S)[1]


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(first_block("docs/python.md", "python"), {})
    with open_diary("diary.db", zone="UTC") as diary, pytest.raises(MemwalkError, match="empty"):
        diary.tell(" ")


def test_the_readmes_transcript_is_what_the_chat_says(chat):
    for exchange in first_block("README.md", "text").split("you › ")[1:]:
        said, *shown = map(str.strip, exchange.splitlines())
        assert [line.plain for line in lines_of(chat(said), chat.now.date())] == shown


def test_the_papers_tables_are_those_of_the_result_files():
    page = papers.PAGE.read_text("utf-8")
    assert re.findall(r"<!-- (\w+) -->\n\|", page) == list(papers.TABLES)
    assert papers.with_tables(page) == page
