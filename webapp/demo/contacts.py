"""Two systems' exports of the same people, each with its own headers and habits."""

import polars as pl

from core.synthetic import people

ROWS = 1500
SEED = 7


def contact_exports() -> dict[str, bytes]:
    """The files' contents by name."""
    everyone = people(ROWS, SEED).frame
    crm, shop = everyone.head(ROWS * 3 // 5), everyone.tail(ROWS * 2 // 5)
    number = pl.int_range(1, pl.len() + 1)
    crm = crm.select(
        pl.format("C-{}", number + 10_000).alias("Contact ID"),
        pl.col("first_name").alias("First Name"),
        pl.col("last_name").alias("Last Name"),
        pl.col("email").alias("Email"),
        pl.col("phone").alias("Phone"),
        pl.col("birth_date").alias("Birthdate"),
        pl.col("street").alias("Mailing Street"),
        pl.col("city").alias("Mailing City"),
        pl.col("postcode").alias("Mailing Zip"),
    )
    shop = shop.select(
        customer_no=number.cast(pl.String).str.zfill(6),
        surname="last_name",
        fname="first_name",
        dob="birth_date",
        addr_1="street",
        town="city",
        post_code="postcode",
        tel="phone",
        e_mail="email",
    )
    return {
        "CRM contacts.csv": crm.write_csv().encode(),
        "Shop customers.csv": shop.write_csv(separator=";").encode(),
    }
