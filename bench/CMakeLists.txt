keepstone_program(keepstone-bench EXCLUDE_FROM_ALL parts.cpp)
keepstone_program(keepstone-voices EXCLUDE_FROM_ALL voices.cpp)
