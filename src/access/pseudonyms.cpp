#include "access/pseudonyms.h"

#include <ranges>

#include "base/text.h"

namespace keepstone {
namespace {

/// With a dot, which no token's or mind's name has.
constexpr std::string_view kPseudonymPrefix = "anon.";

bool is_named(std::string_view who) {
  return !who.empty() && who != kKeepstoneItself && who != kUnknownCaller;
}

std::vector<std::string> each_mind(std::string_view minds) {
  return std::ranges::to<std::vector<std::string>>(std::views::split(minds, ' '));
}

}  // namespace

Result<Pseudonyms> Pseudonyms::load(Database& db) {
  Pseudonyms all;
  Rows rows = TRY(db.query("SELECT pseudonym, name FROM pseudonyms"));
  while (TRY(rows.next())) {
    auto& name = all.names[std::string(rows.bytes(0))];
    if (!rows.is_null(1)) name = rows.bytes(1);
  }
  return all;
}

Result<void> Pseudonyms::conceal(Access& entry, Database& db, const Effects& effects) {
  const auto pseudonym_of = [&](const std::string& name) -> Result<std::string> {
    for (const auto& [pseudonym, known] : names) {
      if (known == name) return pseudonym;
    }
    std::string pseudonym = fmt("{}{}", kPseudonymPrefix, to_hex(bytes_of(effects.random<6>())));
    TRY(db.run("INSERT INTO pseudonyms VALUES (?, ?)", {pseudonym, name}));
    names.emplace(pseudonym, name);
    return pseudonym;
  };
  if (is_named(entry.who)) entry.who = TRY(pseudonym_of(entry.who));
  if (!entry.about.empty()) entry.about = TRY(pseudonym_of(entry.about));
  std::vector<std::string> minds = each_mind(entry.minds);
  for (std::string& mind : minds) mind = TRY(pseudonym_of(mind));
  entry.minds = join(minds, " ");
  return {};
}

void Pseudonyms::reveal(Access& entry) const {
  const auto put_name = [&](std::string& pseudonym) {
    if (const auto found = names.find(pseudonym); found != names.end() && found->second)
      pseudonym = *found->second;
  };
  put_name(entry.who);
  put_name(entry.about);
  std::vector<std::string> minds = each_mind(entry.minds);
  std::ranges::for_each(minds, put_name);
  entry.minds = join(minds, " ");
}

Result<void> erase_name(Registry& registry, const std::string& name) {
  if (!registry.exists()) return {};
  TRY(registry.write([&](Database& db) -> Result<void> {
    TRY(db.run("DELETE FROM seen WHERE who = ?", {name}));
    TRY(db.run("DELETE FROM jobs WHERE name = 'recording of ' || ?", {name}));
    return db.run("UPDATE pseudonyms SET name = NULL WHERE name = ?", {name});
  }));
  return registry.scrub();
}

}  // namespace keepstone
