# One program holds every C++ test. Each folder is a ctest label, named after the folder of src/.
find_package(GTest CONFIG REQUIRED)
find_library(rapidcheck_library rapidcheck REQUIRED NO_CMAKE_SYSTEM_PATH)

file(GLOB test_sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER test_sources EXCLUDE REGEX "/fuzz/main.cpp$")
keepstone_program(keepstone-tests EXCLUDE_FROM_ALL ${test_sources})
compile_by_folder(keepstone-tests)
target_include_directories(keepstone-tests PRIVATE .)
target_link_libraries(keepstone-tests PRIVATE GTest::gtest GTest::gmock ${rapidcheck_library})
target_compile_definitions(keepstone-tests PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_compile_options(keepstone-tests PRIVATE -O0)
target_precompile_headers(keepstone-tests PRIVATE ../cmake/precompiled.h <gmock/gmock.h> <rapidcheck.h>)

file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(file IN LISTS test_files)
  cmake_path(GET file PARENT_PATH area)
  add_test(NAME ${file} COMMAND keepstone-tests ${file})
  set_tests_properties(${file} PROPERTIES LABELS ${area})
endforeach()

# Built from the parsers' own sources, since instrumenting the whole library would take far longer.
file(GLOB_RECURSE fuzzed CONFIGURE_DEPENDS ../src/base/*.cpp ../src/harvest/readers/*.cpp
  ../src/gate/*.cpp ../src/facts/*.cpp)
foreach(name IN ITEMS csv decoding formats html json_fields json_formats json_records message_tree origins
                      projects reading stream)
  list(APPEND fuzzed ../src/harvest/${name}.cpp)
endforeach()
foreach(name IN ITEMS index/english index/passages index/terms log/checkpoint log/event memory/hijack
                      memory/annotation memory/injection memory/location memory/secrets sync/batch
                      consolidate/quotes consolidate/worth wiki/markup)
  list(APPEND fuzzed ../src/${name}.cpp)
endforeach()
list(FILTER fuzzed EXCLUDE REGEX "/(settings|network|json|gate).cpp$")
list(FILTER fuzzed EXCLUDE REGEX
  "/facts/(census|comparison|graph|graph_map|history|placement|procedure|promotion|remember|revision).cpp$")
if(NOT KEEPSTONE_FUZZ)
  set(fuzzed "")
endif()
add_executable(keepstone-fuzz EXCLUDE_FROM_ALL fuzz/main.cpp ${fuzzed})
target_include_directories(keepstone-fuzz PRIVATE . ../src)
if(KEEPSTONE_FUZZ)
  target_sources(keepstone-fuzz PRIVATE fuzz/targets.cpp)
  target_compile_definitions(keepstone-fuzz PRIVATE KEEPSTONE_PDFTOTEXT="${pdftotext}")
  target_link_libraries(keepstone-fuzz PRIVATE keepstone-bridge keepstone-dependencies)
  compile_by_folder(keepstone-fuzz)
  target_link_options(keepstone-fuzz PRIVATE -fsanitize=fuzzer)
  target_precompile_headers(keepstone-fuzz PRIVATE ../cmake/precompiled.h)
endif()
