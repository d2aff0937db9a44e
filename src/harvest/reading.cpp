#include "harvest/reading.h"

#include <algorithm>

#include "harvest/limits.h"
#include "memory/injection.h"

namespace keepstone {
namespace {

constexpr std::size_t kPlacesListed = 3;
constexpr std::size_t kMostUndatedBytes = 4'000'000;
/// Names and ids are stored with every message, so a runaway one is cut.
constexpr std::size_t kLongestLabel = 500;

void shorten(std::string& label) {
  if (label.size() > kLongestLabel) label.resize(character_start(label, kLongestLabel));
}

}  // namespace

Record document(std::string title, std::string text, Record context) {
  context.kind = Kind::document;
  context.text = std::move(text);
  shorten(title);
  context.details[std::string(field::kTitle)] = well_formed(title);
  return context;
}

Record attached_file(Record context, const std::string& name, std::string bytes) {
  const std::string about =
      fmt("Attached file: {} ({})", well_formed(name), format_size(std::ssize(bytes)));
  Record record = document(name, bytes.empty() ? "" : about, std::move(context));
  record.details[std::string(field::kData)] = std::move(bytes);
  record.is_attachment = true;
  return record;
}

Result<void> Reading::add(Record record, std::string_view place) {
  if (record.text.contains('\0')) std::erase(record.text, '\0');
  if (record.kind != Kind::document) remove_injected(record.text);
  if (!options.keep_attachments) record.assets.clear();
  // A photograph sent without a word still needs a message to belong to.
  if (trim(record.text).empty() && record.kind == Kind::message && !record.assets.empty())
    record.text = "[attachment]";
  if (trim(record.text).empty()) return {};
  const auto data = record.details.find(field::kData);
  if (record.text.size() > kLargestText ||
      (data != record.details.end() && data->second.size() > kLargestText)) {
    skip(place, fmt("it is over {}", format_size(kLargestText)));
    return {};
  }
  for (std::string* label :
       {&record.speaker, &record.model, &record.id, &record.conversation_id, &record.title}) {
    shorten(*label);
  }
  ++records_;
  if (record.kind == Kind::document && record.conversation_key().empty()) {
    record.occurred_at = record.time.transform(&WrittenTime::instant);
    return sink_(*this, std::move(record));
  }

  if (!undated_.empty() && (undated_.back().conversation_key() != record.conversation_key() ||
                            undated_bytes_ > kMostUndatedBytes)) {
    TRY(release_undated(std::nullopt));
  }
  if (record.time) {
    record.occurred_at = latest_in_conversation_[record.conversation_key()] =
        record.time->instant();
    TRY(release_undated(record.occurred_at));
  } else if (const auto latest = latest_in_conversation_.find(record.conversation_key());
             latest != latest_in_conversation_.end()) {
    record.occurred_at = latest->second;
  } else {
    undated_bytes_ += sizeof record + record.text.size();
    undated_.push_back(std::move(record));
    return {};
  }
  return sink_(*this, std::move(record));
}

Result<void> Reading::release_undated(std::optional<Time> neighbour) {
  undated_bytes_ = 0;
  for (Record& record : std::exchange(undated_, {})) {
    record.occurred_at = neighbour ? neighbour : record.conversation_time;
    TRY(sink_(*this, std::move(record)));
  }
  return {};
}

Result<void> Reading::finish() { return release_undated(std::nullopt); }

void Reading::skip(std::string_view place, std::string_view reason) {
  ++skipped_;
  warn(place, fmt("skipped, because {}", reason));
}

void Reading::warn(std::string_view place, std::string_view reason) {
  auto trouble = std::ranges::find(troubles_, reason, &Trouble::reason);
  if (trouble == troubles_.end()) trouble = troubles_.insert(trouble, {std::string(reason)});
  if (trouble->first_places.size() < kPlacesListed) trouble->first_places.emplace_back(place);
  ++trouble->count;
}

std::vector<std::string> Reading::warnings() const {
  std::vector<std::string> sentences;
  for (const auto& [reason, places, count] : troubles_) {
    const std::int64_t more = count - std::ssize(places);
    sentences.push_back(fmt("{}{}: {}.", join(places, "; "),
                            more > 0 ? fmt(" and {} more", with_commas(more)) : "", reason));
  }
  return sentences;
}

}  // namespace keepstone
