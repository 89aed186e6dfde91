"""Give cua-agent a task on this display, through its makers' own cua-auto. Arguments: the model's URL, and the task."""

import asyncio
import sys

from cua_agent import ComputerAgent
from cua_auto import mouse, screen


async def main(url: str, task: str) -> None:
    computer = {"screenshot": screen.screenshot, "click": mouse.click, "dimensions": screen.screen_size()}
    agent = ComputerAgent("openai/computer-use-preview", tools=[computer], api_base=url, api_key="none", telemetry_enabled=False)
    async for _ in agent.run(task):
        pass


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
