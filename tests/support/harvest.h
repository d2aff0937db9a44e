#pragma once

#include <string>
#include <vector>

#include "harvest/formats.h"
#include "support/support.h"

namespace keepstone {

/// What a reader made of a file.
struct Harvested {
  std::vector<Record> records;
  std::vector<std::string> warnings;
  std::string format;
  std::string outcome;

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> all;
    all.reserve(records.size());
    for (const Record& record : records) all.push_back(record.text);
    return all;
  }

  /// "role|speaker|time|text" for each.
  [[nodiscard]] std::vector<std::string> lines() const {
    std::vector<std::string> all;
    all.reserve(records.size());
    for (const Record& record : records) {
      all.push_back(fmt("{}|{}|{}|{}", record.role, record.speaker,
                        record.occurred_at.transform(format_time).value_or(""), record.text));
    }
    return all;
  }
};

/// Reads `content` as a file that arrives `piece` bytes at a time.
inline Harvested harvest(std::string_view content, const std::string& name = "file",
                         ReadOptions options = {}, std::size_t piece = SIZE_MAX) {
  Harvested result;
  Reading reading({.name = name, .location = "/" + name, .was_named = true}, std::move(options),
                  [&](const Reading&, Record record) {
                    result.records.push_back(std::move(record));
                    return Result<void>();
                  });
  Stream raw([&, source = source_of(content)](std::span<char> into) mutable {
    return source(into.first(std::min(piece, into.size())));
  });
  result.outcome = outcome(read_source_file(raw, reading));
  result.warnings = reading.warnings();
  result.format = reading.format.name;
  return result;
}

}  // namespace keepstone
