"""Makes `{{ form }}` and `{{ form.field }}` come out in the product's look."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting


class StyledField(forms.BoundField):
    def build_widget_attrs(
        self, attrs: dict[str, Any], widget: forms.Widget | None = None
    ) -> dict[str, Any]:
        widget = widget or self.field.widget
        classes = [_style(widget), widget.attrs.get("class"), self.errors and "is-invalid"]
        return super().build_widget_attrs(attrs, widget) | {
            "class": " ".join(filter(None, classes))
        }


def _style(widget: forms.Widget) -> str:
    if isinstance(widget, forms.CheckboxInput):
        return "form-check-input"
    if isinstance(widget, forms.RadioSelect | forms.HiddenInput):
        return ""
    return "form-select" if isinstance(widget, forms.Select) else "form-control"


class Renderer(TemplatesSetting):
    field_template_name = "ui/field.html"
    bound_field_class = StyledField
