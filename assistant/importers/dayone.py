"""Day One's JSON export. Its times are in UTC, with the writer's zone beside them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from dateutil import tz

from assistant.importers.records import Found, Record, Setting, Writer, each

MEDIA_LINK = re.compile(r"!\[[^\]]*\]\(dayone-moment:[^)]*\)")
ESCAPE = re.compile(r"\\([^\w\s]|_)")
ATTACHMENTS = ("photos", "videos", "audios", "pdfAttachments")


def fits(document: Any) -> bool:
    entries = document.get("entries") if isinstance(document, dict) else None
    return isinstance(entries, list) and any(isinstance(one, dict) and "creationDate" in one for one in entries)


def read(document: Any, setting: Setting) -> Iterator[Found]:
    def entry(fields: dict[str, Any]) -> Record:
        zone = fields.get("timeZone") and tz.gettz(fields["timeZone"])
        moment = datetime.fromisoformat(fields["creationDate"]).astimezone(zone or setting.now.tzinfo)
        writer, text = Writer("dayone", moment.date() if fields.get("isAllDay") else moment), fields.get("text", "")
        attached = max(len(MEDIA_LINK.findall(text)), sum(len(fields.get(name, ())) for name in ATTACHMENTS))
        writer.prose(ESCAPE.sub(r"\1", MEDIA_LINK.sub("", text)).replace("\u200b", "").strip())
        if attached and not writer.text:
            writer.remark("An entry of photos or recordings, with no words")
        where = [fields.get("location", {}).get(name) or "" for name in ("placeName", "localityName")]
        writer.sentence("note", "misc", ("Written at ", "place", ", ".join(dict.fromkeys(filter(None, where)))))
        writer.remark("Tags: " + ", ".join(fields["tags"]) if fields.get("tags") else "")
        record = writer.record(fields.get("uuid") or fields["creationDate"], attached)
        return replace(record, zone=fields["timeZone"] if zone else None)

    return each(((f"entry {number}", fields) for number, fields in enumerate(document["entries"], 1)), entry)
