#include "api/tick.h"

#include <thread>

#include "api/operation.h"
#include "base/places.h"
#include "support/support.h"

namespace keepstone {
namespace {

bool comes_true(const std::function<bool()>& condition) {
  for (int looks = 0; looks < 300 && !condition(); ++looks)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  return condition();
}

TEST(Tick, AReminderThatCouldNotBeWrittenIsTriedAgain) {
  const Scratch scratch;
  setenv("KEEPSTONE_MODELS", (scratch.path() / "models").c_str(), 1);
  scratch.write("home/config.toml", "embedding_model = 'none'");
  std::atomic<Time> ahead = 0;
  Effects effects = Effects::real();
  effects.now = [&ahead, now = effects.now] { return now() + ahead; };
  const auto home =
      must(Home::start({.home = (scratch.path() / "home").string(), .offline = true}, effects));
  const auto assistant = [&](const Json& input) {
    Task task;
    return must(invoke(*find_operation("assistant"), input, Caller::owner(), *home, task));
  };
  assistant({{"action", "note"}, {"text", "Pay the rent"}, {"due", "in 2 hours"}});

  // So that no desktop is notified.
  const std::string programs = environment("PATH").value_or("");
  setenv("PATH", scratch.path().c_str(), 1);
  std::atomic<bool> stopping = false;
  std::atomic<bool> has_failed = false;
  std::thread ticking([&] {
    std::ignore = keep_ticking(*home, stopping, [&](std::string_view) { has_failed = true; });
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(500));

  const Path lock = MindFiles{home->path(), "personal"}.lock();
  std::filesystem::remove(lock);
  std::filesystem::create_directory(lock);
  ahead += 3 * kHour;
  EXPECT_TRUE(comes_true([&] { return has_failed.load(); }));

  std::filesystem::remove(lock);
  // The clock runs on, as the tick may not have read it since the fault.
  EXPECT_TRUE(comes_true([&] {
    ahead += kMinute;
    return !assistant({{"action", "turns"}})["turns"].empty();
  }));
  stopping = true;
  ticking.join();
  setenv("PATH", programs.c_str(), 1);
}

}  // namespace
}  // namespace keepstone
