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
install(FILES LICENSE DESTINATION share/doc/keepstone)
