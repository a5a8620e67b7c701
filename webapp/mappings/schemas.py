"""Changing the object types."""

from django.db import transaction

from schemamap.schema import Schema
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.mappings.models import CustomType
from webapp.mappings.selectors import site_schema


@transaction.atomic
def save_types(actor: Actor, schema: Schema) -> None:
    """Add each of the schema's object types, or replace the one with its name."""
    for definition in schema.to_json()["object_types"]:
        custom = CustomType.objects.filter(name=definition["name"]).first()
        custom = custom or CustomType(name=definition["name"], definition={})
        before, custom.definition = custom.definition, definition
        custom.save()
        audit.record(actor, "object_type.saved", subject=custom, before=before, after=definition)
    site_schema()  # refuses more attributes in all than the mapper takes


@transaction.atomic
def delete_type(actor: Actor, custom: CustomType) -> None:
    """Confirmed mappings keep their targets."""
    audit.record(actor, "object_type.deleted", subject=custom, before=custom.definition)
    custom.delete()
