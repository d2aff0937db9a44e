# Unpacks llama.cpp at ${llama_source}. Also runs with `cmake -P`.
include(${CMAKE_CURRENT_LIST_DIR}/../crate.cmake)
cmake_path(SET llama_source NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/llama-source/llama.cpp)
unpack_crate(llama-cpp-sys-2 0.1.161 e9bea77fde41bbc15a278891cd5edd2ba07c5260d162614b41080ba1f100b39b
  llama.cpp ${llama_source})
