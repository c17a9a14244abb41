# Every target installs what it needs: into .conda where micromamba, mamba or conda is present,
# which brings graph-tool, and otherwise into .venv. `make CONDA=` forces the second.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
PYTHON ?= python3
PREFIX := $(if $(CONDA),.conda,.venv)
RUN := $(PREFIX)/bin/python

.PHONY: install demo test lint bench

install: $(PREFIX)/installed
ifeq ($(CONDA),)
	@echo "graph-tool was left out: it needs micromamba, mamba or conda."
endif

.conda/created: environment.yml
	rm -rf .conda
	"$(CONDA)" env create --yes --quiet --prefix "$(CURDIR)/.conda" --file environment.yml
	touch $@

.venv/created:
	$(PYTHON) -m venv .venv
	touch $@

$(PREFIX)/installed: $(PREFIX)/created pyproject.toml
	$(RUN) -m pip install --quiet --editable ".[networkit,excel,dask,dev]"
	touch $@

demo: install
	$(RUN) examples/demo.py

# A test process on each core, so the libraries' own threads would only get in each other's way.
test: install
	OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1 $(RUN) -m pytest --numprocesses=auto --maxprocesses=4

lint: install
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy
	$(PREFIX)/bin/lint-imports

bench: install
	$(RUN) benchmarks/run.py $(ONLY)
