"""Business sites, with a chain's branches and next-door neighbours as the hard non-matches."""

from collections.abc import Iterator

from core.synthetic.mess import Dice, Mess, Row, Sample, messy_table
from core.synthetic.places import Region

_TRADES = ["Bakery", "Dental Clinic", "Auto Repair", "Grill", "Community Center", "Plumbing",
           "Coffee House", "Academy", "Insurance Services", "Pharmacy", "Hardware", "Logistics",
           "Fitness Studio", "Manufacturing", "Books", "Hotel", "Garden Supply"]  # fmt: skip
_FORMS = ["Inc.", "LLC", "Ltd", "Co.", "Corporation", "Group", ""]
_LISTS = ["trade register", "web form", "sales team", "bought list"]


def companies(rows: int, seed: int, mess: Mess | None = None) -> Sample:
    mess = mess or Mess()
    market = _Market(Dice(seed), mess, rows)
    return messy_table(rows, market.sites(), market.enter, mess, market.dice)


class _Market:
    def __init__(self, dice: Dice, mess: Mess, rows: int) -> None:
        self.dice, self.mess, self.region = dice, mess, Region(dice, rows)

    def sites(self) -> Iterator[Row]:
        while True:
            first = self._site()
            yield first
            while self.dice.chance(self.mess.lookalikes):
                yield self._branch(first) if self.dice.chance(0.7) else self._neighbour(first)

    def enter(self, site: Row, again: bool) -> Row:
        dice, restyled = self.dice, self.mess.restyled if again else 0
        parts = [site["owner"], "" if dice.chance(restyled / 2) else site["trade"]]
        if dice.chance(restyled):
            parts.append(dice.choice(_FORMS))
        if dice.chance(restyled / 2):
            parts.insert(dice.choice([0, len(parts)]), site["street"].split()[1])
        if dice.chance(restyled / 3):
            parts.insert(0, f"{site['parent']} -")
        row = {column: site[column] for column in ("street", "city", "postcode", "phone")}
        if again and dice.chance(self.mess.outdated):
            row["phone"] = self.region.phone()
        row = self.region.restyle(row, restyled)
        if dice.chance(restyled / 2):
            row["street"] += f", Suite {dice.digits(2)}"
        name = " ".join(part for part in parts if part)
        return {"company_name": name, **row, "listed_by": dice.choice(_LISTS)}

    def _site(self) -> Row:
        owners = [self.region.surname() for _ in range(self.dice.randint(1, 2))]
        return self.region.address() | {
            "owner": " & ".join(owners),
            "trade": self.dice.skewed(_TRADES),
            "parent": f"{self.dice.skewed(self.region.streets)} Holdings",
            "phone": self.region.phone(),
        }

    def _branch(self, first: Row) -> Row:
        phone = first["phone"] if self.dice.chance(0.25) else self.region.phone()
        in_town = {"city": first["city"]} if self.dice.chance(0.5) else {}
        return first | self.region.address() | in_town | {"phone": phone}

    def _neighbour(self, first: Row) -> Row:
        number, street = first["street"].split(" ", 1)
        street = f"{int(number) + self.dice.choice([0, 2, 4, 10])} {street}"
        return self._site() | {
            "street": street,
            "city": first["city"],
            "postcode": first["postcode"],
        }
