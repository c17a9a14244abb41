"""Print every benchmark as a Markdown table: ``python benchmarks/run.py [GROUP ...]``.

A group is a file ``bench_GROUP.py`` whose ``rows()`` yields `harness.Row`.
"""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

GROUPS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))

if __name__ == "__main__":
    chosen = sys.argv[1:] or GROUPS
    if unknown := set(chosen) - set(GROUPS):
        sys.exit(f"no group {', '.join(unknown)}; choose from {', '.join(GROUPS)}")
    if len(chosen) > 1:  # a process each, so that no group inherits another's heap or threads
        for group in chosen:
            subprocess.run([sys.executable, __file__, group], check=True)
    else:
        print(f"\n### {chosen[0].capitalize()}\n")
        print("| Work | Beside | Ours | Theirs | Ratio | Target |\n|---|---|---|---|---|---|")
        for row in import_module(f"bench_{chosen[0]}").rows():
            print(row, flush=True)
