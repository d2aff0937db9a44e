#include "simulation/life.h"

#include <unistd.h>

#include <array>
#include <fstream>

#include "consolidate/consolidate.h"
#include "facts/remember.h"
#include "harvest/import.h"
#include "memory/encryption.h"
#include "memory/erasure.h"

namespace keepstone {
namespace {

constexpr auto kOpenings = std::to_array<std::string_view>(
    {"I live in", "I work in", "My sister Ines moved to", "Last week I drove to",
     "I keep my bicycle in", "My brother Tomas teaches chemistry in", "Is it raining in"});
constexpr auto kTowns = std::to_array<std::string_view>(
    {"Lisbon", "Porto", "Ghent", "Tartu", "Leeds", "Kyoto", "Quito", "Perth", "Bergen", "Malmö"});
constexpr auto kEndings = std::to_array<std::string_view>(
    {".", " near the old harbour.", ", and I am allergic to walnuts.", " with my dog Biscuit.",
     ". I play the cello on Tuesdays.", ". Our kiln reaches 1,240 degrees."});

Path make_folder_for_a_life() {
  const Path base =
      access("/dev/shm", W_OK) == 0 ? "/dev/shm" : std::filesystem::temp_directory_path();
  std::string name = (base / "keepstone-test-XXXXXX").string();
  invariant(mkdtemp(name.data()) != nullptr);
  return real_path(name);
}

}  // namespace

Life::Life(std::uint64_t seed)
    : random(seed),
      outside(make_folder_for_a_life()),
      root(outside / "disk"),
      files{root / "home", "personal"} {
  std::filesystem::create_directory(root);
}

Life::~Life() {
  std::error_code ignored;
  std::filesystem::remove_all(outside, ignored);
}

std::string Life::sentence() {
  const std::string_view opening = kOpenings[random() % kOpenings.size()];
  const std::string_view town = kTowns[random() % kTowns.size()];
  return fmt("{} {}{}", opening, town, kEndings[random() % kEndings.size()]);
}

Path Life::history(std::size_t messages, std::string_view last_words) {
  Path path = outside / fmt("history-{}.jsonl", lines_);
  std::ofstream file(path);
  for (std::size_t left = messages; left > 0; --left, ++lines_) {
    file << fmt(R"({{"id":{},"conversation":"c{}","timestamp":"2026-03-{:02}T10:00Z",)"
                R"("role":"user","speaker":"{}","text":"{}"}})"
                "\n",
                lines_, lines_ / 4, 1 + (lines_ % 28), kSpeaker,
                left == 1 && !last_words.empty() ? std::string(last_words) : sentence());
  }
  return path;
}

Result<void> Life::encrypt(const Effects& effects) const {
  Task task;
  // Its own file, so that a run draws the same numbers whether or not an earlier one made it.
  std::ofstream(outside / "mind.key") << std::string(64, 'k');
  TRY(encrypt_mind(files, {.key_file = outside / "mind.key"}, effects, task));
  return {};
}

Result<void> import_history(Mind& mind, const Path& history) {
  Task task;
  std::vector<Source> sources;
  sources.push_back(TRY(Source::open(history.string(), task)));
  TRY(TRY(Import::prepare(std::move(sources), {}, task)).store(mind, {}, task));
  return {};
}

Result<void> remember_text(Mind& mind, const std::string& text) {
  Task task;
  TRY(remember(mind, {.text = text, .judges = Judges{}}, task));
  return {};
}

Result<void> consolidate_without_model(Mind& mind) {
  Task task;
  const LanguageModels none;
  const Settings settings{.entailment_model = "none"};
  const ModelStore store(mind.files().home / "models", settings.model_hub, real_network(true));
  EntailmentModel entailer(store, settings, true);
  TRY(consolidate(mind, {none, {.entailer = &entailer}}, task));
  return {};
}

Result<bool> forget_matching(Mind& mind, const std::string& word) {
  Task task;
  return TRY(forget(mind, {.selection = {.matching = word}}, task)).pending.empty();
}

Result<std::vector<std::string>> items_in(Mind& mind) {
  Task task;
  const Transaction snapshot = TRY(mind.read());
  const Items all(mind.store(), Scope::everything());
  std::vector<std::string> lines;
  for (const ItemRow& row : TRY(all.list({}))) {
    const std::optional<Item> item = TRY(all.load_if_whole(row, task));
    lines.push_back(fmt("{} {} {}", name_of(row.kind), std::to_underlying(row.status),
                        item ? item->text() : "(damaged)"));
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace keepstone
