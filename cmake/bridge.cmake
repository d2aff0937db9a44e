# Builds bridge/ with cargo. Every preset shares one build of it.
find_program(cargo cargo REQUIRED)
set(bridge_source ${PROJECT_SOURCE_DIR}/bridge)
set(bridge_output ${PROJECT_SOURCE_DIR}/build/bridge)
set(bridge_library ${bridge_output}/release/libkeepstone_bridge.a)

file(GLOB bridge_files CONFIGURE_DEPENDS ${bridge_source}/src/*.rs)
add_custom_command(
  OUTPUT ${bridge_library}
  COMMAND ${cargo} build --quiet --release --manifest-path ${bridge_source}/Cargo.toml
          --target-dir ${bridge_output}
  COMMAND ${CMAKE_COMMAND} -E touch ${bridge_library}
  DEPENDS ${bridge_source}/Cargo.toml ${bridge_files}
  COMMENT "Building the Rust bridge"
  VERBATIM)
add_custom_target(keepstone-bridge-build DEPENDS ${bridge_library})

add_library(keepstone-bridge STATIC IMPORTED)
set_target_properties(keepstone-bridge PROPERTIES IMPORTED_LOCATION ${bridge_library})
target_include_directories(keepstone-bridge INTERFACE ${bridge_source})
target_link_libraries(keepstone-bridge INTERFACE ${CMAKE_DL_LIBS})
add_dependencies(keepstone-bridge keepstone-bridge-build)
