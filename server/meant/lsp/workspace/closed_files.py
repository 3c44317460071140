"""Runs the pipeline on a file that is not open."""

import asyncio
from pathlib import Path

from meant.lsp.state.buffer import Buffer, BufferResult
from meant.lsp.state.scheduler import CHUNK_SENTENCE_COUNT, CheckError, CheckScheduler
from meant.pipeline.files import CheckedFile, Pipeline
from meant.pipeline.job import Job, JobResult, JobRunner
from meant.project.project import Project
from meant.text import Document


async def check_closed_file(
    scheduler: CheckScheduler, pipeline: Pipeline, path: Path, project: Project
) -> Buffer | None:
    """Return the file at `path` as a buffer with its `result` set, or None if the file is skipped."""
    file = await asyncio.to_thread(pipeline.open_file, path, path, project)
    if file.skip_reason:
        return None
    if file.job:
        try:
            job_result = await _run_job(scheduler, pipeline.runner, file.job, path.name)
            await asyncio.to_thread(pipeline.store_result, file, job_result)
        except CheckError as error:
            file.error = str(error)
    return _build_buffer(file, path)


async def _run_job(scheduler: CheckScheduler, runner: JobRunner, job: Job, name: str) -> JobResult:
    """Run `job` in short steps, so that the checks of open buffers can run between them."""
    group = await scheduler.run_on_worker(name, lambda: runner.start_jobs([job], CHUNK_SENTENCE_COUNT))
    for batch in group.batches:
        group.add_scores(batch, await scheduler.run_on_worker(name, batch.score_sentences))
    [job_result] = await scheduler.run_on_worker(name, group.finish)
    return job_result


def _build_buffer(file: CheckedFile, path: Path) -> Buffer:
    document = Document(file.source.text)
    result = BufferResult(document, None, file.project, file.findings, error=file.error or None)
    return Buffer(
        path.as_uri(), path.name, path, "", document, format=file.format, project=file.project, result=result
    )
