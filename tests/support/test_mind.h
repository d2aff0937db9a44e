#pragma once

#include <string>
#include <vector>

#include "facts/remember.h"
#include "memory/erasure.h"
#include "memory/items.h"
#include "memory/mind.h"
#include "recall/recall.h"
#include "support/support.h"

namespace keepstone {

/// A mind in a scratch home.
class TestMind {
 public:
  explicit TestMind(Effects with = seeded_effects());

  /// As another process would.
  [[nodiscard]] Mind open_again();
  void close() { mind_.reset(); }
  Mind& mind();
  Store& store() { return mind().store(); }

  /// Messages of one conversation, in one write.
  std::vector<Id> say(const std::vector<std::string>& texts,
                      const std::string& conversation = "talk");
  Id record(Draft draft);
  Id remember(const Statement& statement);
  Receipt forget(const std::vector<Id>& ids);
  void rebuild();

  [[nodiscard]] Item item(const Id& id);
  [[nodiscard]] std::vector<Item> items(const Filter& filter = {});
  [[nodiscard]] std::vector<std::string> texts(const Filter& filter = {});
  /// By keyword, unless `model` is set.
  [[nodiscard]] Inquiry inquire(const std::string& query);
  [[nodiscard]] Answer ask(const std::string& query, const Wish& wish = {},
                           Scope scope = Scope::owner());
  /// The texts, best first.
  [[nodiscard]] std::vector<std::string> recall(const std::string& query,
                                                const Filter& filter = {});
  [[nodiscard]] std::vector<std::string> problems();

  /// Changes the file as someone with a SQLite shell could, the triggers notwithstanding.
  void tamper(const std::string& sql);

  Scratch scratch;
  MindFiles files{scratch.path() / "home", "personal"};
  Effects effects;
  Task task;
  EmbeddingModel* model = nullptr;
  /// When queries are asked: a Wednesday.
  Time now = noon_on("2026-06-17");

 private:
  std::optional<Mind> mind_;
};

[[nodiscard]] Draft message(std::string text, std::string conversation = "talk");

struct Said {
  std::string conversation = "talk";
  std::string role = "user";
  std::string speaker;
  /// A date, or empty for none.
  std::string on;
  std::string project;
  Privacy privacy = Privacy::private_;
};

[[nodiscard]] Draft turn(std::string text, const Said& said);

}  // namespace keepstone
