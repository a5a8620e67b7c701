from enum import StrEnum


class Kind(StrEnum):
    GIVEN_NAME = "given name"
    FAMILY_NAME = "family name"
    PERSON_NAME = "person name"
    COMPANY = "company"
    EMAIL = "email"
    PHONE = "phone"
    ADDRESS = "address"
    POSTCODE = "postcode"
    LATITUDE = "latitude"
    LONGITUDE = "longitude"
    POSITION = "position"
    DATE = "date"
    YEAR = "year"
    QUANTITY = "quantity"  # a price, a count, or a measure with its unit
    CODE = "code"  # a model number, a barcode, a tax number
    CATEGORY = "category"  # one of a handful of values
    TEXT = "text"
    BOOKKEEPING = "bookkeeping"  # about the row, not its subject: a row number, a time of entry


GEOGRAPHIC = (Kind.LATITUDE, Kind.LONGITUDE, Kind.POSITION)
