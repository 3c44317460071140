"""Background tasks on the event loop."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

log = logging.getLogger(__name__)

_running_tasks: set[asyncio.Task[None]] = set()
"""The event loop holds only weak references to its tasks."""


def spawn_task(coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Start a task, keep a reference to it until it ends, and log its exception."""
    task = asyncio.create_task(coroutine)
    _running_tasks.add(task)
    task.add_done_callback(_on_task_done)
    return task


def _on_task_done(task: asyncio.Task[None]) -> None:
    _running_tasks.remove(task)
    if not task.cancelled() and task.exception():
        log.error("A task failed", exc_info=task.exception())
