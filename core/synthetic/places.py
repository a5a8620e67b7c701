"""Made-up surnames, addresses and phone numbers."""

from faker.providers.person.en_GB import Provider as British
from faker.providers.person.en_US import Provider as American

from core.synthetic.mess import Dice, Row

_SURNAMES = list(dict.fromkeys([*American.last_names, *British.last_names]))
_ROOTS = ["Ash", "Bram", "Cold", "Dun", "Elm", "Fair", "Glen", "Hart", "Kings", "Lang", "Mill",
          "North", "Oak", "Pen", "Red", "Stan", "Thorn", "Wal", "West", "Whit", "Wood"]  # fmt: skip
_ENDINGS = ["ford", "ton", "bury", "field", "ley", "wick", "dale", "ham", "by", "worth", "more"]
_ROADS = {"Street": "St.", "Road": "Rd", "Avenue": "Ave.", "Court": "Ct", "Boulevard": "Blvd"}
_PHONE_STYLES = ["{}-{}-{}", "({}) {}-{}", "+1 {} {} {}", "{}{}{}"]


class Region:
    def __init__(self, dice: Dice, rows: int) -> None:
        self.dice = dice
        self.towns = [self.invented_name() for _ in range(5 + int(rows**0.5))]
        self.streets = [self.surname() for _ in range(30 + rows // 8)]

    def invented_name(self) -> str:
        stem = self.dice.choice(_ROOTS if self.dice.chance(0.3) else _SURNAMES)
        return stem[: self.dice.randint(3, 5)] + self.dice.choice(_ENDINGS)

    def surname(self) -> str:
        return self.dice.skewed(_SURNAMES) if self.dice.chance(0.7) else self.invented_name()

    def address(self) -> Row:
        dice, town = self.dice, self.dice.skewed(self.towns)
        street = f"{dice.skewed(self.streets)} {dice.choice(list(_ROADS))}"
        return {
            "street": f"{dice.digits(dice.randint(1, 4))} {street}",
            "city": town,
            "postcode": str(10010 + 37 * self.towns.index(town) + dice.randrange(6)),
        }

    def phone(self) -> str:
        return "-".join(self.dice.digits(count) for count in (3, 3, 4))

    def restyle(self, row: Row, rate: float) -> Row:
        start, road = row["street"].rsplit(" ", 1)
        street = f"{start} {_ROADS[road]}" if self.dice.chance(rate) else row["street"]
        style = self.dice.choice(_PHONE_STYLES) if self.dice.chance(rate) else _PHONE_STYLES[0]
        return row | {"street": street, "phone": style.format(*row["phone"].split("-"))}
