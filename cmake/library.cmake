# libkeepstone: include/keepstone/memory.h over the core, and the package that finds it.
include(CMakePackageConfigHelpers)

file(GLOB facade_sources CONFIGURE_DEPENDS src/api/library/*.cpp)
add_library(keepstone-library SHARED ${facade_sources})
target_include_directories(keepstone-library PUBLIC include)
target_link_libraries(keepstone-library PRIVATE keepstone-core)
# Until 1.0, a minor version may change the interface.
set_target_properties(keepstone-library PROPERTIES
  OUTPUT_NAME keepstone
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Hidden visibility alone would still export the standard library's templates.
if(APPLE)
  target_link_options(keepstone-library PRIVATE "LINKER:-exported_symbol,__ZN*9keepstone6Memory*")
else()
  set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
  target_link_options(keepstone-library PRIVATE
    LINKER:--exclude-libs,ALL LINKER:--version-script,${exports} LINKER:--no-undefined)
  set_target_properties(keepstone-library PROPERTIES LINK_DEPENDS ${exports})
endif()

set(package_folder ${PROJECT_BINARY_DIR}/cmake-package)
string(REGEX MATCH "^[0-9]+" compiler_major ${CMAKE_CXX_COMPILER_VERSION})
file(READ ${CMAKE_CURRENT_LIST_DIR}/keepstoneConfig.cmake.in package_config)
string(CONFIGURE "${package_config}" package_config @ONLY)
file(GENERATE OUTPUT ${package_folder}/keepstoneConfig.cmake CONTENT "${package_config}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/keepstoneConfig.cmake.in)
write_basic_package_version_file(${package_folder}/keepstoneConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
