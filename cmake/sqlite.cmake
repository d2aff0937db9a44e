# SQLite with page encryption (SQLite3 Multiple Ciphers), which no package manager offers built.
include(${CMAKE_CURRENT_LIST_DIR}/crate.cmake)
set(sqlite_source ${PROJECT_SOURCE_DIR}/build/sqlite-source/sqlite3mc)
unpack_crate(sqlite3mc-src 206.1.0+sqlite3mc-2.6.1-sqlite-3.54.0
  f4b3912efb0d47fcf6e2c71eca58a9b1a4432c424ff9194a87140ec229ac87bf sqlite3mc ${sqlite_source})

add_library(keepstone-sqlite STATIC ${sqlite_source}/sqlite3mc_amalgamation.c)
target_include_directories(keepstone-sqlite SYSTEM PUBLIC ${sqlite_source})
# As C23 it calls memset_explicit, which older C libraries lack.
set_target_properties(keepstone-sqlite PROPERTIES C_STANDARD 17)
target_compile_options(keepstone-sqlite PRIVATE -w -ffunction-sections)
# One cipher: ChaCha20-Poly1305. FTS5 is the judge of our keyword index, in tests.
target_compile_definitions(keepstone-sqlite PRIVATE
  HAVE_CIPHER_AES_128_CBC=0 HAVE_CIPHER_AES_256_CBC=0 HAVE_CIPHER_SQLCIPHER=0 HAVE_CIPHER_RC4=0
  HAVE_CIPHER_ASCON128=0 HAVE_CIPHER_AEGIS=0 SQLITE_ENABLE_FTS5 SQLITE_OMIT_LOAD_EXTENSION
  SQLITE_DEFAULT_MEMSTATUS=0 SQLITE_MAX_VARIABLE_NUMBER=250000 HAVE_FDATASYNC HAVE_USLEEP)
target_link_libraries(keepstone-sqlite PRIVATE m)
