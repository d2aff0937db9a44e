# One program holds every C++ test. Each folder is a ctest label, named after the folder of src/.
find_package(GTest CONFIG REQUIRED)
find_library(rapidcheck_library rapidcheck REQUIRED NO_CMAKE_SYSTEM_PATH)

file(GLOB test_sources CONFIGURE_DEPENDS */*.cpp)
keepstone_program(keepstone-tests EXCLUDE_FROM_ALL ${test_sources})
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
