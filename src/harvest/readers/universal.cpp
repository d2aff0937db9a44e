#include "harvest/readers/universal.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace keepstone {
namespace {

// Indexed by Column. Surer spellings come first.
constexpr std::array<std::string_view, kColumnCount> kSpellings = {
    " text content message messagetext messagecontent body msg utterance value ",
    " role authorrole senderrole messagerole ",
    " speaker speakername sender sendername author authorname from username name ",
    " timestamp createdat createtime creationtime datetime sentat created ts ",
    " date day ",
    " time ",
    " id messageid msgid uuid ",
    " conversationid conversation chatid threadid sessionid convid chat thread session ",
    " title conversationtitle chattitle subject "};

constexpr std::string_view kUserRoles = " user human me you customer prompter ";
constexpr std::string_view kAssistantRoles =
    " assistant ai model bot gpt chatbot chatgpt gemini copilot agent ";
constexpr std::string_view kMachineRoles =
    " system tool function developer toolresult tooluse toolcall functioncall functionresult "
    "ipython ";

std::string as_word(std::string_view name) {
  std::string word = fold_case(name.substr(0, 64));
  std::erase_if(word,
                [](char c) { return c < 'a' && std::string_view(" \t\r\n_-.:\"").contains(c); });
  return ' ' + word + ' ';
}

/// A spreadsheet's count of days since 1899-12-30, between 1954 and 2119.
std::optional<WrittenTime> spreadsheet_time(std::string text) {
  constexpr double kDaysBefore1970 = 25569;
  constexpr double kSecondsInADay = 86400;
  std::ranges::replace(text, ',', '.');
  const double days = parse_number(text).value_or(0);
  if (days < 20000 || days > 80000) return std::nullopt;
  return WrittenTime{std::llround((days - kDaysBefore1970) * kSecondsInADay) * kSecond};
}

bool means_unknown(std::string_view time) {
  return std::string_view("  0 00 null none nan nat n/a na unknown ").contains(as_word(time));
}

}  // namespace

std::string_view role_named(std::string_view value) {
  const std::string word = as_word(value);
  if (kUserRoles.contains(word)) return "user";
  if (kAssistantRoles.contains(word)) return "assistant";
  return kMachineRoles.contains(word) ? "machine" : "";
}

std::optional<ColumnMatch> column_named(std::string_view name) {
  const std::string word = as_word(name.substr(0, name.find('(')));
  for (std::size_t column = 0; column < kSpellings.size(); ++column) {
    if (const std::size_t rank = kSpellings[column].find(word); rank != std::string_view::npos) {
      return ColumnMatch{static_cast<Column>(column), rank};
    }
  }
  return std::nullopt;
}

void UniversalRow::offer(const ColumnMatch& match, std::string value) {
  const std::size_t column = std::to_underlying(match.column);
  if (trim(value).empty() || (!values_[column].empty() && ranks_[column] <= match.rank)) return;
  values_[column] = match.column == Column::text ? std::move(value) : std::string(trim(value));
  ranks_[column] = match.rank;
}

std::optional<WrittenTime> UniversalRows::time_of(const UniversalRow& row, std::string_view place) {
  std::string text = row[Column::timestamp];
  if (text.empty()) text = trim(row[Column::date] + " " + row[Column::time]);
  if (means_unknown(text)) return std::nullopt;
  if (const auto order = reading_->options.date_order) {
    if (const auto time = parse_time(text, *order)) return time;
  } else {
    const auto day_first = parse_time(text, DateOrder::day_first);
    const bool starts_with_year = text.find_first_not_of("0123456789") >= 4;
    const auto month_first =
        starts_with_year ? day_first : parse_time(text, DateOrder::month_first);
    if (day_first != month_first) {
      std::string& one_way_at = day_first ? day_first_at_ : month_first_at_;
      std::string& first_seen = day_first && month_first ? ambiguous_at_ : one_way_at;
      if (first_seen.empty()) first_seen = place;
    }
    if (day_first || month_first) return day_first ? day_first : month_first;
  }
  if (const auto time = spreadsheet_time(text)) return time;
  reading_->warn(place,
                 "the time cannot be read, so a neighbour's was used if there is one; write times "
                 "like 2026-03-04T10:00:00Z");
  return std::nullopt;
}

Result<void> UniversalRows::add(const UniversalRow& row, std::string_view place) {
  Record record{.text = row[Column::text],
                .role = std::string(role_named(row[Column::role])),
                .speaker = row[Column::speaker],
                .id = row[Column::id],
                .conversation_id = row[Column::conversation],
                .title = row[Column::title]};
  // Either column may hold a role or a name.
  if (record.role.empty() && record.speaker.empty()) record.speaker = row[Column::role];
  if (row[Column::role].empty() && !role_named(record.speaker).empty()) {
    record.role = role_named(std::exchange(record.speaker, {}));
  }
  if (record.role.empty()) record.role = "user";
  if (record.role == "machine") {
    reading_->skip(place, "a system or tool message is not part of the conversation");
  } else if (record.text.empty()) {
    reading_->skip(place, "it has no text");
  } else {
    record.time = time_of(row, place);
    return reading_->add(std::move(record), place);
  }
  return {};
}

Result<void> UniversalRows::finish() {
  if (ambiguous_at_.empty()) return {};
  if (day_first_at_.empty() == month_first_at_.empty()) {
    return fail(Errc::ambiguous,
                "{}: the date could be day first or month first, and the other dates do not settle "
                "it. Add `--date-order day-first` or `--date-order month-first`.",
                ambiguous_at_);
  }
  reading_->options.date_order =
      day_first_at_.empty() ? DateOrder::month_first : DateOrder::day_first;
  return {};
}

std::unexpected<Error> no_text_field(const std::set<std::string>& fields) {
  constexpr std::size_t kMostListed = 20;
  constexpr std::size_t kLongestName = 32;
  std::vector<std::string> names;
  for (const std::string& field : fields) {
    const bool is_name = !field.empty() && field.size() <= kLongestName &&
                         std::ranges::count(field, ' ') <= 1 && !field.ends_with('.');
    if (is_name && names.size() < kMostListed) names.push_back(field);
  }
  return fail(Errc::not_found,
              "no field holds the text{}. Name that field text, content or message.",
              names.empty() ? "" : fmt(" (found: {})", join(names, ", ")));
}

}  // namespace keepstone
