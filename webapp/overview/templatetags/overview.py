from typing import Any

from django import template
from django.utils.safestring import SafeString

from webapp.overview.steps import STAGES, Status

register = template.Library()


@register.inclusion_tag("overview/_next_step.html", takes_context=True)
def next_step(context: template.Context, style: str, prefix: str = "") -> dict[str, Any]:
    """A button for the project's next step, unless the page at hand is that step."""
    if not context.get("can_edit"):
        return {}
    step = (context.get("project_status") or Status(context["project"])).next_step
    if step.url == context["request"].path:
        return {}
    return {"step": step, "style": style, "prefix": prefix}


@register.simple_tag(takes_context=True)
def step_state(context: template.Context, stage: str) -> SafeString:
    """The attributes of a stage's item in the list of stages."""
    ahead = STAGES.index(stage) - STAGES.index(context["project_status"].next_step.stage)
    return SafeString('class="done"' if ahead < 0 else "" if ahead else 'aria-current="step"')
