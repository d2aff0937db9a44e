# What ./dev fuzz compiles with. It installs it into .toolchain/fuzz.
channels: [conda-forge]
dependencies:
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - gxx=15.3.0 # [linux]
