#include "base/text_map.h"
#include "harvest/json_fields.h"
#include "harvest/json_formats.h"
#include "harvest/readers/universal.h"

namespace keepstone {
namespace {

/// The array that makes this object a conversation, or a list of them, rather than a message.
JsonValue list_in(const JsonValue& record) {
  for (const auto& [name, value] : record.members()) {
    const std::string key = fold_case(name);
    if (value.is_array() && (key == "messages" || key == "conversations" || key == "conversation" ||
                             key == "turns" || key == "history" || key == "data")) {
      return value;
    }
  }
  return {};
}

class UniversalJsonReader : public RecordReader {
 public:
  explicit UniversalJsonReader(Reading& reading) : reading_(reading), rows_(reading) {}

  Result<void> read(const JsonValue& record, std::string_view place) override {
    return read(record, {}, place, 0);
  }

  Result<void> finish() override {
    if (!saw_text_field_ && !fields_.empty()) return no_text_field(fields_);
    return rows_.finish();
  }

 private:
  /// `shared` is what the enclosing conversation gives to each of its messages.
  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepest.
  Result<void> read(const JsonValue& record, const UniversalRow& shared, std::string_view place,
                    int depth) {
    constexpr int kDeepest = 3;
    if (!record.is_object() && !record.is_array()) {
      reading_.skip(place, "it is not an object");
      return {};
    }
    UniversalRow row;
    gather(record, row);
    const JsonValue list = record.is_array() ? record : list_in(record);
    if (list.is_missing() || !row[Column::text].empty() || depth == kDeepest) {
      inherit(shared, row);
      return rows_.add(row, place);
    }
    const UniversalRow conversation = as_conversation(row);
    int number = 0;
    for (const JsonValue& entry : list.elements()) {
      TRY(read(entry, conversation, fmt("{}, entry {}", place, ++number), depth + 1));
    }
    return {};
  }

  /// Every record repeats the same few names.
  std::optional<ColumnMatch> column_of(std::string_view name) {
    constexpr std::size_t kMostKnown = 1000;
    if (const auto known = columns_.find(name); known != columns_.end()) return known->second;
    if (columns_.size() == kMostKnown) columns_.clear();
    return columns_.emplace(name, column_named(name)).first->second;
  }

  void gather(const JsonValue& record, UniversalRow& row) {
    constexpr std::size_t kMostFieldsNoted = 100;
    for (const auto& [name, value] : record.members()) {
      if (!saw_text_field_ && fields_.size() < kMostFieldsNoted) fields_.emplace(name);
      const std::optional<ColumnMatch> match = column_of(name);
      if (!match) continue;
      saw_text_field_ = saw_text_field_ || match->column == Column::text;
      if (!value.is_object()) {
        row.offer(*match,
                  match->column == Column::text ? text_of_blocks(value) : value.scalar_text());
      } else if (match->column == Column::text || match->column == Column::speaker) {
        row.offer({Column::role, kLastResort}, value["role"].scalar_text());
        row.offer(*match, match->column == Column::text
                              ? text_of_blocks(
                                    first_given({value["text"], value["content"], value["parts"]}))
                              : value["name"].scalar_text());
      }
    }
    row.offer({Column::role, kLastResort},
              role_named(record["type"].string()).empty() ? "" : record["type"].scalar_text());
    row.offer({Column::text, kLastResort}, text_of_blocks(record["parts"]));
    saw_text_field_ = saw_text_field_ || !row[Column::text].empty();
  }

  UniversalRow as_conversation(const UniversalRow& own) {
    UniversalRow shared = own;
    shared.offer({Column::conversation, kLastResort}, own[Column::id]);
    shared.offer({Column::title, kLastResort}, own[Column::speaker]);
    // The first stays nameless, like the one conversation of a flat file.
    if (!shared[Column::conversation].empty() || !shared[Column::title].empty()) return shared;
    if (++nameless_ > 1) shared.offer({Column::conversation, 0}, std::to_string(nameless_));
    return shared;
  }

  static void inherit(const UniversalRow& shared, UniversalRow& row) {
    const auto take = [&](Column column) { row.offer({column, kLastResort}, shared[column]); };
    take(Column::conversation);
    take(Column::title);
    if (row[Column::date].empty() && row[Column::time].empty()) take(Column::timestamp);
    if (row[Column::time].empty()) take(Column::date);
  }

  static constexpr std::size_t kLastResort = SIZE_MAX;

  Reading& reading_;
  UniversalRows rows_;
  TextMap<std::optional<ColumnMatch>> columns_;
  bool saw_text_field_ = false;
  std::set<std::string> fields_;
  std::int64_t nameless_ = 0;
};

}  // namespace

const JsonFormat kUniversalJson = {kUniversal, [](const JsonValue&) { return true; },
                                   start_reader<UniversalJsonReader>};

}  // namespace keepstone
