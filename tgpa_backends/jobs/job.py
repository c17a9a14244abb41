"""The one way in which the study, ensembles and shards run their tasks, and resume."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tgpa_backends.jobs.folder import Folder, Layout, Manifest, locked
from tgpa_backends.jobs.journal import Journal, open_journal
from tgpa_backends.jobs.workers import Key, Workers, open_workers
from tgpa_backends.runtime.errors import ClusterError
from tgpa_backends.runtime.progress import track


@dataclass
class Job:
    """Without a `journal`, nothing is saved."""

    workers: Workers
    journal: Journal | None = None
    manifest: Manifest = field(default_factory=dict)

    def saved(self, kind: str) -> dict[Any, Any]:
        return self.journal.read(kind) if self.journal else {}

    def run(
        self,
        kind: str,
        label: str,
        function: Callable[..., Any],
        keys: Sequence[Key],
        arguments: Callable[[Key], tuple[Any, ...]],
        *,
        saved: dict[Key, Any] | None = None,
        on_result: Callable[[], object] = lambda: None,
    ) -> dict[Key, Any]:
        """``function(*arguments(key))`` for each key that has no result yet, and then all results.

        A result is plain data. Those that are `saved` are by default all of this `kind`.
        """
        results = self.saved(kind) if saved is None else dict(saved)
        missing = [key for key in keys if key not in results]
        with track(label, len(missing)) as advance:

            def save(key: Key, result: Any) -> None:
                if self.journal:
                    self.journal.add(kind, key, result)
                results[key] = result
                advance(1)
                on_result()

            self.workers.run(function, ((key, arguments(key)) for key in missing), save)
        return results


@contextmanager
def open_job(
    executor: Executor | None,
    scheduler: Any,
    layout: Layout | None = None,
    folder: Folder = None,
    parameters: dict[str, Any] | None = None,
) -> Iterator[Job]:
    """With a `folder`, each result is saved there, and the same `parameters` resume."""
    try:
        with open_workers(executor, scheduler) as workers, ExitStack() as stack:
            job = Job(workers)
            if layout is not None:
                job.manifest = layout.begin(folder, parameters or {})
                if folder is not None:
                    stack.enter_context(locked(Path(folder)))
                    job.journal = stack.enter_context(open_journal(Path(folder, layout.journal)))
            yield job
    except ClusterError as error:
        if folder is not None:
            advice = f"the work so far is saved in {folder}, and the same command resumes it"
        elif layout:
            advice = "nothing was saved; with a folder, a run can resume"
        else:
            advice = "nothing was saved"
        raise ClusterError(f"{error}; {advice}") from None
