keepstone_program(keepstone-bench EXCLUDE_FROM_ALL parts.cpp)
