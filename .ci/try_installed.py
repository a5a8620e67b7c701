"""Run by .ci/wheel in the new environment: a newcomer's first visit, with no browser."""

import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import webapp

visitor = build_opener(HTTPCookieProcessor(), ProxyHandler({}))


def fetch(url: str, **form: str) -> str:
    with visitor.open(url, urlencode(form).encode() if form else None) as response:
        return response.read().decode()


def visit(link: str) -> None:
    site = link.partition("/welcome/")[0]
    (token,) = re.findall(r'csrfmiddlewaretoken" value="(\w+)"', fetch(link))
    passwords = dict.fromkeys(["password1", "password2"], "correct horse battery")
    home = fetch(link, csrfmiddlewaretoken=token, username="ada", **passwords)
    project = site + re.findall(r'href="(/projects/\d+/)"', home)[0]

    deadline = time.monotonic() + 900
    while not re.search(r"/entities/\d+/", fetch(f"{project}entities/")):
        failure = re.search(r": failed\.</strong>([^<]*)", fetch(f"{project}jobs/"))
        assert not failure, failure[1]
        assert time.monotonic() < deadline, "The demo was not matched."
        time.sleep(1)

    tabs = re.findall(r'class="tab" href="([^"]+)"', fetch(project))
    pages = "".join(fetch(site + tab) for tab in tabs)
    assets = set(re.findall(r'"(/static/[^"]+)"', pages))
    for asset in assets:
        fetch(site + asset)
    print(f"The wheel matched the demo, and served {len(tabs)} pages and {len(assets)} assets.")


assert Path(webapp.__file__).is_relative_to(sys.prefix), "The checkout was imported, not the wheel."
command = [Path(sys.prefix, "bin", "matchdesk"), "serve", "--demo", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        visit(next(line.strip() for line in server.stdout if "/welcome/" in line))
    finally:
        server.terminate()
