#include <future>

#include "api/operation.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

class ManyMinds : public testing::Test {
 protected:
  void SetUp() override {
    setenv("KEEPSTONE_MODELS", (scratch.path() / "models").c_str(), 1);
    scratch.write("config.toml", "embedding_model = 'none'\nopen_minds = 2");
    home = must(Home::start({.home = scratch.path().string(), .offline = true}, Effects::real()));
  }

  Json call(std::string_view name, const Json& input, const Caller& caller = Caller::owner()) {
    Task task;
    return must(invoke(*find_operation(name), input, caller, *home, task));
  }

  [[nodiscard]] bool is_open(const std::string& name) const {
    return path_exists(scratch.path() / (name + ".mind-wal"));
  }

  Scratch scratch;
  std::unique_ptr<Home> home;
};

TEST_F(ManyMinds, TheOneUsedLongestAgoIsClosed) {
  for (const char* mind : {"a", "b", "a", "c"})
    call("remember", {{"text", "A fact."}, {"mind", mind}});
  EXPECT_THAT((std::array{is_open("a"), is_open("b"), is_open("c")}),
              ElementsAre(true, false, true));
  EXPECT_EQ(call("list", {{"mind", "b"}})["total"], 1);
}

TEST_F(ManyMinds, OneThatIsRemovedAndMadeAgainIsNotAnsweredFromTheOldFile) {
  call("remember", {{"text", "The old fact."}, {"mind", "a"}});
  EXPECT_EQ(call("list", {{"mind", "a"}})["total"], 1);
  call("mind", {{"action", "remove"}, {"name", "a"}, {"yes", true}});
  call("mind", {{"action", "create"}, {"name", "a"}});
  must(home->catch_breath());
  call("remember", {{"text", "The new fact."}, {"mind", "a"}});
  EXPECT_EQ(call("list", {{"mind", "a"}})["items"].at(0)["text"], "The new fact.");
  EXPECT_THAT(bytes_under(scratch.path()), Not(HasSubstr("old fact")));
}

TEST_F(ManyMinds, ThreadsThatCrossThemInEveryOrderLoseNothing) {
  const std::vector<std::string> minds = {"a", "b", "c"};
  const Caller agent{{"app", Permission::write, Privacy::private_, minds}};
  std::vector<std::future<void>> threads(12);
  for (std::size_t n = 0; n < threads.size(); ++n) {
    threads[n] = std::async(std::launch::async, [&, n] {
      for (std::size_t i = 0; i < 6; ++i) {
        const std::string& mind = minds[(n + i) % minds.size()];
        call("remember", {{"text", fmt("Note {} of thread {}.", i, n)}, {"mind", mind}}, agent);
        call("recall", {{"query", "note"}, {"mind", mind}, {"all_minds", true}}, agent);
        must(home->catch_breath());
      }
    });
  }
  for (auto& thread : threads) thread.get();
  for (const std::string& mind : minds) EXPECT_EQ(call("list", {{"mind", mind}})["total"], 24);
  EXPECT_EQ(call("audit", {{"who", "app"}, {"limit", 1000}})["entries"].size(), 144U);
  EXPECT_EQ(must(home->audit().first_break()), std::nullopt);
}

TEST_F(ManyMinds, APageIsShownOnlyToThoseWhoMayReadIt) {
  Draft page{.type = name_of(Kind::page)};
  page.body.set(field::kTitle, "Biscuit");
  page.body.set(field::kText, "A greyhound.");
  Task task;
  Session session(*home, "personal", Lane::writing);
  must(must(session.mind_or_new(task))->write(task, [&](Recorder& log) {
    return log.record(page).transform([](const Event&) {});
  }));
  const Caller trusted{{"a", Permission::read, Privacy::private_, {"personal"}}};
  const Caller stranger{{"b", Permission::read, Privacy::shareable, {"personal"}}};
  EXPECT_EQ(call("wiki", {{"action", "show"}, {"name", "biscuit"}}, trusted)["markdown"],
            "A greyhound.");
  EXPECT_TRUE(call("wiki", Json::object(), stranger)["pages"].empty());
  EXPECT_EQ(must(home->audit().items_in_last_hour("a")), 1);

  const Caller admin{{"c", Permission::admin, Privacy::private_, {"personal"}}};
  for (const char* action : {"edit", "export", "import"}) {
    const Json input = {{"action", action}, {"name", (home->path() / "out").string()}};
    EXPECT_TRUE(outcome(invoke(*find_operation("wiki"), input, admin, *home, task))
                    .starts_with("forbidden"));
  }
}

}  // namespace
}  // namespace keepstone
