cmake_minimum_required(VERSION 3.20)
project(keepstone-contract LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# A project's parts may each ask for it.
find_package(keepstone 0.1 REQUIRED)
find_package(keepstone REQUIRED)
find_package(Threads REQUIRED)

# Not .cpp, which the lint would look for among this repository's own targets.
add_executable(contract contract.cc)
set_target_properties(contract PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
target_compile_options(contract PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror)
target_link_libraries(contract PRIVATE keepstone::keepstone Threads::Threads)
