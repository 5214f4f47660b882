"""What the conversation remembers between messages. It lives in the store, so any process can carry on."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from assistant.language.pronouns import Mention


@dataclass(frozen=True)
class Context:
    """What a follow-up leans on: the last question with its own follow-ups, and the memories and names in play."""

    questions: list[str] = field(default_factory=list)
    operation: str | None = None
    matched: list[int] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)


@dataclass(frozen=True)
class Asked:
    """A question as it was put, so that "why?" and repairs can ask it again."""

    text: str
    at: str
    context: Context


@dataclass(frozen=True)
class Undone:
    text: str
    at: str
    day: str | None


@dataclass(frozen=True)
class State:
    context: Context = field(default_factory=Context)
    last: Asked | None = None
    to_forget: list[list[int]] = field(default_factory=list)  # passages that wait for a yes
    to_choose: list[str] = field(default_factory=list)  # a name, then the people that it could mean
    forgot: bool = False  # whether the last change was to forget
    to_settle: list[int] = field(default_factory=list)  # the passage of a plan that waits for a yes or no
    shown: list[list[int]] = field(default_factory=list)  # the memories behind each line of the last recap
    undone: Undone | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        if not saved:
            return cls()
        last = saved["last"] and Asked(**{**saved["last"], "context": Context(**saved["last"]["context"])})
        undone = Undone(**saved["undone"]) if saved.get("undone") else None
        return replace(cls(**saved), context=Context(**saved["context"]), last=last, undone=undone)
