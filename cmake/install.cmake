# Installs the program with its own copy of every toolchain library that it loads.
if(APPLE)
  set_target_properties(keepstone PROPERTIES INSTALL_RPATH "@loader_path/../lib/keepstone")
else()
  set_target_properties(keepstone PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/keepstone")
endif()

install(TARGETS keepstone RUNTIME_DEPENDENCY_SET loaded RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET loaded
  DESTINATION lib/keepstone
  DIRECTORIES ${library_folder}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|util|resolv|pthread)\\.so"
  POST_EXCLUDE_REGEXES "^/usr/lib/" "^/System/")
install(FILES LICENSE DESTINATION share/doc/keepstone)
