#include <algorithm>

#include "harvest/html.h"
#include "harvest/json_fields.h"
#include "harvest/json_formats.h"
#include "harvest/readers/gemini.h"

namespace keepstone {
namespace {

/// Of any Google product, so that a search history is not taken for messages.
bool is_activity(const JsonValue& record) {
  return record["title"].is_string() && record["time"].is_string() &&
         (record["header"].is_string() || record["products"].is_array());
}

bool names_gemini(const JsonValue& value) { return value.string().contains("Gemini"); }

class GeminiJsonReader : public RecordReader {
 public:
  explicit GeminiJsonReader(Reading& reading) : reading_(reading), history_(reading) {}

  Result<void> read(const JsonValue& record, std::string_view place) override {
    if (!record.is_object()) reading_.skip(place, "it is not an object");
    if (!names_gemini(record["header"]) &&
        std::ranges::none_of(record["products"].elements(), names_gemini))
      return {};
    GeminiActivity activity{.title = std::string(record["title"].string()),
                            .time = machine_time(record["time"]).transform(&WrittenTime::instant)};
    for (const JsonValue& part : record["safeHtmlItem"].elements()) {
      append_part(activity.answer, html_to_text(part["html"].string()).text);
    }
    std::vector<std::string_view> links = {record["titleUrl"].string()};
    for (const JsonValue& detail : record["details"].elements())
      links.push_back(detail["url"].string());
    for (const std::string_view link : links) {
      if (link.contains("/app/")) activity.link = link;
    }
    for (const JsonValue& file : record["attachedFiles"].elements())
      activity.files.emplace_back(file.string());
    return history_.add(activity);
  }

  Result<void> finish() override { return history_.finish(); }

 private:
  Reading& reading_;
  GeminiHistory history_;
};

}  // namespace

const JsonFormat kGeminiJson = {kGemini, is_activity, start_reader<GeminiJsonReader>};

}  // namespace keepstone
