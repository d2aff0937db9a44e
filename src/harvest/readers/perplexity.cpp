#include <algorithm>

#include "base/regex.h"
#include "harvest/json_fields.h"
#include "harvest/json_formats.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestTitle = 80;

/// The official export and two browser extensions each spell a thread differently.
JsonValue entries_of(const JsonValue& thread) {
  return first_given({thread["entries"], thread["conversations"]});
}

bool is_entry(const JsonValue& entry) {
  return entry["query_str"].is_string() ||
         (entry["query"].is_string() && entry["answer"].type() != JsonValue::Type::absent);
}

bool is_thread(const JsonValue& record) {
  return (record["context_uuid"].is_string() && record["entries"].is_array()) ||
         std::ranges::any_of(entries_of(record).elements(), is_entry);
}

bool is_of_perplexity(const JsonValue& record) {
  return is_thread(record) || std::ranges::any_of(record["conversations"].elements(), is_thread);
}

/// Drops numbers such as [1], which cite a list that the export lacks. Code and links keep theirs.
std::string without_citations(std::string_view answer) {
  // All but the last alternative match what is to be passed over: code, and an index into a name.
  static const Regex kCitationOrKept(R"((?xs) ```.*?(?:```|\z) | ~~~.*?(?:~~~|\z) | `[^`\n]*`
      | (?m:^)(?:\ {4}|\t)[A-Za-z_][^\n]* | \b(?:\w+[._][A-Za-z_]\w*|[a-z])(?:\[\d+\])+
      | \ ?\[[1-9]\d{0,2}\])");
  std::string text;
  std::size_t at = 0;
  for (const ByteRange& found : kCitationOrKept.find_all(answer)) {
    if (!found.of(answer).starts_with('[') && !found.of(answer).starts_with(" [")) continue;
    const bool is_link = answer.substr(found.end).starts_with('(');
    text += ByteRange{at, is_link ? found.end : found.begin}.of(answer);
    at = found.end;
  }
  return text.append(answer.substr(at));
}

std::string answer_of(const JsonValue& entry) {
  if (entry["answer"].is_string()) return std::string(entry["answer"].string());
  // An answer comes in several blocks that repeat it, of which the longest is whole.
  std::string longest;
  for (const JsonValue& block : entry["blocks"].elements()) {
    const JsonValue markdown = block["markdown_block"];
    std::string text(markdown["answer"].string());
    for (const JsonValue& chunk :
         text.empty() ? markdown["chunks"].elements() : std::vector<JsonValue>()) {
      text += chunk.string();
    }
    if (text.size() > longest.size()) longest = std::move(text);
  }
  return longest;
}

class PerplexityReader : public RecordReader {
 public:
  explicit PerplexityReader(Reading& reading) : reading_(reading) {}

  Result<void> read(const JsonValue& record, std::string_view place) override {
    if (is_thread(record) || !record["conversations"].is_array()) return read_thread(record, place);
    for (const JsonValue& thread : record["conversations"].elements())
      TRY(read_thread(thread, place));
    return {};
  }

 private:
  Result<void> read_thread(const JsonValue& thread, std::string_view place) {
    const std::vector<JsonValue> entries = entries_of(thread).elements();
    if (!thread.is_object() ||
        (!entries_of(thread).is_missing() && !entries_of(thread).is_array())) {
      reading_.skip(place, "it is not a well-formed thread");
    }
    if (entries.empty()) return {};
    const JsonValue about = first_given({thread["thread_metadata"], thread["metadata"], thread});
    std::string title =
        collapse_space(first_given({thread["context_title"], about["title"], about["thread_title"],
                                    entries.front()["thread_title"]})
                           .string());
    if (title.size() > kLongestTitle)
      title = title.substr(0, character_start(title, kLongestTitle)) + "…";
    const Record context{
        .conversation_id =
            first_given({about["context_uuid"], entries.front()["context_uuid"], about["thread_id"],
                         about["uuid"], about["id"], about["url"]})
                .scalar_text(),
        .title = title,
        .conversation_time =
            machine_time(first_given({about["created_at"], about["thread_created_at"]}))
                .transform(&WrittenTime::instant)};

    int number = 0;
    for (const JsonValue& entry : entries) {
      const std::string_view question = first_given({entry["query"], entry["query_str"]}).string();
      if (question.empty()) reading_.skip(place, "one of its entries has no question");
      ++number;
      for (const std::string_view role : {"user", "assistant"}) {
        Record record = context;
        record.role = role;
        record.text = role == "user" ? std::string(question) : without_citations(answer_of(entry));
        record.id = first_given({entry["entry_uuid"], entry["uuid"]}).scalar_text();
        record.time = machine_time(first_given(
            {entry["created_at"], entry["entry_created_datetime"], entry["timestamp"]}));
        // The sources agree on a thread's id, but not on its entries' ids or times.
        const std::string thread_key =
            context.conversation_id.empty()
                ? fmt("{} {}", record.time.value_or(WrittenTime{}).portable(), record.text)
                : context.conversation_id;
        record.identity = fmt("{} {} {} {}", thread_key, number, role, collapse_space(question));
        TRY(reading_.add(std::move(record), place));
      }
    }
    return {};
  }

  Reading& reading_;
};

}  // namespace

const JsonFormat kPerplexity = {
    {"perplexity", true}, is_of_perplexity, start_reader<PerplexityReader>};

}  // namespace keepstone
