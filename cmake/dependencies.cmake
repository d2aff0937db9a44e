# The libraries in environment.yml, gathered in one target.
find_package(Threads REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)

add_library(keepstone-dependencies INTERFACE)
target_link_libraries(keepstone-dependencies INTERFACE
  keepstone-sqlite Threads::Threads hwy::hwy simdjson::simdjson nlohmann_json::nlohmann_json
  tomlplusplus::tomlplusplus)

foreach(name IN ITEMS sodium secp256k1 icuuc curl ssl crypto archive xml2 yaml hpdf pq sndfile soxr onnxruntime)
  find_library(${name}_library ${name} REQUIRED NO_CMAKE_SYSTEM_PATH)
  target_link_libraries(keepstone-dependencies INTERFACE ${${name}_library})
endforeach()

find_path(onnxruntime_headers onnxruntime_cxx_api.h REQUIRED
  PATH_SUFFIXES onnxruntime/core/session onnxruntime)
find_path(library_headers sodium.h REQUIRED NO_CMAKE_SYSTEM_PATH)
target_include_directories(keepstone-dependencies SYSTEM INTERFACE
  ${library_headers} ${library_headers}/libxml2 ${onnxruntime_headers})

# For the program alone.
find_library(edit_library edit REQUIRED NO_CMAKE_SYSTEM_PATH)

find_program(pdftotext pdftotext REQUIRED)

# The built program finds its libraries without an activated environment.
cmake_path(GET sodium_library PARENT_PATH library_folder)
set(CMAKE_BUILD_RPATH ${library_folder})
