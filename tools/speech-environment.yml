# The program that turns speech into text. It cannot share an environment with llama.cpp.
channels: [conda-forge]
dependencies:
  - whisper.cpp=1.8.3
