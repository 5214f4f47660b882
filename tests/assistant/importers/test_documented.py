import re
from pathlib import Path
from types import ModuleType

from assistant.importers import formats


def test_the_manuals_importer_works(chat, file, monkeypatch):
    manual, gigs = (Path(__file__).parents[3] / "docs" / "importing.md").read_text("utf-8"), ModuleType("gigs")
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], vars(gigs))
    monkeypatch.setitem(formats.SERVICES, "Gigs", gigs)
    report = chat.take(file("gigs.csv", "Gig Date,Band,Venue\n2024-05-01,Wilco,the Barbican\n2024-06-01,,Koko\n"))
    assert (report.formats, [one.reason for one in report.skipped]) == (["Gigs"], ["it names no band"])
    assert [(one.named("thing"), str(one.days.first)) for one in chat.memories()] == [(["Wilco"], "2024-05-01")]
