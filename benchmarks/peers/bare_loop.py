"""The least that any harness must do: post each prompt, and keep the reply."""

import asyncio
import json
import sys
from pathlib import Path

import aiohttp


async def ask_all(url, prompts):
    replies = []

    async def keep_asking():
        for prompt in prompts:
            body = {"model": "tested", "messages": [{"role": "user", "content": prompt}], "temperature": 0}
            async with session.post(f"{url}/chat/completions", json=body) as response:
                replies.append((await response.json())["choices"][0]["message"]["content"])

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(keep_asking() for _ in range(256)))
    return replies


lines = Path("prompts.jsonl").read_text().splitlines()
print(len(asyncio.run(ask_all(sys.argv[1], (json.loads(line)["input"] for line in lines)))))
