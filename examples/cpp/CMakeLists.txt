# cmake -S examples/cpp -B /tmp/example -DCMAKE_PREFIX_PATH="$HOME/.local"
# cmake --build /tmp/example
# /tmp/example/example /tmp/example/home
cmake_minimum_required(VERSION 3.20)
project(keepstone-example LANGUAGES CXX)

find_package(keepstone 0.1 REQUIRED)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE keepstone::keepstone)
