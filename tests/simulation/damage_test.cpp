// KEEPSTONE_BYTE_CHANGES=N changes that many bytes, one at a time. Otherwise a sample is tried.

#include <iostream>

#include "base/text.h"
#include "memory/embedding.h"
#include "memory/verification.h"
#include "recall/recall.h"
#include "simulation/disk_model.h"
#include "simulation/life.h"

namespace keepstone {
namespace {

enum class Shape : std::uint8_t { plain, with_a_wal, encrypted };

/// A mind with messages, facts, pages, an erasure and real vectors.
class Victim {
 public:
  Victim(Shape shape, EmbeddingModel& model) : life_(std::to_underlying(shape)), model_(model) {
    if (shape == Shape::encrypted) must(life_.encrypt(effects_));
    {
      Mind mind = must(Mind::open_or_create(life_.files, effects_, task_));
      must(import_history(mind, life_.history(40, "I bank at Quillbank.")));
      must(consolidate_without_model(mind));
      must(forget_matching(mind, "Quillbank"));
      must(remember_text(mind, life_.sentence()));
      must(embed_backlog(mind, *must(model.load(task_)), task_));
      must(import_history(mind, life_.history(4)));
      if (shape == Shape::with_a_wal) mind.store().db.leave_untouched();
    }
    image_ = read_image(life_.root);
    invariant(must(verify_mind(life_.files, effects_, task_)).problems.empty());
    healthy_ = must(all_that_shows());
  }

  enum class Verdict : std::uint8_t { detected, harmless, slipped_through };

  /// `where` says which byte it was.
  Verdict change_a_byte(std::string& where) {
    DiskImage image = image_;
    // By size, but now and then by lot, so that the small files get their turn.
    const bool is_by_lot = life_.random() % 10 == 0;
    std::vector<double> weights;
    for (const auto& [path, content] : image) {
      const std::size_t size = content ? content->size() : 0;
      weights.push_back(static_cast<double>(is_by_lot ? std::min<std::size_t>(size, 1) : size));
    }
    const auto file = std::next(
        image.begin(), std::discrete_distribution<>(weights.begin(), weights.end())(life_.random));
    std::string& content = file->second.value();
    // Most zeros are unused room, where a change proves little.
    const bool may_be_zero = life_.random() % 5 == 0;
    std::size_t at = life_.random() % content.size();
    while (!may_be_zero && content[at] == 0) at = life_.random() % content.size();
    const std::uint64_t flips =
        life_.random() % 2 == 0 ? 1U << (life_.random() % 8) : 1 + (life_.random() % 255);
    content[at] = static_cast<char>(static_cast<std::uint8_t>(content[at]) ^ flips);
    where = fmt("{} at {}, xor {}", file->first.filename().string(), at, flips);
    write_image(life_.root, image);

    // As the command does: it checks the files, and then opens the mind.
    const Result<Verification> verdict = verify_mind(life_.files, effects_, task_);
    if (!verdict || !verdict->problems.empty() || !Mind::open(life_.files, effects_, task_))
      return Verdict::detected;
    return all_that_shows() == healthy_ ? Verdict::harmless : Verdict::slipped_through;
  }

 private:
  /// Every item, and the answers to some questions with their scores. It also takes a write.
  Result<std::vector<std::string>> all_that_shows() {
    Mind mind = TRY(Mind::open(life_.files, effects_, task_));
    std::vector<std::string> lines = TRY(items_in(mind));
    for (const char* question : {"Where do I live?", "what did Ines and Tomas do in March 2026",
                                 "walnuts cello kiln harbour dog Porto Ghent Tartu Leeds"}) {
      const Inquiry inquiry = TRY(inquire(mind, question, noon_on("2026-06-17"), &model_, task_));
      for (const Hit& hit :
           TRY(recall(mind, Scope::everything(), inquiry, {.count = 100}, task_)).hits)
        lines.push_back(fmt("{} {}", hit.item.id().text(), hit.score));
    }
    TRY(remember_text(mind, "I own a kayak."));
    return lines;
  }

  Life life_;
  EmbeddingModel& model_;
  Effects effects_ = seeded_effects();
  Task task_;
  DiskImage image_;
  std::vector<std::string> healthy_;
};

TEST(Damage, AChangedByteIsDetectedOrHarmless) {
  const std::int64_t changes =
      must(parse_integer(environment("KEEPSTONE_BYTE_CHANGES").value_or("100")));
  const Settings settings;
  const ModelStore store(test_models_folder(), settings.model_hub, real_network(false));
  EmbeddingModel model(store, settings, false);
  // The cipher authenticates every page, so an encrypted mind needs fewer.
  for (const auto& [shape, name, tenths] :
       {std::tuple(Shape::plain, "plain", 7), std::tuple(Shape::with_a_wal, "with a WAL", 2),
        std::tuple(Shape::encrypted, "encrypted", 1)}) {
    Victim victim(shape, model);
    std::array<std::int64_t, 3> counts{};
    for (std::int64_t i = 0; i < changes * tenths / 10; ++i) {
      std::string where;
      const Victim::Verdict verdict = victim.change_a_byte(where);
      ++counts[std::to_underlying(verdict)];
      EXPECT_NE(verdict, Victim::Verdict::slipped_through) << name << ": " << where;
    }
    std::cout << fmt("{}: {} detected, {} harmless, {} neither\n", name, counts[0], counts[1],
                     counts[2]);
    EXPECT_GT(counts[0], 0);
  }
}

}  // namespace
}  // namespace keepstone
