# Bundles web/ into one C file. ./dev installs its packages first.
find_program(node node REQUIRED)
set(web_source ${PROJECT_SOURCE_DIR}/web)
set(web_bundle ${PROJECT_BINARY_DIR}/web/app_files.c)

file(GLOB_RECURSE web_files CONFIGURE_DEPENDS ${web_source}/src/* ${web_source}/public/*)
add_custom_command(
  OUTPUT ${web_bundle}
  COMMAND ${node} ${web_source}/build.mjs ${web_bundle}
  DEPENDS ${web_source}/build.mjs ${web_source}/package-lock.json ${web_files}
  COMMENT "Bundling the web app"
  VERBATIM)
add_library(keepstone-web STATIC ${web_bundle})
