#include "harvest/json_formats.h"

#include <array>
#include <vector>

#include "harvest/json_records.h"

namespace keepstone {
namespace {

/// The universal format is what is left when none of these knows the file.
const auto kSpecificFormats = std::to_array(
    {&kChatGpt, &kClaude, &kClaudeCode, &kCodex, &kGeminiJson, &kPerplexity, &kMcpMemory});

/// How much is read before giving up on the specific formats.
constexpr std::size_t kMostRecordsSampled = 64;
constexpr std::size_t kMostBytesSampled = 16'000'000;

class JsonFile {
 public:
  explicit JsonFile(Reading& reading) : reading_(reading) {}

  Result<void> read(Stream& text) {
    JsonRecords records(text);
    while (const auto record = TRY(records.next())) TRY(reader_ ? read(*record) : sample(*record));
    if (!reader_) TRY(begin(kUniversalJson));
    return reader_->finish();
  }

 private:
  struct Sampled {
    std::string text;
    JsonRecord record;
  };

  Result<void> sample(const JsonRecord& record) {
    const JsonValue value = parser_.parse(record.text).value_or(JsonValue());
    const auto* known = std::ranges::find_if(
        kSpecificFormats, [&](const JsonFormat* format) { return format->recognises(value); });
    sampled_bytes_ += record.text.size();
    if (known == kSpecificFormats.end() && sampled_.size() < kMostRecordsSampled &&
        sampled_bytes_ < kMostBytesSampled) {
      sampled_.push_back({std::string(record.text), record});
      return {};
    }
    TRY(begin(known != kSpecificFormats.end() ? **known : kUniversalJson));
    return read(record);
  }

  Result<void> begin(const JsonFormat& format) {
    reading_.format = format.format;
    reader_ = format.start(reading_);
    for (Sampled& earlier : std::exchange(sampled_, {})) {
      earlier.record.text = earlier.text;
      TRY(read(earlier.record));
    }
    return {};
  }

  Result<void> read(const JsonRecord& record) {
    if (const auto value = parser_.parse(record.text)) return reader_->read(*value, record.place);
    reading_.skip(record.place,
                  record.is_cut_short
                      ? "the file ends before it does, so the file was cut short or a bracket or "
                        "quote is missing; download or save it again"
                      : "it is not valid JSON; mend it there, or export the file again");
    return {};
  }

  Reading& reading_;
  JsonReader parser_;
  std::unique_ptr<RecordReader> reader_;
  std::vector<Sampled> sampled_;
  std::size_t sampled_bytes_ = 0;
};

}  // namespace

Result<void> read_json(Stream& text, Reading& reading) { return JsonFile(reading).read(text); }

}  // namespace keepstone
