"""Usage: python revenue.py < charges.csv"""

import sys
from collections import Counter

from charges import read_charges


def revenue_by_station(charges):
    totals = Counter()
    for charge in charges:
        totals[charge.station] += charge.cents
    return totals.most_common()


if __name__ == "__main__":
    for station, cents in revenue_by_station(read_charges(sys.stdin)):
        print(f"{station}\t${cents // 100}.{cents % 100:02}")
