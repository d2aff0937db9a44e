# What ./dev bench runs. It installs it into .toolchain/bench, and adds sqlite-vec from PyPI.
channels: [conda-forge]
dependencies:
  - python=3.13
  - numpy
  - pip
  - ollama=0.24.0=cpu*
  - bubblewrap=0.11.1 # [linux]
