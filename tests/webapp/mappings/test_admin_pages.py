import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from webapp.mappings import selectors
from webapp.mappings.models import CustomType, StoredExample

VEHICLE = (
    "Vin | string | Chassis number\nEngine.Power\tnumber\nMileage | Distance driven\nPlate\nMake"
)


@pytest.fixture
def client(sign_in, admin):
    return sign_in(admin)


def test_a_type_defined_in_the_browser_is_detected_at_once(client, upload):
    form = {"name": "Vehicle", "description": "A car or lorry", "attributes": VEHICLE}
    assert client.post(reverse("catalog:edit_type"), form).status_code == 302
    mapping = upload("vin,engine power kw,odometer km,licence plate\nWVW123,85,120400,B-XY 12\n")
    assert mapping.object_type == "Vehicle"
    assert mapping.targets["engine power kw"] == "Vehicle.Engine.Power"
    assert mapping.targets["licence plate"] == "Vehicle.Plate"


def test_a_built_in_type_is_edited_and_reset(client):
    url = reverse("catalog:edit_type") + "?name=Profile"
    lines = client.get(url).context["form"].initial["attributes"]
    client.post(url, {"attributes": lines + "\nPhone.Fax"})
    assert {"Profile.Phone.Fax", "Profile.Gender"} <= selectors.site_schema().targets.keys()
    client.post(reverse("catalog:delete_type", args=[CustomType.objects.get().pk]))
    assert "Profile.Phone.Fax" not in selectors.site_schema().targets


@pytest.mark.parametrize(
    ("form", "complaint"),
    [
        ({"name": "Order", "attributes": "a"}, "already an object type"),
        ({"name": "A.B", "attributes": "a"}, "full stop"),
        ({"name": "Car", "attributes": "a\na"}, "more than once"),
        ({"name": "Car", "attributes": "a | blob | b"}, "unknown type"),
    ],
)
def test_a_faulty_type_is_explained(client, form, complaint):
    assert complaint in client.post(reverse("catalog:edit_type"), form).text
    assert not CustomType.objects.exists()


def test_types_are_imported_from_a_header_and_from_an_export(client):
    client.post(reverse("catalog:types"), {"file": SimpleUploadedFile("Book.csv", b"isbn,pages\n")})
    schema, exported = selectors.site_schema(), client.get(reverse("catalog:export_types")).content
    assert "Book.pages" in schema.targets
    CustomType.objects.all().delete()
    client.post(reverse("catalog:types"), {"file": SimpleUploadedFile("all.json", exported)})
    assert selectors.site_schema() == schema


def test_examples_are_searched_edited_exported_and_imported(client, upload, confirm, outsider):
    confirm(upload(), zq_7="Profile.Notes")
    (found,) = client.get(reverse("catalog:examples"), {"q": "zq notes"}).context["page"]
    edit = {"header": "zq_7", "target": "Profile.JobTitle"}
    client.post(reverse("catalog:edit_example", args=[found.pk]), edit)
    exported = client.get(reverse("catalog:export_examples"), {"q": "zq"}).content
    client.post(reverse("catalog:mark_examples"), {"example": found.pk, "mark": "retire"})
    assert StoredExample.objects.get(pk=found.pk).retired

    for _ in range(2):
        client.post(reverse("catalog:examples"), {"file": SimpleUploadedFile("e.json", exported)})
    (example,) = selectors.examples_for(outsider.memberships.get().project)
    assert (example.header, example.target) == ("zq_7", "Profile.JobTitle")


@pytest.mark.parametrize("page", ["catalog:types", "catalog:examples"])
def test_a_broken_file_is_explained(client, page):
    reply = client.post(reverse(page), {"file": SimpleUploadedFile("cut.json", b'{"a": [')})
    assert "cut.json is not valid JSON" in reply.text
