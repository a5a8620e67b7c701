from typing import Any

from django import forms

from core.tables import SEPARATORS, ReadOptions
from webapp.tables.models import Mode, Source, Upload

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859_2": "Central European (ISO 8859-2)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
}
FORMATS = {
    "csv": "Separated values",
    "json": "JSON",
    "jsonl": "JSON Lines",
    "text": "A record on each line",
}
# The overrides that mean something for a format. Until a file has been read, all may.
_OVERRIDES = {
    "workbook": {"sheet", "header_row"},
    "parquet": set(),
    "csv": {"format", "encoding", "separator", "header_row"},
    "json": {"format", "encoding", "sheet"},
    "jsonl": {"format", "encoding"},
    "text": {"format", "encoding"},
}


class ReadingForm(forms.Form):
    """Overrides for reading an upload. Each blank choice shows what was understood."""

    format = forms.ChoiceField(required=False)
    encoding = forms.ChoiceField(required=False)
    separator = forms.ChoiceField(required=False)
    sheet = forms.ChoiceField(required=False)
    header_row = forms.IntegerField(
        required=False, min_value=0, max_value=1000, label="Header row (0 for none)"
    )
    mode = forms.ChoiceField(choices=Mode, label="The file is")

    def __init__(self, upload: Upload, data: Any = None) -> None:
        initial = upload.options | {"mode": upload.mode}
        super().__init__(data, initial=initial, auto_id=f"upload-{upload.pk}-%s", label_suffix="")
        self.upload, layout = upload, upload.layout
        separator_names = {mark: name for name, mark in SEPARATORS.items()}
        found = layout | {"separator": separator_names.get(layout.get("separator"))}
        for name, choices in {
            "format": FORMATS,
            "encoding": ENCODINGS,
            "separator": {name: name.capitalize() for name in SEPARATORS},
            "sheet": {name: name for name in layout.get("sheets", [])},
        }.items():
            understood = None if initial.get(name) else choices.get(found.get(name) or "")
            blank = f"{understood} (detected)" if understood else "Detect"
            self.fields[name].choices = {"": blank} | choices  # type: ignore[attr-defined]
        self.fields["header_row"].widget.attrs["placeholder"] = layout.get("header_row") or ""

        shown = _OVERRIDES.get(layout.get("format"), set(self.fields)) | {"mode"}
        if len(layout.get("sheets", [])) < 2:
            shown -= {"sheet"}
        if not upload.source.version:
            shown -= {"mode"}
        self.fields = {name: field for name, field in self.fields.items() if name in shown}

    def choices(self) -> tuple[ReadOptions, str]:
        given = {name: value for name, value in self.cleaned_data.items() if value != ""}
        mode = given.pop("mode", self.upload.mode)
        return ReadOptions(**given), mode


class NameForm(forms.ModelForm):
    class Meta:
        model = Source
        fields = ["name"]
