# What builds Keepstone. ./dev installs it into .toolchain/build.
channels: [conda-forge]
dependencies:
  - gxx=15.3.0 # [linux]
  - clangxx=22.1.0 # [osx]
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - rust=1.96.0
  - nodejs=24.16.0 # Bundles the web app. The program does not need it.
  - onnxruntime-cpp=1.24.2=*cpu*
  - libhwy=1.4.0
  - simdjson=4.6.11
  - nlohmann_json=3.12.0
  - libarchive=3.8.7=lgpl*
  - icu=78.3
  - libcurl=8.23.0
  - cpp-httplib=0.43.2
  - libpq=18.6
  - libsodium=1.0.22
  - libsecp256k1=0.7.1
  - libharu=2.4.6
  - tomlplusplus=3.3.0
  - libxml2-devel=2.15.4
  - yaml=0.2.5
  - libedit=3.1.20260512
  - poppler=26.09.0 # Only its pdftotext, which runs as a separate program.
  - gtest=1.17.0
  - rapidcheck=2023.4.13
