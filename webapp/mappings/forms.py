import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile

from core.errors import InputError
from schemamap.examples import MAX_TEXT_LENGTH, Example, read_examples
from schemamap.schema import TYPES, Attribute, ObjectType, Schema
from schemamap.schema_files import read_schema
from webapp import storage
from webapp.mappings import selectors
from webapp.mappings.models import Mapping, Preferences, StoredExample
from webapp.projects.models import Project

Content = TypeVar("Content")

MAX_FILE_BYTES = 20_000_000
MAX_KEY_RULES = 50


class BasisForm(forms.Form):
    basis = forms.ChoiceField(label="Map onto")

    def __init__(self, mapping: Mapping, *args: Any) -> None:
        current = f"table:{mapping.onto_id}" if mapping.onto_id else f"type:{mapping.only_type}"
        super().__init__(*args)
        self.initial = {"basis": current}
        self.tables = {f"table:{t.pk}": t for t in selectors.tables_to_map_onto(mapping.source)}
        kinds = selectors.site_schema().object_types
        field: Any = self.fields["basis"]
        field.choices = [
            ("type:", "Any object type"),
            *((f"type:{kind.name}", kind.name) for kind in kinds),
            *((value, f"The table “{table}”") for value, table in self.tables.items()),
        ]

    def clean_basis(self) -> dict[str, Any]:
        basis = self.cleaned_data["basis"]
        if basis in self.tables:
            return {"onto": self.tables[basis]}
        return {"only_type": basis.removeprefix("type:")}


class PreferencesForm(forms.Form):
    headers_only = forms.BooleanField(
        label="Show the models headers only",
        required=False,
        help_text="Otherwise they also see six values of each column. Nothing leaves this machine.",
    )
    key_rules = forms.CharField(
        label="Rules for keys",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 4}),
        help_text="One a line. <code>*_id</code> allows the columns that match as keys, and "
        "<code>!parent*</code> rules them out. The last rule that matches a column wins.",
    )

    def __init__(self, saved: Preferences, *args: Any) -> None:
        super().__init__(*args)
        self.initial = {"headers_only": saved.headers_only, "key_rules": "\n".join(saved.key_rules)}

    def clean_key_rules(self) -> list[str]:
        rules = [
            line.strip() for line in self.cleaned_data["key_rules"].splitlines() if line.strip()
        ]
        if len(rules) > MAX_KEY_RULES:
            raise forms.ValidationError(f"Give at most {MAX_KEY_RULES} rules.")
        return rules


class TypeForm(forms.Form):
    name = forms.CharField(max_length=80)
    description = forms.CharField(required=False, max_length=MAX_TEXT_LENGTH)
    attributes = forms.CharField(
        widget=forms.Textarea({"rows": 18, "wrap": "off", "spellcheck": "false"}),
        help_text="One a line, as <code>Engine.Power | number | Output in kilowatts</code>, or "
        f"pasted from a spreadsheet. Type ({', '.join(TYPES)}) and description are optional.",
    )

    def __init__(self, kind: ObjectType | None, *args: Any) -> None:
        super().__init__(*args)
        self.kind = kind
        if kind:
            lines = (f"{a.path} | {a.type} | {a.description}" for a in kind.attributes)
            self.initial = vars(kind) | {"attributes": "\n".join(lines)}
            self.fields["name"].disabled = True  # mappings and examples refer to it

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if not self.kind and name in (kind.name for kind in selectors.site_schema().object_types):
            raise forms.ValidationError(f"There is already an object type “{name}”.")
        return name

    def clean(self) -> None:
        if self.errors:
            return
        entered = self.cleaned_data
        lines = filter(str.strip, entered["attributes"].splitlines())
        try:
            kind = ObjectType(
                entered["name"], tuple(map(_attribute, lines)), entered["description"]
            )
            self.schema = Schema.from_json(Schema((kind,)).to_json())
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


def _attribute(line: str) -> Attribute:
    path, *rest = (part.strip() for part in re.split(r"[|\t]", line, maxsplit=2))
    if len(rest) == 1 and rest[0].lower() not in TYPES:
        rest.insert(0, "")
    kind, description = [*rest, "", ""][:2]
    return Attribute(path, kind.lower() or "string", description)


class SchemaFileForm(forms.Form):
    file = forms.FileField(
        help_text="A Matchdesk schema or a JSON Schema (.json), or any table, for its header. "
        "An object type with the same name is replaced."
    )

    def clean_file(self) -> Schema:
        return _read(self.cleaned_data["file"], read_schema)


class ExampleFileForm(forms.Form):
    file = forms.FileField(help_text="An exported example store.")
    project = forms.ModelChoiceField(
        Project.objects.filter(erasing=False),
        required=False,
        label="For",
        empty_label="Every project",
    )

    def clean_file(self) -> list[Example]:
        return _read(self.cleaned_data["file"], read_examples)


def _read(upload: UploadedFile, reader: Callable[[Path], Content]) -> Content:
    if (upload.size or 0) > MAX_FILE_BYTES:
        raise forms.ValidationError(f"The file is larger than {MAX_FILE_BYTES // 10**6} MB.")
    with storage.scratch() as folder:
        path = folder / Path(upload.name or "file").name[-60:]
        path.write_bytes(upload.read())
        try:
            return reader(path)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class ExampleForm(forms.Form):
    header = forms.CharField(max_length=MAX_TEXT_LENGTH)
    target = forms.CharField(required=False, max_length=MAX_TEXT_LENGTH)

    def __init__(self, stored: StoredExample, *args: Any) -> None:
        super().__init__(*args)
        self.initial = {"header": stored.header, "target": stored.target}
        if stored.object_type:  # otherwise its target is a column of some table
            targets = dict.fromkeys(["", stored.target, *selectors.site_schema().targets])
            choices = [(target, target or "No target") for target in targets]
            self.fields["target"] = forms.ChoiceField(choices=choices, required=False)
