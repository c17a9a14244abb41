"""Grow one TGPA graph on every installed library, compare their measures, and write a report."""

from pathlib import Path

import tgpa_backends as tg

model = tg.TGPA(p=0.8, r=0.1)
print(f"{model}, with degree exponent {model.exponent}, on 2,000 nodes from seed 1:\n")
for name in tg.available_backends():
    graph = tg.generate(model, 2000, backend=name, rng=1)
    kind = f"{type(graph).__module__.partition('.')[0]}.{type(graph).__name__}"
    print(f"  {name:10} {kind:18} edge hash {tg.edge_hash(graph)}")

with tg.show_progress():
    agreement = tg.validate(graph)
print(f"\n{agreement}\n")

page = Path("demo/report.html")
page.parent.mkdir(exist_ok=True)
with tg.show_progress():
    tg.report(graph, page, title="A TGPA graph of 2,000 nodes", command="make demo", rng=1)
print(f"The report is in {page}")
