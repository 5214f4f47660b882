"""What an import did, in figures and in words."""

from dataclasses import dataclass, field

from assistant.dialogue.wording import listed
from assistant.importers.records import Skipped


@dataclass
class Report:
    """`import_id` is None until something has been added."""

    formats: list[str]
    total: int
    attachments: int
    skipped: list[Skipped]
    done: int = 0
    added: int = 0
    updated: int = 0
    already_there: int = 0
    forgotten: int = 0
    withdrawn: int = 0
    knowledge: int = 0
    import_id: int | None = None
    preview: list[str] = field(default_factory=list)


def summary_of(report: Report, dry_run: bool) -> str:
    usual = {"to add" if dry_run else "added": report.added, "already there": report.already_there}
    rare = {
        "to update" if dry_run else "updated": report.updated,
        "left out because you had me forget them": report.forgotten,
        "to remove as cancelled" if dry_run else "removed as cancelled": report.withdrawn,
        "facts of world knowledge": report.knowledge,
    }
    counts = usual | {name: count for name, count in rare.items() if count} | {"skipped": len(report.skipped)}
    text = f"Read as {listed(report.formats)}: {', '.join(f'{count:,} {name}' for name, count in counts.items())}."
    text += f" Photos and attachments left behind: {report.attachments:,}." * bool(report.attachments)
    return text + " This was a preview, and nothing was changed." * dry_run
