from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from webapp.accounts.actor import Actor
from webapp.demo.services import create_demo


@require_POST
def load_demo(request: HttpRequest) -> HttpResponse:
    return redirect(create_demo(Actor.of(request)))
