#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/dates.h"
#include "base/result.h"
#include "base/text_map.h"
#include "harvest/source_file.h"
#include "memory/item.h"

namespace keepstone {

/// One thing that a file says.
struct Record {
  Kind kind = Kind::message;
  std::string text;
  std::string role;
  std::string speaker;
  /// The model that wrote it.
  std::string model;
  /// As the file gives them. Either may be empty.
  std::string id;
  std::string conversation_id;
  std::string title;
  /// Its own time, and its conversation's.
  std::optional<WrittenTime> time;
  std::optional<Time> conversation_time;
  /// Set by `Reading`: its own time, else a neighbour's, else its conversation's.
  std::optional<Time> occurred_at;

  /// The project that the file says it belongs to.
  std::string project;
  /// The folder that an agent was working in.
  std::string folder;
  /// What tells it from every other record of its source, where its ids do not.
  std::string identity;
  /// The identity that it would have if it had been recorded as it was said.
  std::string live_identity;
  /// Whether a model wrote it about the person, rather than to them.
  bool is_inferred = false;

  /// Where a document lives, so that what is found there later is its next version.
  std::string locator;
  /// Whether that place holds its present state, as a file does and an export may not.
  bool is_live = false;
  /// Whether a document belongs to the message before it, and is forgotten with that.
  bool is_attachment = false;
  /// More fields for its body, such as a document's title.
  Fields details;
  /// Names of files beside it that it shows or links to.
  std::vector<std::string> assets;

  /// Tells the conversations of one file apart.
  [[nodiscard]] const std::string& conversation_key() const {
    return conversation_id.empty() ? title : conversation_id;
  }
};

/// `context` gives it the time, conversation and project of a message.
[[nodiscard]] Record document(std::string title, std::string text, Record context = {});

/// A document that holds a file's bytes, and whose text describes them. Textless if there are none.
[[nodiscard]] Record attached_file(Record context, const std::string& name, std::string bytes);

/// What the owner has said about files that cannot say it themselves.
struct ReadOptions {
  std::optional<DateOrder> date_order;
  /// An ICU name, such as "shift_jis". Empty to go by the bytes.
  std::string encoding;
  bool include_unremembered = false;
  bool keep_attachments = false;
};

/// A kind of file. Its name is stored as each item's source.
struct Format {
  std::string_view name;
  /// Whether it comes in a vendor's export, among account files that are not memories.
  bool is_export = false;
};

/// One file being read: a reader hands it records and troubles. A place is such as "line 12".
class Reading {
 public:
  using Sink = std::function<Result<void>(const Reading&, Record)>;

  Reading(SourceFile source, ReadOptions read_options, Sink sink)
      : file(std::move(source)), options(std::move(read_options)), sink_(std::move(sink)) {}

  /// A record with no text is dropped without a word.
  [[nodiscard]] Result<void> add(Record record, std::string_view place);
  /// Call it when the file has ended.
  [[nodiscard]] Result<void> finish();

  /// Reasons are fixed sentences, never the file's text. Like ones are counted together.
  void skip(std::string_view place, std::string_view reason);
  void warn(std::string_view place, std::string_view reason);

  [[nodiscard]] std::int64_t records() const { return records_; }
  [[nodiscard]] std::int64_t skipped() const { return skipped_; }
  [[nodiscard]] std::vector<std::string> warnings() const;

  SourceFile file;
  Format format;
  /// A reader may settle what was left open, for a second reading to use.
  ReadOptions options;

 private:
  struct Trouble {
    std::string reason;
    std::vector<std::string> first_places;
    std::int64_t count = 0;
  };

  [[nodiscard]] Result<void> release_undated(std::optional<Time> neighbour);

  Sink sink_;
  std::int64_t records_ = 0;
  std::int64_t skipped_ = 0;
  std::vector<Trouble> troubles_;
  TextMap<Time> latest_in_conversation_;
  /// The first records of a conversation, waiting for a neighbour with a time.
  std::vector<Record> undated_;
  std::size_t undated_bytes_ = 0;
};

}  // namespace keepstone
