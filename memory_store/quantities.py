"""Numbers with units."""

from dataclasses import dataclass

DIMENSIONS = ("money", "length", "mass", "time", "volume", "count", "number")


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: str
    size: float  # in the dimension's base unit

    def converts_to(self, other: "Unit") -> bool:
        """Currencies never convert. A bare number takes any unit, and counted things add up whatever their names."""
        if "number" in (self.dimension, other.dimension):
            return True
        return self.dimension == other.dimension and (self.dimension != "money" or self.name == other.name)


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: Unit

    def to(self, unit: Unit) -> float:
        return self.value * self.unit.size / unit.size if self.unit.dimension == unit.dimension else self.value

    def __str__(self) -> str:
        number = f"{self.value:,.2f}"
        if self.unit.dimension == "money" and len(self.unit.name) == 1:
            return self.unit.name + number.removesuffix(".00")
        name = (
            self.unit.name.removesuffix("s") if self.value == 1 and self.unit.dimension != "count" else self.unit.name
        )
        return f"{number.rstrip('0').rstrip('.')} {name}".strip()
