#include "log/unlock.h"

#include "base/file_gate.h"
#include "log/storage_keys.h"
#include "memory/encryption.h"
#include "memory/mind.h"
#include "support/support.h"

namespace keepstone {
namespace {

class DecryptedMeanwhile : public testing::Test {
 protected:
  void SetUp() override { must(Mind::open_or_create(files, effects, task)); }
  void TearDown() override { set_file_gate({}); }

  Scratch home;
  MindFiles files{home.path(), "personal"};
  Effects effects = Effects::real();
  Task task;
};

TEST_F(DecryptedMeanwhile, AMindIsNotTakenForOneThatHasLostItsKey) {
  const Scratch elsewhere;
  must(encrypt_mind(files, {.key_file = elsewhere.path() / "key"}, effects, task));
  bool has_begun = false;
  set_file_gate([&](const FileStep& /*step*/) {
    if (std::exchange(has_begun, true)) return 0;
    EXPECT_EQ(outcome(decrypt_mind(files, effects, task)), "ok");
    return 0;
  });
  EXPECT_FALSE(must(Protection::of(files)).is_encrypted);
  EXPECT_TRUE(has_begun);
}

TEST_F(DecryptedMeanwhile, AMindNeedsNoKeyThoughTheSearchForOneFailed) {
  // This process keeps each key that it makes, so the file is given the name of another.
  const Path plain = home.path() / "plain";
  std::filesystem::rename(files.mind(), plain);
  home.write(files.mind(), std::string(20, 'k') + std::string(bytes_of(Bytes<4>{32, 64, 32, 32})));
  EXPECT_THAT(outcome(unlock(files, task)), HasSubstr("is locked"));

  task.ask_secret = [&](std::string_view /*question*/) -> Result<std::string> {
    std::filesystem::rename(plain, files.mind());
    return "";
  };
  EXPECT_EQ(outcome(unlock(files, task)), "ok");
}

}  // namespace
}  // namespace keepstone
