// Prints each promise of the header that does not hold. Takes a faulty home and a note to import.

#include <keepstone/memory.h>

#include <cstdio>
#include <thread>

#define CHECK(promise) static_cast<void>((promise) || std::printf("%d: %s\n", __LINE__, #promise))

using keepstone::Memory;

int main(int /*count*/, char** words) try {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  Memory::OpenOptions faulty;
  faulty.home = words[1];
  CHECK(Memory::open(faulty).failure.code == "invalid_settings");

  Memory memory = std::move(*Memory::open());
  CHECK(!memory.remember("").failure.code.empty());
  CHECK(memory.call("nonsense").failure.code == "usage");
  CHECK(memory.call("recall", "{").failure.code == "usage");
  CHECK(memory.call("recall", "[]").failure.code == "usage");
  CHECK(memory.forget({}).failure.code == "usage");
  CHECK(!memory.import({"no such file"}));

  Memory::RememberOptions details;
  details.at = "2025-06-01";
  details.project = "pots";
  details.privacy = "shareable";
  details.importance = "critical";
  details.source = "tool_verified";
  const auto fact = memory.remember("Zoë throws \xff porcelain.", details);
  CHECK(fact->outcome == "stored" && fact->mind == "work");
  const auto shown = memory.show(fact->id);
  CHECK(shown->project == "pots" && shown->privacy == "shareable" && shown->kind == "fact");
  CHECK(shown->occurred_at.rfind("2025-06-01", 0) == 0);

  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&, thread] {
      for (int n = 0; n < 5; ++n) {
        CHECK(memory.remember("Shelf " + std::to_string((thread * 5) + n) + " holds bowls."));
        CHECK(!memory.recall("bowls")->matches.empty());
      }
    });
  }
  for (std::thread& thread : threads) thread.join();

  Memory::RecallOptions three;
  three.count = 3;
  const auto found = memory.recall("bowls", three);
  CHECK(found->matches.size() == 3 && found->mode == "keyword" && !found.notices.empty());
  Memory::ContextOptions about_me;
  about_me.about_me = true;
  about_me.project = "pots";
  CHECK(memory.context("", about_me)->sources.at(0) == fact->id);
  CHECK(memory.call("list", R"({"limit": 1})")->find(R"("total":21)") != std::string::npos);
  CHECK(memory.import({words[2]})->added == 1);

  Memory moved = std::move(memory);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move): the header allows it.
  CHECK(memory.call("status").failure.code == "usage");
  CHECK(moved.call("status"));
} catch (const std::exception&) {
  std::puts("A call that should have worked gave no value.");
  return 1;
}
