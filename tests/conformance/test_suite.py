"""The suite passes on sound backends, and fails on broken ones."""

import dataclasses
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from backend_of_first_release import NetworkXBackend
from graphs import awkward
from hypothesis import given

import tgpa_backends as tg
from tgpa_backends.conformance import engines
from tgpa_backends.conformance.ensembles import threshold
from tgpa_backends.conformance.exact import failures
from tgpa_backends.conformance.installation import exact_checks
from tgpa_backends.igraph.backend import IGraphBackend
from tgpa_backends.models.stepwise import Process
from tgpa_backends.sampling.stepwise import Crawler

STRICTEST = threshold(1000)  # more tests than a whole run has, so this is harder to pass under


@given(edges=awkward())
def test_exact_checks_on_awkward_graphs(backend, edges):
    assert failures(backend, edges) == {}


def test_the_installation_passes_and_leaves_global_randomness_alone():
    before = random.getstate()
    result = tg.validate(rng=0)
    assert result.passed, str(result)
    assert random.getstate() == before
    assert set(result.versions) == set(tg.available_backends())
    assert 100 < len(result.statistical) < 2000
    assert {"kernel / igraph", "kernel / igraph's own"} <= {t.sides for t in result.statistical}


def test_the_rustworkx_example_passes_through_its_entry_point(tmp_path):
    import tomllib

    example = Path(__file__).parents[2] / "examples" / "rustworkx_backend"
    project = tomllib.loads((example / "pyproject.toml").read_text())["project"]
    ((group, entries),) = project["entry-points"].items()
    record = tmp_path / "example-0.dist-info"  # what installing it would leave
    record.mkdir()
    (record / "METADATA").write_text("Name: example\nVersion: 0\n")
    (record / "entry_points.txt").write_text(f"[{group}]\nrustworkx = {entries['rustworkx']}\n")
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "tgpa_backends",
            "validate",
            "--backend",
            "rustworkx",
            "--seed",
            "0",
        ],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path, example]))},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "rustworkx" in run.stdout


def test_a_backend_written_for_the_first_release_still_passes():
    old = NetworkXBackend()
    result = tg.validate(backends=[old], rng=0)
    assert result.passed, str(result)
    assert tg.Capability.ATTRIBUTES not in old.capabilities
    rich = tg.Edges(2, [(0, 1)], node_attributes={"label": "ab", "age": [3, 4]})
    with pytest.warns(tg.DataLossWarning, match="no place for the node attribute 'age'$"):
        graph = tg.convert(rich, old)
    assert dict(graph.nodes(data="name")) == {0: "a", 1: "b"}
    ready = tg.prepare(graph, backend=old)
    assert tg.sample(ready, "random_edge", 1.0, rng=0).number_of_edges() == 1


class UniformChoice(Process):
    def by_degree(self):
        return int(self.rng.integers(self.nodes))


class NeighbourByDegree(Process):
    def neighbor_of(self, u):
        return self.by_degree()


class NewcomerAsNeighbour(Process):
    def node_event(self, v, u):
        self.add(int(v == self.nodes), [(v, u)])
        self.add(0, [(v, self.neighbor_of(u))])


class RateOff(Process):
    def __init__(self, model, *rest):
        super().__init__(dataclasses.replace(model, p=model.p + 0.05), *rest)


@pytest.mark.parametrize(
    ("broken", "telltale"),
    [
        (UniformChoice, "largest degree"),
        (NeighbourByDegree, "triangles"),
        (NewcomerAsNeighbour, "loops"),
        (RateOff, "edges"),
    ],
)
def test_a_broken_process_is_caught(monkeypatch, broken, telltale):
    monkeypatch.setattr("tgpa_backends.models.generation.Process", broken)
    tests = engines.growth(engines.GROWTH_MODELS[0], [IGraphBackend()], np.random.default_rng(0))
    assert telltale in {test.statistic for test in tests if test.pvalue < STRICTEST}


def test_a_broken_crawl_is_caught(monkeypatch):
    monkeypatch.setattr(Crawler, "depth_first", Crawler.forest_fire)
    tests = engines.sampling("depth_first", [IGraphBackend()], np.random.default_rng(0))
    assert min(test.pvalue for test in tests) < STRICTEST


class Broken(IGraphBackend):
    name = "broken"


class DropsParallelEdges(Broken):
    def from_edges(self, edges):
        return super().from_edges(edges).simplify(loops=False, combine_edges="first")


class DropsThemInGrowth(Broken):
    def extend(self, graph, *rest):
        super().extend(graph, *rest)
        graph.simplify(loops=False, combine_edges="first")


class MiscountsOnALoop(Broken):
    def simplified(self, graph, directed=False):
        simple = super().simplified(graph, directed).copy()
        simple.vs["looped"] = [v in graph.neighbors(v) for v in range(graph.vcount())]
        return simple

    def triangles(self, graph, degrees):
        return super().triangles(graph, degrees) + np.array(graph.vs["looped"], int)


class LosesAttributes(Broken):
    def subgraph(self, *arguments):
        return self.from_edges(self.to_edges(super().subgraph(*arguments), labelled=False))


class RoundsLongIntegers(Broken):
    def from_edges(self, edges):
        graph = super().from_edges(edges)
        if "serial" in graph.vs.attributes():
            graph.vs["serial"] = [int(float(serial)) for serial in graph.vs["serial"]]
        return graph


class FillsMissingValues(Broken):
    def from_edges(self, edges):
        graph = super().from_edges(edges)
        for name in graph.es.attributes():
            graph.es[name] = [0 if value is None else value for value in graph.es[name]]
        return graph


@pytest.mark.parametrize(
    ("broken", "telltale"),
    [
        (Broken, None),
        (DropsParallelEdges, "round trip"),
        (DropsThemInGrowth, "growth in place"),
        (MiscountsOnALoop, "triangles"),
        (LosesAttributes, "attributes"),
        (RoundsLongIntegers, "attributes"),
        (FillsMissingValues, "attributes"),
    ],
)
def test_a_broken_adapter_is_caught(broken, telltale):
    checks = exact_checks(broken(), np.random.default_rng(0))
    assert next((check.name for check in checks if check.failure), None) == telltale


def test_the_command_exits_with_one_on_disagreement(tgpa, tmp_path, monkeypatch):
    path = tmp_path / "paw.txt"
    path.write_text("0 1\n1 2\n0 2\n2 3\n")
    assert tgpa("validate", path).status == 0
    real = IGraphBackend.core_numbers
    monkeypatch.setattr(IGraphBackend, "core_numbers", lambda *given: real(*given)[::-1])
    run = tgpa("validate", path)  # the degeneracy is still 2: only node by node does it differ
    assert run.status == 1
    assert "0 DIFFERS" in run.out
