# At install time: has the built program write its own completions and manual page.
function(install_output_of destination)
  set(file "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/${destination}")
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=KEEPSTONE_MIND ${program} ${ARGN}
    OUTPUT_FILE ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

install_output_of(bash-completion/completions/keepstone completions bash)
install_output_of(zsh/site-functions/_keepstone completions zsh)
install_output_of(fish/vendor_completions.d/keepstone.fish completions fish)
install_output_of(man/man1/keepstone.1 man)
