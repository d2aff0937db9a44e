# Installs the program and pdftotext, with a copy of every toolchain library that they load.
if(APPLE)
  set_target_properties(keepstone PROPERTIES INSTALL_RPATH "@loader_path/../lib/keepstone/lib")
else()
  set_target_properties(keepstone PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/keepstone/lib")
endif()

install(TARGETS keepstone RUNTIME_DEPENDENCY_SET loaded RUNTIME DESTINATION bin)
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
