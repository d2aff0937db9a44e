# The compiler that ./dev installs: GCC on Linux, Clang on macOS.
cmake_path(SET tools NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../.toolchain/build/bin")
if(CMAKE_HOST_APPLE)
  set(CMAKE_C_COMPILER "${tools}/clang")
  set(CMAKE_CXX_COMPILER "${tools}/clang++")
else()
  set(CMAKE_C_COMPILER "${tools}/gcc")
  set(CMAKE_CXX_COMPILER "${tools}/g++")
endif()
