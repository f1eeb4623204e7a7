"""What the jobs do. Run any number of `statekeel work handlers`."""

import os
import re
from collections.abc import Awaitable, Callable

import msgspec

from agent import RUNS as RUNS
from agent import Ask, Call, Command, Pay, Plan, Report
from statekeel.worker import Attempt, Handlers, InDoubt

PROMPT = """Plan the answer to this support ticket. Reply with JSON such as
{"tools": ["hold_order", "open_case"], "refund": "12.50"}, with one or both of those tools."""

Model = Callable[[str], Awaitable[str]]
Shop = Callable[[Call, str], Awaitable[int]]  # Takes an idempotency key, and gives an HTTP status.


def handlers(model: Model, shop: Shop) -> Handlers[Command]:
    async def ask(request: Ask, attempt: Attempt) -> Command:
        return msgspec.json.decode(await model(request.ticket), type=Plan)

    async def call(request: Call, attempt: Attempt) -> Command:
        answer = meaning(request, await shop(request, attempt.key), attempt.now_ms())
        if isinstance(answer, Exception):
            raise answer
        return answer

    return {Ask: ask, Call: call, Pay: call}


def meaning(request: Call, status: int, at_ms: int) -> Command | Exception:
    if status == 429 or status >= 500:  # This try was turned away, but an earlier may have landed.
        return InDoubt(f"the shop answered {status}")
    return Report(request.tool, "done" if status < 300 else "failed", at_ms)


async def real_model(ticket: str) -> str:
    from openai import AsyncOpenAI  # It reads OPENAI_BASE_URL and OPENAI_API_KEY.

    async with AsyncOpenAI(max_retries=0) as client:
        reply = await client.chat.completions.create(
            model=os.environ["SUPPORT_MODEL"],
            messages=[{"role": "system", "content": PROMPT}, {"role": "user", "content": ticket}],
            response_format={"type": "json_object"},
        )
    return reply.choices[0].message.content or ""


async def scripted_model(ticket: str) -> str:
    """No model at all: it plans both tools, and refunds the ticket's first amount in dollars."""
    refund = found[1] if (found := re.search(r"\$(\d+(\.\d\d)?)", ticket)) else "0"
    return f'{{"tools": ["hold_order", "open_case"], "refund": "{refund}"}}'


async def scripted_shop(request: Call, key: str) -> int:
    """Stands in for your order system and payment provider."""
    print("scripted shop:", request, flush=True)
    return 200


HANDLERS = handlers(real_model if "SUPPORT_MODEL" in os.environ else scripted_model, scripted_shop)
