cmake_minimum_required(VERSION 4.4)
project(keepstone VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The same objects go into the program and into the shared library, which exports only its own API.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/sqlite.cmake)
include(cmake/dependencies.cmake)
include(cmake/bridge.cmake)
include(cmake/web.cmake)
include(cmake/unity.cmake)

# Warnings and the precompiled header apply to everything that we compile.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Werror -Wno-missing-field-initializers)
# GCC takes a source that is included in a folder's file for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# Text must be read alike everywhere, and on Linux arm64 char is unsigned.
add_compile_options(-fsigned-char)
if(APPLE)
  # The toolchain's own libc++ is installed with the program, so the system's age does not matter.
  add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
  # The newest SDK's math.h includes a part of float.h, after which libc++ 22 skips the rest.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-includecfloat>)
else()
  add_link_options(LINKER:--gc-sections LINKER:--as-needed)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
list(FILTER library_sources EXCLUDE REGEX "/src/api/library/[^/]*$")
# cmake/llama builds these into a module of their own.
list(FILTER library_sources EXCLUDE REGEX "/src/models/llama/[^/]*$")
# The upper folders are compiled apart, so that they alone share a parse of the JSON library.
set(upper_sources ${library_sources})
list(FILTER upper_sources INCLUDE REGEX "/src/(vault|assistant|api|mcp|http)/")
list(REMOVE_ITEM library_sources ${upper_sources})
add_library(keepstone-upper OBJECT ${upper_sources})
add_library(keepstone-core STATIC ${library_sources} $<TARGET_OBJECTS:keepstone-upper>)
foreach(target IN ITEMS keepstone-core keepstone-upper)
  target_include_directories(${target} PUBLIC src)
  target_compile_definitions(${target} PUBLIC KEEPSTONE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PUBLIC keepstone-bridge keepstone-web keepstone-dependencies)
  compile_by_folder(${target})
endforeach()
target_precompile_headers(keepstone-core PRIVATE cmake/precompiled.h)
target_precompile_headers(keepstone-upper PRIVATE cmake/precompiled.h <nlohmann/json.hpp>)
set_source_files_properties(src/index/vector_kernels.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

set_source_files_properties(src/harvest/readers/pdf.cpp PROPERTIES
  COMPILE_DEFINITIONS KEEPSTONE_PDFTOTEXT="${pdftotext}" SKIP_PRECOMPILE_HEADERS ON
  SKIP_UNITY_BUILD_INCLUSION ON)

# It reads WebSocket frames from a stream that cpp-httplib keeps private.
set_source_files_properties(src/http/listener.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)

function(keepstone_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE keepstone-core)
endfunction()

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
keepstone_program(keepstone ${cli_sources})
target_link_libraries(keepstone PRIVATE ${edit_library})
compile_by_folder(keepstone)
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  # A precompiled header fits only code that is compiled as the library is.
  target_compile_options(keepstone PRIVATE -fPIC)
  target_precompile_headers(keepstone REUSE_FROM keepstone-upper)
endif()

include(cmake/library.cmake)
include(cmake/install.cmake)

enable_testing()
add_subdirectory(tests)
add_subdirectory(bench)
