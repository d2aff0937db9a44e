# The peer of bench/generation.py: the module's llama.cpp, with its own release flags.
cmake_minimum_required(VERSION 4.4)
project(llama-peer LANGUAGES C CXX)
include(../../cmake/llama/source.cmake)

set(BUILD_SHARED_LIBS OFF)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_DISABLE_FIND_PACKAGE_Git ON)
add_subdirectory(${llama_source} llama.cpp EXCLUDE_FROM_ALL SYSTEM)

add_executable(llama-peer peer.cpp)
target_link_libraries(llama-peer PRIVATE llama)
set_target_properties(llama-peer PROPERTIES BUILD_RPATH ${PROJECT_SOURCE_DIR}/../../.toolchain/build/lib)
