# The module that runs GGUF models: llama.cpp behind src/models/llama/interface.h. It is a project
# of its own, so that the program builds without it and a GPU's toolchain touches nothing else.
cmake_minimum_required(VERSION 4.4)
project(keepstone-llama LANGUAGES C CXX)
include(source.cmake)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

set(BUILD_SHARED_LIBS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_definitions($<$<PLATFORM_ID:Darwin>:_LIBCPP_DISABLE_AVAILABILITY>)
set(CMAKE_DISABLE_FIND_PACKAGE_Git ON)
set(LLAMA_ALL_WARNINGS OFF CACHE BOOL "")
set(GGML_NATIVE ON CACHE BOOL "Use every vector instruction that this processor has")
set(MODULE_FOLDER ${root}/build/lib/keepstone CACHE PATH "Where the module is left")
set(GGML_CCACHE OFF CACHE BOOL "")
add_subdirectory(${llama_source} llama.cpp EXCLUDE_FROM_ALL SYSTEM)

add_library(keepstone-llama MODULE ${root}/src/models/llama/chat.cpp ${root}/src/models/llama/module.cpp)
target_compile_features(keepstone-llama PRIVATE cxx_std_20)
target_compile_options(keepstone-llama PRIVATE -Wall -Wextra -Wconversion -Wshadow)
target_include_directories(keepstone-llama PRIVATE ${root}/src)
target_include_directories(keepstone-llama SYSTEM PRIVATE ${llama_source}/src)

# Of llama.cpp's common library, only chat templates and the grammars of schemas.
set(common ${llama_source}/common)
add_library(llama-formats STATIC ${common}/json.cpp ${common}/json-schema.cpp
  ${common}/json-schema-to-grammar.cpp ${common}/trie.cpp ${common}/unicode.cpp
  ${common}/jinja/lexer.cpp ${common}/jinja/parser.cpp ${common}/jinja/runtime.cpp
  ${common}/jinja/string.cpp ${common}/jinja/value.cpp)
target_include_directories(llama-formats SYSTEM PUBLIC ${common} ${llama_source}/vendor)
target_link_libraries(llama-formats PUBLIC llama)
target_link_libraries(keepstone-llama PRIVATE llama-formats)

# A prompt's time goes to ggml's kernels. The rest is built unoptimised and in a few large parts,
# which is several times quicker.
get_target_property(llama_files llama SOURCES)
list(FILTER llama_files INCLUDE REGEX "^[a-z0-9-]+\\.cpp$")
list(REMOVE_ITEM llama_files llama-kv-cache-dsv4.cpp) # Its private names clash with a model's.
list(TRANSFORM llama_files PREPEND ${llama_source}/src/)
set_source_files_properties(${llama_files} TARGET_DIRECTORY llama PROPERTIES SKIP_UNITY_BUILD_INCLUSION OFF)
set_target_properties(llama llama-formats PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 64)
foreach(target IN ITEMS llama llama-formats)
  target_compile_options(${target} PRIVATE -O0 -w)
endforeach()
# At -O2 the kernels make an answer take a tenth longer.
if(TARGET ggml-cpu)
  target_compile_options(ggml-cpu PRIVATE -O3)
endif()

if(APPLE)
  set(origin "@loader_path")
else()
  set(origin "$ORIGIN")
  target_link_options(keepstone-llama PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
endif()
# The program looks in ../lib/keepstone, both in the build folder and once installed.
set_target_properties(keepstone-llama PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${MODULE_FOLDER}
  BUILD_RPATH ${root}/.toolchain/build/lib
  INSTALL_RPATH "${origin}/lib"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS keepstone-llama RUNTIME_DEPENDENCY_SET loaded LIBRARY DESTINATION lib/keepstone)
# The program's own install has the C++ runtime, and a GPU's libraries stay where they are.
install(RUNTIME_DEPENDENCY_SET loaded DESTINATION lib/keepstone/lib
  DIRECTORIES ${root}/.toolchain/build/lib PRE_INCLUDE_REGEXES "libg?omp" PRE_EXCLUDE_REGEXES ".")
# As for the program, the toolchain's own folder must leave the search path. A GPU's folders stay.
if(NOT APPLE)
  install(CODE "set(toolchain \"${root}.toolchain/\")")
  install(CODE [[
    set(module "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/keepstone/$<TARGET_FILE_NAME:keepstone-llama>")
    file(READ_ELF ${module} RPATH searched RUNPATH more)
    set(kept "$ORIGIN/lib")
    foreach(folder IN LISTS searched more)
      cmake_path(IS_PREFIX toolchain ${folder} NORMALIZE is_ours)
      if(NOT is_ours AND NOT folder STREQUAL "$ORIGIN/lib")
        string(APPEND kept ":${folder}")
      endif()
    endforeach()
    file(RPATH_SET FILE ${module} NEW_RPATH ${kept})]])
endif()
