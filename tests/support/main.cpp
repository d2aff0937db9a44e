// Usage: keepstone-tests [FILE] [--gtest_...]. FILE, such as log/merkle_test.cpp, runs that file's
// tests, and fails if it has none.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

std::string filter_for(std::string_view file) {
  std::string filter;
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int i = 0; i < all.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *all.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const testing::TestInfo& test = *suite.GetTestInfo(j);
      if (std::string_view(test.file()).ends_with(file)) {
        filter += std::string(suite.name()) + "." + test.name() + ":";
      }
    }
  }
  return filter;
}

}  // namespace

int main(int count, char** words) {
  // Property tests are seeded. Set RC_PARAMS to explore further.
  setenv("RC_PARAMS", "seed=20261225", 0);
  setenv("TZ", "UTC", 1);
  // Nothing that a test does may find the user's own home, settings or models.
  for (const char* name : {"HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "KEEPSTONE_HOME",
                           "KEEPSTONE_MIND", "KEEPSTONE_MODELS", "KEEPSTONE_OFFLINE",
                           "CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME"}) {
    unsetenv(name);
  }
  setenv("KEEPSTONE_TEST_ROOT", std::filesystem::temp_directory_path().c_str(), 1);

  testing::InitGoogleTest(&count, words);
  if (count > 1) GTEST_FLAG_SET(filter, filter_for(words[1]));
  const int status = RUN_ALL_TESTS();
  return testing::UnitTest::GetInstance()->test_to_run_count() == 0 ? 1 : status;
}
