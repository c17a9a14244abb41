# graph-tool is not on PyPI. Everything else is, and `make install` adds it with pip.
name: tgpa
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - graph-tool-base
  - pip
