from pathlib import Path

import pytest

from assistant.scripts.judge import judge
from assistant.scripts.replay import play, read_script, scratch_assistant
from memory_store.errors import MemwalkError

SCRIPTS = sorted((Path(__file__).parents[1] / "dialogues").glob("*.jsonl"))


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_dialogue(models, path):
    script = read_script(path)
    with scratch_assistant(models, script) as assistant:
        judged = [played for played in play(assistant, script) if played.verdict]
    assert judged
    assert [(played.line.say, played.reply.answer) for played in judged if played.verdict != "right"] == []


@pytest.mark.parametrize(
    ("answer", "expect", "verdict"),
    [
        ({"values": ["the Blue Heron pub"]}, {"values": [["Blue Heron"]]}, "right"),
        ({"values": ["we went to the Blue Heron again"]}, {"values": [["Blue Heron"]]}, "wrong"),
        ({"values": ["Ana", "Jon"]}, {"values": [["Jon"]]}, "wrong"),
        ({"values": ["Jon", "Jon"]}, {"values": [["Jon"], ["Ana"]]}, "wrong"),
        ({"number": 45}, {"values": [["£45"]]}, "right"),
        ({"unknown": True}, {"number": 3}, "silent"),
        ({"yes": False}, {"unknown": True}, "wrong"),
    ],
)
def test_judging(answer, expect, verdict):
    assert judge(answer, expect) == verdict


def test_a_broken_script_names_its_line(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"zone": "UTC", "date_order": "DMY"}\n\n{"at": "2025-01-01T10:00"}\n')
    with pytest.raises(MemwalkError, match=r"Line 3 .* has no 'say'"):
        read_script(path)
