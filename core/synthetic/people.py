"""Contacts, with housemates, twins and juniors as the hard non-matches."""

from collections.abc import Iterator
from datetime import date, timedelta

from faker.providers.person.en_US import Provider as American
from nicknames import NickNamer

from core.synthetic.mess import Dice, Mess, Row, Sample, messy_table
from core.synthetic.places import Region

COLUMNS = (
    "first_name", "last_name", "birth_date", "email", "phone", "street", "city", "postcode",
)  # fmt: skip
_GIVEN_NAMES = sorted(American.first_names, key=lambda name: -American.first_names[name])
_DOMAINS = ["example.com", "example.org", "example.net", "mail.example.com"]
_DATE_STYLES = ["%m/%d/%Y", "%d %b %Y", "%B %d, %Y"]
_JOBS = ["teacher", "nurse", "driver", "engineer", "clerk", "farmer", "cook", "lawyer", "painter",
         "plumber", "writer", "chemist", "pilot", "tailor", "actor", "judge", "miner"]  # fmt: skip


def people(
    rows: int, seed: int, mess: Mess | None = None, columns: tuple[str, ...] = COLUMNS
) -> Sample:
    """Besides COLUMNS there are full_name, gender, occupation and member_number."""
    mess = mess or Mess()
    town = _Town(Dice(seed), mess, rows)
    sample = messy_table(rows, town.residents(), town.enter, mess, town.dice)
    return Sample(sample.frame.select(columns), sample.entity)


class _Town:
    def __init__(self, dice: Dice, mess: Mess, rows: int) -> None:
        self.dice, self.mess, self.region = dice, mess, Region(dice, rows)
        self.nicknames = NickNamer()

    def residents(self) -> Iterator[Row]:
        while True:
            first = self._person(self.region.surname()) | self.region.address()
            yield first
            while self.dice.chance(self.mess.lookalikes):
                yield self._housemate(first)

    def enter(self, person: Row, again: bool) -> Row:
        row = self._later(person) if again else dict(person)
        if again:
            row = self.region.restyle(row, self.mess.restyled) | self._restyled_name(row)
            if self.dice.chance(self.mess.restyled):
                born = date.fromisoformat(row["birth_date"])
                row["birth_date"] = born.strftime(self.dice.choice(_DATE_STYLES))
        return row | {"full_name": f"{row['first_name']} {row['last_name']}"}

    def _person(self, last_name: str, first_name: str = "") -> Row:
        first_name = first_name or self.dice.skewed(_GIVEN_NAMES)
        return {
            "first_name": first_name,
            "last_name": last_name,
            "birth_date": str(date(1938, 1, 1) + timedelta(self.dice.randrange(24_000))),
            "email": self._email(first_name, last_name),
            "phone": self.region.phone(),
            "gender": "F" if first_name in American.first_names_female else "M",
            "occupation": self.dice.skewed(_JOBS),
            "member_number": self.dice.digits(8),
        }

    def _housemate(self, first: Row) -> Row:
        relation = self.dice.choices(["kin", "lodger", "twin", "junior"], [60, 25, 8, 7])[0]
        other = self._person(
            self.region.surname() if relation == "lodger" else first["last_name"],
            first["first_name"] if relation == "junior" else "",
        )
        if relation == "twin" and other["first_name"] != first["first_name"]:
            other["birth_date"] = first["birth_date"]
        for column, chance_shared in (("phone", 0.5), ("email", 0.12)):
            if self.dice.chance(chance_shared):
                other[column] = first[column]
        return first | other

    def _later(self, person: Row) -> Row:
        row, outdated = dict(person), self.mess.outdated
        if self.dice.chance(outdated):
            row |= self.region.address()
        if self.dice.chance(outdated / 4):
            row["last_name"] = self.region.surname()
        if self.dice.chance(outdated):
            row["email"] = self._email(row["first_name"], row["last_name"])
        if self.dice.chance(outdated):
            row["phone"] = self.region.phone()
        if self.dice.chance(outdated):
            row["occupation"] = self.dice.skewed(_JOBS)
        return row

    def _restyled_name(self, row: Row) -> Row:
        first, last, restyled = row["first_name"], row["last_name"], self.mess.restyled
        if self.dice.chance(restyled / 2):
            first = self.dice.choice(sorted(self.nicknames.nicknames_of(first)) or [first]).title()
        elif self.dice.chance(restyled / 6):
            first = f"{first[0]}."
        if self.dice.chance(restyled / 6):
            first, last = last, first
        return {"first_name": first, "last_name": last}

    def _email(self, first: str, last: str) -> str:
        user = self.dice.choice(
            [f"{first}.{last}", f"{first[0]}{last}", f"{last}_{first[0]}", first]
        )
        number = self.dice.digits(self.dice.randint(1, 4)) if self.dice.chance(0.7) else ""
        return f"{user}{number}@{self.dice.skewed(_DOMAINS)}".lower().replace("'", "")
