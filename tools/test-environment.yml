# What drives the built program in tests. ./dev installs it into .toolchain/test.
channels: [conda-forge]
dependencies:
  - python=3.13
  - pytest
  - pytest-xdist
  - jsonschema
  - age=1.3.1
  - cryptography
  - bubblewrap=0.11.1 # [linux]
  - pip
  - postgresql=18.6
  - nodejs=24.16.0
  - ollama=0.24.0=cpu*
  - zsh=5.9
  - fish=4.6.0
  - groff=1.23.0
  - flite=2.3.0 # [linux]
