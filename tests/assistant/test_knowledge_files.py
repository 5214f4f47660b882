import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import maintenance
from assistant.knowledge_files import read_links
from memory_store.errors import MemwalkError

TABLE = "title,director,genre\nZorblax,Ada Quill,western|musical\n"
FACTS = [("Zorblax", "director", "Ada Quill"), ("Zorblax", "genre", "western"), ("Zorblax", "genre", "musical")]


def facts(name, content):
    data = content if isinstance(content, bytes) else content.encode()
    return [(link.subject, link.relation, link.object) for link in read_links(name, io.BytesIO(data))]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        "My films, so far\n\n" + TABLE.replace("title", "Title") + ",,\n",
        "director,Title,genre\nAda Quill, Zorblax ,western | musical\n",
    ],
)
def test_a_table_as_people_save_it(content):
    assert facts("films.csv", content) == FACTS


def test_a_gzipped_table():
    assert facts("FILMS.CSV.GZ", gzip.compress(TABLE.encode())) == FACTS


def test_triples_use_english_labels_or_the_end_of_the_address():
    triples = """# a comment
<http://e.org/Q1> <http://e.org/director> <http://e.org/Ada_Quill> .
<http://e.org/Q1> <http://www.w3.org/2000/01/rdf-schema#label> "Zorbl\\u00E1x"@en .
<http://e.org/Q1> <http://www.w3.org/2000/01/rdf-schema#label> "Der Film"@de .
<http://e.org/Q1> <http://e.org/releaseYear> "1999"^^<http://www.w3.org/2001/XMLSchema#gYear> .
"""
    assert facts("a.nt", triples) == [("Zorbláx", "director", "Ada Quill"), ("Zorbláx", "release year", "1999")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "just words\n", "no header"),
        ("a.csv", TABLE + "Up,Pete Docter,family,comedy\n", "Line 3 has more cells"),
        ("a.csv", TABLE.encode("utf-16"), "not UTF-8"),
        ("a.csv.gz", TABLE, "damaged"),
        ("a.nt", "<a> <b> .", "Line 1"),
    ],
)
def test_a_bad_file_names_its_cause(name, content, cause):
    with pytest.raises(MemwalkError, match=cause):
        facts(name, content)


@given(
    st.lists(st.tuples(*[st.from_regex(r'[A-Z][a-z,;"é]{0,8}x', fullmatch=True)] * 2), max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_cells_read_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "genre"), *rows])
    assert facts("a.csv", text.getvalue()) == [(name, "genre", value) for name, value in rows]


def test_loading_links_what_was_told_before(chat):
    chat("I watched Zorblax with Ana on Monday")
    chat("I watched Heat with Tom on Tuesday")
    assert maintenance.load_knowledge(chat.store, read_links("a.csv", io.BytesIO(TABLE.encode()))) == 3
    assert chat("who did I see that western with?").answer == {"values": ["Ana"]}


def test_a_load_that_fails_adds_nothing(store):
    with pytest.raises(MemwalkError):
        maintenance.load_knowledge(store, read_links("a.csv", io.BytesIO((TABLE * 3000 + "a,b,c,d\n").encode())))
    with store.transaction():
        assert store.knowledge.about("Zorblax", "thing") == ()
