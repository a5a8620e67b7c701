"""The value-category classifier on Mimesis, a generator that it was not trained on.

python -m benchmarks.mapping.categories

Only the paper's categories are tested, and an answer must be exactly right among all of ours.
"""

import random
from collections.abc import Callable

import numpy as np
from mimesis import Generic, Locale

from schemamap.categories import CATEGORIES, classify

SAMPLES = 60
LOCALES = [Locale.EN] * 5 + [Locale.EN_GB, Locale.DE, Locale.FR, Locale.ES, Locale.PT_BR]


def makers(g: Generic) -> dict[str, Callable[[], object]]:
    """Mimesis has no middle names of its own for these locales."""
    return {
        "FirstName": g.person.first_name,
        "LastName": g.person.last_name,
        "FullName": g.person.full_name,
        "BusinessName": g.finance.company,
        "ProductName": g.hardware.phone_model,
        "Date": g.datetime.formatted_date,
        "Gender": g.person.gender,
        "Email": g.person.email,
        "URL": g.internet.url,
        "CreditCardNumber": g.payment.credit_card_number,
        "Timestamp": g.datetime.formatted_datetime,
        "AddressLine": g.address.address,
        "City": g.address.city,
        "State": g.address.state,
        "Country": g.address.country,
        "PostalCode": g.address.postal_code,
        "PhoneNumber": g.person.phone_number,
        "Price": g.finance.price,
        "Currency": g.finance.currency_iso_code,
        "Weight": lambda: f"{g.person.weight()} kg",
        "FreeText": g.text.sentence,
    }


def main() -> None:
    dice = random.Random(0)
    generators = [makers(Generic(locale, seed=n)) for n, locale in enumerate(LOCALES)]
    print(f"{'values':18} 1 to 6       6")
    scores = []
    for category in generators[0]:
        chosen = [dice.choice(generators)[category] for _ in range(SAMPLES)]
        full = [[str(make())[:200] for _ in range(6)] for make in chosen]
        row = []
        for samples in ([values[: dice.randint(1, 6)] for values in full], full):
            guesses = classify([list(dict.fromkeys(values)) for values in samples]).argmax(axis=1)
            row.append(100 * np.mean(guesses == CATEGORIES.index(category)))
        scores.append(row)
        print(f"{category:18}", *(f"{score:7.1f}" for score in row))
    print(f"{'mean':18}", *(f"{score:7.1f}" for score in np.mean(scores, axis=0)))


if __name__ == "__main__":
    main()
