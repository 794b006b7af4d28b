import csv
from dataclasses import dataclass


@dataclass(frozen=True)
class Charge:
    day: str
    station: str
    cents: int


def read_charges(lines):
    """Read the nightly export, whose columns are day, station and cents."""
    return [Charge(row["day"], row["station"], int(row["cents"])) for row in csv.DictReader(lines)]
