#include "harvest/intake.h"

namespace keepstone {
namespace {

/// A batch holds the writers' lock for about a fifth of a second.
constexpr std::size_t kRecordsPerBatch = 4096;
constexpr std::size_t kBytesPerBatch = 2'000'000;

/// What the log holds of one origin.
struct Earlier {
  bool is_known = false;
  /// An event of it that has not been erased.
  std::optional<Position> kept;
};

Result<Earlier> look_up(const EventLog& log, const Origin& origin) {
  Earlier earlier;
  for (const Position position : TRY(log.with_origin(origin))) {
    earlier.is_known = true;
    if (TRY(log.has_body(position))) earlier.kept = position;
  }
  return earlier;
}

}  // namespace

Intake::Intake(Mind& mind, Filing filing, Task& task)
    : mind_(&mind), filing_(std::move(filing)), task_(&task), run_(Id::generate(mind.effects())) {}

void Intake::begin_file(const SourceFile& file) {
  file_ = std::make_shared<FileState>(well_formed(file.path));
}

Result<void> Intake::add(const Format& format, Record record) {
  if (!file_->origins) {
    file_->source = format.name;
    file_->origins.emplace(mind_->store().identity.secret, format.name);
  }
  batch_bytes_ += record.text.size();
  const Origin origin = file_->origins->of(record);
  batch_.push_back({std::move(record), origin, file_});
  return batch_.size() >= kRecordsPerBatch || batch_bytes_ >= kBytesPerBatch ? flush()
                                                                             : Result<void>();
}

Result<void> Intake::flush() {
  if (batch_.empty()) return {};
  IntakeCounts counts = counts_;
  batch_bytes_ = 0;
  std::vector<Waiting> batch = std::exchange(batch_, {});
  TRY(mind_->write(*task_, [&](Recorder& recorder) -> Result<void> {
    for (Waiting& waiting : batch) TRY(store(waiting, recorder, counts));
    return {};
  }));
  counts_ = counts;
  return {};
}

Result<void> Intake::store(Waiting& waiting, Recorder& recorder, IntakeCounts& counts) {
  const EventLog& log = mind_->store().log;
  const Earlier earlier = TRY(look_up(log, waiting.origin));
  Conversation& conversation = waiting.file->conversations[waiting.record.conversation_key()];
  Privacy privacy = filing_.privacy;
  if (earlier.kept && (conversation.id.empty() || !conversation.has_title)) {
    // A file that starts in the middle of a known conversation continues it.
    const Body known = log.read(*earlier.kept).value_or(Event{}).body.value_or(Body{});
    if (conversation.id.empty()) conversation.id = known.field(field::kConversation);
    privacy = std::min(privacy, known.privacy);
  }
  if (conversation.id.empty()) {
    conversation.id = waiting.file->origins->conversation_of(waiting.record, waiting.origin).text();
  }
  if (earlier.is_known && !earlier.kept) {
    ++counts.held_back;
    return {};
  }
  TRY(store_title(waiting.record, conversation, privacy, recorder));
  if (earlier.kept) {
    ++counts.unchanged;
    return {};
  }
  TRY(recorder.record({.type = name_of(waiting.record.kind),
                       .body = body_of(waiting, conversation),
                       .origin = waiting.origin}));
  ++counts.added;
  return {};
}

Body Intake::body_of(Waiting& waiting, const Conversation& conversation) const {
  Record& record = waiting.record;
  Body body{.occurred_at = record.occurred_at,
            .source_ref = waiting.file->path,
            .project = filing_.project,
            .privacy = filing_.privacy};
  if (!record.speaker.empty()) body.actors.push_back(std::move(record.speaker));
  body.set(field::kText, std::move(record.text));
  body.set(field::kRole, std::move(record.role));
  body.set(field::kModel, std::move(record.model));
  body.set(field::kSource, std::string(waiting.file->source));
  body.set(field::kSourceId, std::move(record.id));
  body.set(field::kSourceConversation, std::move(record.conversation_id));
  body.set(field::kConversation, conversation.id);
  body.set(field::kImport, run_.text());
  return body;
}

Result<void> Intake::store_title(const Record& record, Conversation& conversation, Privacy privacy,
                                 Recorder& recorder) {
  if (std::exchange(conversation.has_title, true) || trim(record.title).empty()) return {};
  const Origin origin = title_origin(mind_->store().identity.secret, conversation.id, record.title);
  if (TRY(look_up(mind_->store().log, origin)).is_known) return {};
  Body body{.project = filing_.project, .privacy = privacy};
  body.set(field::kText, record.title);
  body.set(field::kConversation, conversation.id);
  TRY(recorder.record({.type = kTitleEvent, .body = std::move(body), .origin = origin}));
  return {};
}

}  // namespace keepstone
