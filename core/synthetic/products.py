"""Shop offers, with other sizes, colours and models of one line as the hard non-matches."""

from collections.abc import Iterator
from string import ascii_uppercase

from core.synthetic.mess import Dice, Mess, Row, Sample, messy_table
from core.synthetic.places import Region

_GOODS: dict[str, tuple[str, list[float]]] = {
    "Kettle": ("L", [1, 1.5, 1.7, 2]), "Monitor": ("inch", [22, 24, 27, 32]),
    "Memory Card": ("GB", [32, 64, 128, 256]), "Cordless Drill": ("V", [12, 18, 20]),
    "Backpack": ("L", [20, 28, 35, 50]), "Blender": ("W", [400, 600, 900]),
    "Power Bank": ("mAh", [5000, 10000, 20000]), "Frying Pan": ("cm", [20, 24, 28]),
    "Desk Lamp": ("W", [5, 8, 12]), "Network Cable": ("ft", [3, 6, 10, 25]),
}  # fmt: skip
_COLOURS = ["Black", "White", "Silver", "Red", "Blue", "Green", "Grey"]
_EDITIONS = ["", "", "", "Pro", "Plus", "Mini", "Max"]
_SALES_TALK = ["New", "Free Shipping", "Genuine", "with Warranty", "Retail Box", "Best Seller"]


def products(rows: int, seed: int, mess: Mess | None = None) -> Sample:
    mess = mess or Mess(typos=0.03, restyled=0.4, lookalikes=0.5)
    shop = _Shop(Dice(seed), mess, rows)
    return messy_table(rows, shop.catalogue(), shop.enter, mess, shop.dice)


class _Shop:
    def __init__(self, dice: Dice, mess: Mess, rows: int) -> None:
        self.dice, self.mess, self.region = dice, mess, Region(dice, rows)

    def catalogue(self) -> Iterator[Row]:
        dice = self.dice
        while True:
            line = {
                "brand": dice.skewed(self.region.towns),
                "line": self.region.invented_name(),
                "kind": dice.choice(list(_GOODS)),
                "series": "".join(dice.choices(ascii_uppercase, k=dice.randint(2, 3))),
            }
            price = 10 ** dice.uniform(1, 2.7)
            described: set[tuple[str, ...]] = set()
            while not described or dice.chance(self.mess.lookalikes):
                variant = self._variant(line["kind"])
                if (description := tuple(variant.values())) not in described:
                    described.add(description)
                    cost = str(price * dice.uniform(0.8, 1.4))
                    yield line | variant | {"number": dice.digits(3), "price": cost}

    def enter(self, product: Row, again: bool) -> Row:
        dice, restyled = self.dice, self.mess.restyled if again else 0
        model = dice.choice(["-", "", " "] if dice.chance(restyled) else ["-"]).join(
            [product["series"], product["number"]]
        )
        size = product["size"].replace(" ", "") if dice.chance(restyled) else product["size"]
        details = [product["kind"], size, product["colour"], model]
        details = [detail for detail in details if not dice.chance(restyled / 3)]
        if dice.chance(restyled):
            dice.shuffle(details)
        if dice.chance(restyled):
            details.append(dice.choice(_SALES_TALK))
        title = " ".join([product["brand"], product["line"], product["edition"], *details])
        price = float(product["price"]) * (1 + dice.uniform(-1, 1) * self.mess.outdated)
        return {
            "product_name": " ".join(title.split()),
            "brand": product["brand"],
            "model": "" if dice.chance(restyled) else model,
            "price": f"{price:.2f}",
        }

    def _variant(self, kind: str) -> Row:
        unit, sizes = _GOODS[kind]
        return {
            "edition": self.dice.choice(_EDITIONS),
            "size": f"{self.dice.choice(sizes)} {unit}",
            "colour": self.dice.skewed(_COLOURS),
        }
