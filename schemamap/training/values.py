"""Synthetic columns of each value category, with the noise of real exports."""

import random
import tomllib
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from faker import Faker

from schemamap.columns import SAMPLE_VALUES, VALUE_LENGTH

Make = Callable[[], object]

LOCALES = ["en_US"] * 9 + ["en_GB", "en_GB", "en_CA", "en_AU", "en_IN", "de_DE", "de_DE", "fr_FR"]
LOCALES += ["es_ES", "es_MX", "pt_BR", "it_IT", "nl_NL", "pl_PL", "sv_SE", "tr_TR", "ru_RU"]
LOCALES += ["zh_CN", "ja_JP", "ko_KR", "id_ID", "cs_CZ"]
DAYS = ["%Y-%m-%d"] * 4 + ["%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%y", "%m/%d/%y"]
DAYS += ["%B %d, %Y", "%d %b %Y", "%Y%m%d", "%d-%m-%Y", "%d/%b/%y"]
CLOCKS = [" %H:%M:%S", " %H:%M", "T%H:%M:%SZ", " %I:%M %p", "T%H:%M:%S.%f", " %H:%M:%S.000"]
CLOCKS += ["T%H:%M:%S+02:00", " %H:%M:%S -0500", " %H:%M:%S UTC", " %I:%M:%S %p"]
CODES = [
    "???-####",
    "C#####",
    "?######",
    "??-##-???",
    "ORD-#####",
    "INC000####",
    "##########",
    "00000####",
]
CODES += [
    "#######",
    "?????",
    "##-######",
    "???_####",
    "001##00000??#??",
    "#####?",
    "?###",
    "1###",
    "######",
]
PHONES = [
    "###-###-####",
    "(###) ###-####",
    "+1##########",
    "0#########",
    "+## ### ### ###",
    "555-####",
]
NOISE = ["unknown", "test", "0", "?", "xxx", "TBD", "see notes", "#REF!"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.fakers = {locale: Faker(locale) for locale in LOCALES}
        for faker in self.fakers.values():
            faker.seed_instance(self.random.random())
        lists = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
        self.vocabularies = {
            name: [[word.strip() for word in text.split(",")] for text in texts]
            for name, texts in lists.items()
        }

    def sample(self, category: str) -> list[str]:
        """One to six distinct values that could share a column."""
        make = self.random.choice(self._styles(category))
        recase = self.random.choice([str] * 10 + [str.upper, str.lower])
        count = self.random.choice([*range(1, SAMPLE_VALUES), *[SAMPLE_VALUES] * 5])
        values = [recase(" ".join(str(make()).split()))[:VALUE_LENGTH] for _ in range(count)]
        if count > 3 and self.random.random() < 0.12:
            values[self.random.randrange(count)] = self.random.choice(NOISE)
        return list(dict.fromkeys(filter(None, values))) or self.sample(category)

    def _word(self, name: str) -> Make:
        words = self.random.choice(self.vocabularies[name])
        return lambda: self.random.choice(words)

    def _styles(self, category: str) -> list[Make]:
        fake = self.fakers[self.random.choice(LOCALES)]
        styles = self._people(fake) | self._places(fake) | self._numbers(fake) | self._texts(fake)
        found = styles.get(category, [])
        return found + [self._word(category)] * 3 if category in self.vocabularies else found

    def _people(self, fake: Faker) -> dict[str, list[Make]]:
        first, last = fake.first_name, fake.last_name
        return {
            "FirstName": [first],
            "MiddleName": [lambda: fake.random_uppercase_letter() + "."]
            + [fake.random_uppercase_letter] * 2,
            "LastName": [last],
            "FullName": [fake.name, lambda: f"{first()} {last()}", lambda: f"{last()}, {first()}"],
            "BusinessName": [fake.company, fake.company, fake.company, self._word("Brand")],
            "JobTitle": [fake.job, self.fakers["en_US"].job],
            "Email": [fake.email, fake.company_email, fake.free_email],
            "Username": [fake.user_name, lambda: f"{first()}.{last()}".lower()],
            "PhoneNumber": [fake.phone_number] * 2 + [self._pattern(fake, PHONES)],
        }

    def _places(self, fake: Faker) -> dict[str, list[Make]]:
        american = self.fakers[self.random.choice(["en_US", "en_US", "en_CA", "en_AU", "pt_BR"])]
        abbreviation = next(
            getattr(american, name)
            for name in ("state_abbr", "province_abbr", "estado_sigla")
            if hasattr(american, name)
        )
        region = getattr(fake, "administrative_unit", abbreviation)
        english = self.fakers["en_US"]
        return {
            "AddressLine": [fake.street_address] * 4 + [fake.address, fake.street_name],
            "AddressUnit": [english.secondary_address, self._pattern(fake, ["Unit #?", "Floor #"])],
            "City": [fake.city, getattr(fake, "city_name", fake.city)]
            + [lambda: english.location_on_land()[2]] * 2,
            "State": [region, region, abbreviation],
            "Country": [
                fake.country,
                english.country,
                fake.country_code,
                self._large_country,
                lambda: fake.country_code("alpha-3"),
            ],
            "PostalCode": [fake.postcode],
            "Coordinate": [
                fake.latitude,
                fake.longitude,
                lambda: "({}, {})".format(*fake.latlng()),
            ],
        }

    def _numbers(self, fake: Faker) -> dict[str, list[Make]]:
        choose, between = self.random.choice, self.random.randint
        top, start = 10 ** between(1, 5), between(1, 10 ** between(2, 13))
        money = choose(
            ["{:.2f}"] * 4 + ["{:.1f}", "{:.4f}", "${:,.2f}", "{:.2f} €", "£{:.2f}", "{:.2f}$"]
        )
        mark = choose("....,")
        unit = choose(["kg", " kg", "g", " g", " lbs", "lb", " oz", "ct", " ml", " pounds"])
        day, clock = choose(DAYS), choose(CLOCKS)

        def moment() -> datetime:
            return datetime(2030, 1, 1) - timedelta(seconds=self.random.uniform(0, 2e9))

        return {
            "Date": [lambda: moment().strftime(day)],
            "Timestamp": [lambda: moment().strftime(day + clock)] * 15
            + [lambda: between(1_300_000_000, 1_800_000_000)],
            "Price": [lambda: money.format(self.random.uniform(0, top)).replace(".", mark)],
            "Weight": [lambda: f"{between(1, 900)}{unit}", lambda: f"{between(1, 99) / 10}{unit}"],
            "Integer": [lambda: between(0, min(top, 3000))] * 3
            + [lambda: between(1, 6), lambda: f"{between(0, 200)}.0"],
            "Identifier": [self._pattern(fake, CODES)] * 5
            + [fake.uuid4, fake.md5, fake.ipv4, lambda: start + between(0, 30)]
            + [lambda: start + between(0, 9)],
            "CreditCardNumber": [
                fake.credit_card_number,
                lambda: _grouped(fake.credit_card_number()),
            ],
            "Barcode": [fake.ean13, fake.ean13, fake.ean8, fake.isbn13, self.fakers["en_US"].upc_a],
            "Currency": [fake.currency_code],
        }

    def _texts(self, fake: Faker) -> dict[str, list[Make]]:
        brand, goods, quality = map(self._word, ("Brand", "Goods", "Quality"))
        sentence, model = self._word("Sentence"), self._pattern(fake, ["?###", "##0 ml", "###GB"])
        english, separator = self.fakers["en_US"], self.random.choice([", ", ",", "; ", "|"])
        return {
            "ProductName": [
                goods,
                lambda: f"{quality()} {goods()}",
                lambda: f"{brand()} {goods()} {model()}",
                lambda: f"{brand()} {quality()} {goods()}",
            ],
            "FreeText": [
                sentence,
                sentence,
                fake.sentence,
                fake.text,
                english.paragraph,
                lambda: f"{sentence()}. {sentence()}.",
            ],
            "URL": [fake.url, fake.uri, fake.domain_name, lambda: f"www.{fake.domain_name()}"],
            "Image": [
                lambda: f"{fake.uri()}/{english.file_name('image')}",
                english.image_url,
                lambda: english.file_name("image"),
                lambda: english.file_path(2, "image"),
            ],
            "Slug": [english.slug, lambda: f"{quality()} {goods()}".lower().replace(" ", "-")],
            "Tags": [
                lambda: separator.join(english.words(self.random.randint(2, 4))),
                lambda: str(english.words(2)),
                lambda: f"{quality()}{separator}{goods()}",
            ],
            "Label": [english.word, english.timezone],
            "Color": [fake.color_name],
        }

    def _pattern(self, fake: Faker, patterns: list[str]) -> Make:
        pattern = self.random.choice(patterns)
        return lambda: fake.bothify(pattern).upper()

    def _large_country(self) -> str:
        return self.random.choice(["US", "USA", "United States", "UK", "Canada", "DE", "France"])


def _grouped(digits: str) -> str:
    return " ".join(digits[start : start + 4] for start in range(0, len(digits), 4))
