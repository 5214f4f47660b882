"""`memwalk story`: a story and questions about it, typed or as JSON Lines."""

import json
import sys
from collections.abc import Sequence

from pydantic import BaseModel, ValidationError
from rich.console import Console
from rich.table import Table
from rich.text import Text

from memory_store.errors import MemwalkError
from memwalk.json_mode import lines_of
from memwalk.terminal.chat import LEAVING, Keyboard, piped
from qa_engine.story import StoryAnswer, StoryAnswerer
from qa_engine.story_words import is_question, sentences_in

WELCOME = """Tell a story in simple sentences, then ask. “new” starts another; Ctrl-D leaves. For example:
  Mary took the milk. Mary went to the garden. John went to the office. Where is the milk?"""
BAR, LEAST_CHANCE = 5, 0.5


class Request(BaseModel):
    story: list[str]
    question: str


def reply_to(reader: StoryAnswerer, line: bytes | None) -> dict[str, object]:
    try:
        if line is None:
            raise MemwalkError("That line is far too long.")
        request = Request.model_validate_json(line)
        found = reader.answer([one for told in request.story for one in sentences_in(told)], request.question)
    except ValidationError:
        return {"answer": None, "error": 'Each line must be a JSON object with a list "story" and a text "question".'}
    except MemwalkError as error:
        return {"answer": None, "error": str(error)}
    return {"answer": found.answer, "chance": round(found.chance, 3)}


def serve_lines(reader: StoryAnswerer) -> None:
    for line in lines_of(sys.stdin.buffer):
        print(json.dumps(reply_to(reader, line)), flush=True)


def show(console: Console, story: Sequence[str], found: StoryAnswer) -> None:
    doubt = "" if found.chance > LEAST_CHANCE else "I'm not sure. The likeliest is "
    console.print(Text.assemble(doubt, (found.answer, "bold"), (f"  ({found.chance:.0%})", "dim")))
    table = Table("", *(f"hop {hop + 1}" for hop in range(found.attention.shape[1])), box=None)
    for sentence, weights in zip(story, found.attention.tolist(), strict=True):
        cells = (Text(f"{one:.2f} {'█' * round(BAR * one)}", "cyan" if one > 0.1 else "dim") for one in weights)
        table.add_row(Text("".join(filter(str.isprintable, sentence))), *cells)
    console.print(table)


def converse(reader: StoryAnswerer, console: Console) -> None:
    read = Keyboard() if sys.stdin.isatty() and console.is_terminal else piped
    if read is not piped:
        console.print(WELCOME, style="dim")
    story: list[str] = []
    while (line := read(False)).strip().lower() not in LEAVING:
        if line.strip().lower() == "new":
            story = []
            continue
        try:
            # All of a line or none of it is taken, so that it can be typed again.
            reader.check(sentences := sentences_in(line))
            for sentence in sentences:
                if is_question(sentence):
                    show(console, story, reader.answer(story, sentence))
                else:
                    story.append(sentence)
        except MemwalkError as error:
            console.print(Text(str(error), "red"))
