"""The small components that pages share."""

from datetime import datetime, timedelta
from typing import Any

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, view: str, *args: Any, on: str = "") -> SafeString:
    """A navigation link, current on the views or namespaces in `on`, or in its own namespace."""
    here = context["request"].resolver_match
    places = on.split() or [view.partition(":")[0]]
    current = here is not None and (here.namespace in places or here.view_name in places)
    return format_html(
        '<a class="tab" href="{}"{}>{}</a>',
        reverse(view, args=args),
        SafeString(' aria-current="page"' if current else ""),
        label,
    )


@register.simple_block_tag
def empty_state(content: SafeString, title: str) -> SafeString:
    """Stands in for a list with nothing in it: says why, and what to do next."""
    return format_html(
        '<div class="card"><div class="empty"><h2>{}</h2>{}</div></div>', title, content
    )


@register.filter
def number(value: float | None) -> str:
    return "" if value in (None, "") else f"{value:,.0f}"


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "" if share in (None, "") else f"{share:.{digits}%}"


@register.filter
def ago(moment: datetime | None) -> str:
    """How long ago, with the exact time on hover."""
    if not moment:
        return ""
    recent = timezone.now() - moment < timedelta(minutes=1)
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        moment.isoformat(),
        timezone.localtime(moment).strftime("%Y-%m-%d %H:%M:%S %Z"),
        "just now" if recent else f"{timesince(moment, depth=1)} ago",
    )
