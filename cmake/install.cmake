# Installs the program, the library and pdftotext, with one copy of every toolchain library that
# they load.
if(APPLE)
  set(origin "@loader_path")
else()
  set(origin "$ORIGIN")
endif()
set_target_properties(keepstone PROPERTIES INSTALL_RPATH "${origin}/../lib/keepstone/lib")
set_target_properties(keepstone-library PROPERTIES INSTALL_RPATH "${origin}/keepstone/lib")

install(TARGETS keepstone RUNTIME_DEPENDENCY_SET loaded RUNTIME DESTINATION bin)
install(TARGETS keepstone-library RUNTIME_DEPENDENCY_SET loaded LIBRARY DESTINATION lib)
install(DIRECTORY include/keepstone DESTINATION include)
install(FILES ${package_folder}/keepstoneConfig.cmake ${package_folder}/keepstoneConfigVersion.cmake
  DESTINATION lib/cmake/keepstone)
add_executable(keepstone-pdftotext IMPORTED)
set_target_properties(keepstone-pdftotext PROPERTIES IMPORTED_LOCATION ${pdftotext})
install(IMPORTED_RUNTIME_ARTIFACTS keepstone-pdftotext RUNTIME_DEPENDENCY_SET loaded
  RUNTIME DESTINATION lib/keepstone/bin)
install(RUNTIME_DEPENDENCY_SET loaded
  DESTINATION lib/keepstone/lib
  DIRECTORIES ${library_folder}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|util|resolv|pthread)\\.so"
  POST_EXCLUDE_REGEXES "^/usr/lib/" "^/System/")
install(FILES LICENSE README.md CONTRIBUTING.md DESTINATION share/doc/keepstone)
install(DIRECTORY docs DESTINATION share/doc/keepstone)
install(DIRECTORY clients examples DESTINATION share/doc/keepstone
  REGEX "/(__pycache__|build|[^/]*\\.egg-info)$" EXCLUDE)
install(CODE [[set(program "$<TARGET_FILE:keepstone>")]])
install(SCRIPT cmake/describe.cmake)

# conda-forge's GCC adds its own folder to every search path, and on another machine anybody may own
# that folder.
if(NOT APPLE)
  install(CODE [[
    set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
    file(RPATH_SET FILE ${prefix}/bin/keepstone
      NEW_RPATH "$<TARGET_PROPERTY:keepstone,INSTALL_RPATH>")
    file(RPATH_SET FILE ${prefix}/lib/$<TARGET_FILE_NAME:keepstone-library>
      NEW_RPATH "$<TARGET_PROPERTY:keepstone-library,INSTALL_RPATH>")]])
endif()
