"""Messy tables with known duplicates, for the demo, the tests and the matching prior."""

from core.synthetic.companies import companies
from core.synthetic.mess import Mess, Sample
from core.synthetic.people import people
from core.synthetic.products import products

__all__ = ["Mess", "Sample", "companies", "people", "products"]
