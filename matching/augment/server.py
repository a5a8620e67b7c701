"""Any server that speaks OpenAI's chat API."""

import os
import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from core.errors import InputError
from matching.augment.replies import Failure, Reply, parse
from matching.augment.requests import Request
from matching.softtoken.options import setting

RATE_LIMIT_WAITS = (1, 4)  # seconds
OPENAI = "api.openai.com"


@dataclass(frozen=True)
class Server:
    url: str
    model: str
    key: str = field(default="", repr=False)
    input_price: float = 0  # for a million tokens
    output_price: float = 0
    timeout: float = 60

    @classmethod
    def from_environment(cls) -> "Server | None":
        """The operator names the server. No page can, so no user can send the key elsewhere."""
        url, model = (os.environ.get(f"MATCHDESK_LLM_{name}", "") for name in ("URL", "MODEL"))
        if not (url or model):
            return None
        if not model or urlsplit(url).scheme not in ("http", "https"):
            raise InputError(
                "An LLM needs both MATCHDESK_LLM_MODEL and MATCHDESK_LLM_URL, "
                "such as https://api.openai.com/v1."
            )
        return cls(
            url,
            model,
            os.environ.get("MATCHDESK_LLM_KEY", ""),
            setting("LLM_INPUT_PRICE", 0),
            setting("LLM_OUTPUT_PRICE", 0),
            setting("LLM_TIMEOUT", 60),
        )

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    def cost(self, sent: int, received: int) -> float:
        return (sent * self.input_price + received * self.output_price) / 1e6

    def body(self, request: Request) -> dict[str, Any]:
        """What is sent. Other servers differ from OpenAI's, and some refuse unknown fields."""
        body = request.body(self.model)
        if self.host == OPENAI:
            return body | {"store": False}  # or the account's settings may log the records
        # Ollama and others ignore the newer name, and with it the limit that guards the budget.
        body["max_tokens"] = body.pop("max_completion_tokens")
        return body

    def ask(self, request: Request) -> Reply:
        """Never raises for the server's faults. Its error texts can quote the key: none is kept."""
        reply = self._ask_once(request)
        for seconds in RATE_LIMIT_WAITS:
            if reply.failure == Failure.RATE_LIMITED:
                time.sleep(seconds)
                reply = self._ask_once(request)
        return reply

    @cached_property
    def _client(self) -> Any:
        import openai

        # The library's own retries repeat timed-out requests, which may each be billed.
        return openai.OpenAI(
            base_url=self.url, api_key=self.key or "none", timeout=self.timeout, max_retries=0
        )

    def _ask_once(self, request: Request) -> Reply:
        import openai

        try:
            completion = self._complete(request)
        except openai.APITimeoutError:
            return Reply(None, Failure.TIMED_OUT, request.usual_prompt, request.longest_reply)
        except openai.RateLimitError as error:
            unpaid = error.code == "insufficient_quota"  # the same status, but waiting is no help
            return Reply(failure=Failure.REJECTED if unpaid else Failure.RATE_LIMITED)
        except (openai.APIConnectionError, openai.InternalServerError):
            return Reply(failure=Failure.UNREACHABLE)
        except openai.APIError:
            return Reply(failure=Failure.REJECTED)
        except ValueError:
            completion = None
        return _read(completion, request)

    def _complete(self, request: Request) -> Any:
        import openai

        create = self._client.chat.completions.create
        try:
            return create(**self.body(request))
        except openai.BadRequestError as error:
            # OpenAI's reasoning models, reached through Azure or a gateway, refuse the older name.
            if "max_completion_tokens" not in str(error) or self.host == OPENAI:
                raise
        return create(**request.body(self.model))


def _read(completion: Any, request: Request) -> Reply:
    usage = getattr(completion, "usage", None)
    sent = getattr(usage, "prompt_tokens", None) or request.usual_prompt
    received = getattr(usage, "completion_tokens", None) or request.longest_reply
    try:
        choice = completion.choices[0]
        refused = choice.message.refusal or choice.finish_reason == "content_filter"
        content = parse(choice.message.content or "", request.wanted)
    except (AttributeError, IndexError, TypeError):
        # Not a chat completion at all, such as a proxy's sign-in page.
        return Reply(None, Failure.UNREACHABLE, sent, received)
    if refused:
        return Reply(None, Failure.REFUSED, sent, received)
    if content is None:
        failure = Failure.CUT_OFF if choice.finish_reason == "length" else Failure.MALFORMED
        return Reply(None, failure, sent, received)
    return Reply(content, None, sent, received)
