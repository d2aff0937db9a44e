#include "recall/aliases.h"

#include <algorithm>

#include "memory/backlog.h"
#include "memory/entities.h"

namespace keepstone {
namespace {

/// Each costs a search.
constexpr std::size_t kMostRewordings = 3;
constexpr std::size_t kMostWordsRead = 64;
constexpr std::size_t kMostWordsInAName = 4;
/// For each name, the newest.
constexpr std::int64_t kMostFacts = 1000;

class Reworder {
 public:
  Reworder(Store& store, Scope scope, const Query& query, Entities entities)
      : store_(store), scope_(scope), query_(query), entities_(std::move(entities)) {}

  Result<std::vector<Rewording>> run() && {
    std::vector<Token> words = store_.analyzer.tokens(query_.text);
    words.resize(std::min(words.size(), kMostWordsRead));
    for (std::size_t first = 0; first < words.size(); ++first) {
      // The longest name wins, so that "Ana Lima" is not read as "Ana".
      for (std::size_t count = std::min(kMostWordsInAName, words.size() - first); count > 0;
           --count) {
        const ByteRange range{words[first].range.begin, words[first + count - 1].range.end};
        if (range.end <= range.begin || (count == 1 && words[first].is_stop_word)) continue;
        const ByteRange name = without_possessive(range);
        if (!TRY(is_a_name(name.of(query_.text)))) continue;
        TRY(reword(name));
        first += count - 1;
        break;
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] ByteRange without_possessive(ByteRange range) const {
    for (const std::string_view ending : {"'s", "’s"}) {
      if (range.of(query_.text).ends_with(ending)) range.end -= ending.size();
    }
    return range;
  }

  Result<std::vector<ItemRow>> filed_under(std::string_view name, std::int64_t limit) {
    const Tag tag = name_tag(store_, name);
    std::vector<ItemRow> rows = TRY(bearing(store_, scope_, tag, Naming::mention, limit));
    rows.append_range(TRY(bearing(store_, scope_, tag, Naming::speaker, limit)));
    return rows;
  }

  Result<bool> is_a_name(std::string_view words) {
    if (entities_.is_ruled_on(words) || entities_.resolve(words) != words) return true;
    return !TRY(filed_under(words, 1)).empty();
  }

  Result<void> reword(ByteRange range) {
    const std::string_view text = query_.text;
    const Tag asked = name_tag(store_, range.of(text));
    const Tag chief = name_tag(store_, entities_.resolve(range.of(text)));
    for (std::string& name : entities_.names_of(range.of(text))) {
      if (found_.size() == kMostRewordings) break;
      if (name_tag(store_, name) == asked || std::ranges::contains(found_, name, &Rewording::name))
        continue;
      // A split may have given some of this name's facts to another entity.
      const bool is_shared = entities_.is_ruled_on(name);
      Rewording rewording;
      for (const ItemRow& row : TRY(filed_under(name, kMostFacts))) {
        if (!is_shared ||
            name_tag(store_, entities_.resolve(
                                 name, TRY(store_.log.read_envelope(row.position)).id)) == chief)
          rewording.facts.insert(row.position);
      }
      if (rewording.facts.empty()) continue;
      rewording.query = TRY(understand(
          store_, fmt("{}{}{}", text.substr(0, range.begin), name, text.substr(range.end)),
          query_.now));
      rewording.name = std::move(name);
      found_.push_back(std::move(rewording));
    }
    return {};
  }

  Store& store_;
  Scope scope_;
  const Query& query_;
  Entities entities_;
  std::vector<Rewording> found_;
};

}  // namespace

Result<std::vector<Rewording>> rewordings_of(Store& store, Scope scope, const Query& query) {
  if (TRY(records_of(store, kEntityEvent)).empty()) return std::vector<Rewording>();
  return Reworder(store, scope, query, TRY(Entities::load(store, scope))).run();
}

}  // namespace keepstone
