#pragma once

#include <filesystem>

#include "support/test_mind.h"

namespace keepstone {

/// Gives `to` the log of `from` in place of its own. It goes on as another writer.
inline void copy_mind(TestMind& from, TestMind& to) {
  std::ignore = from.mind();
  from.close();
  to.close();
  std::filesystem::remove_all(to.files.home);
  std::filesystem::create_directories(to.files.home);
  std::filesystem::copy_file(from.files.mind(), to.files.mind());
}

}  // namespace keepstone
