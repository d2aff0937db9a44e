#include "harvest/intake.h"

namespace keepstone {
namespace {

/// A batch holds the writers' lock for about a quarter of a second.
constexpr std::size_t kRecordsPerBatch = 8192;
constexpr std::size_t kBytesPerBatch = 2'000'000;

using Is = Arrival::Is;

}  // namespace

Intake::Intake(Mind& mind, Filing filing, Task& task)
    : mind_(&mind),
      filing_(std::move(filing)),
      task_(&task),
      ledger_(mind.store()),
      siblings_(Siblings::open(filing_.siblings, mind.effects())),
      run_(Id::generate(mind.effects())),
      analyzer_(mind.store().tag) {}

void Intake::begin_file(const SourceFile& file) {
  file_ = std::make_shared<FileState>(well_formed(file.path));
  siblings_.begin_file();
  if (file.is_url()) mask_secrets(file_->source_ref);
}

Result<void> Intake::add(std::string_view source, Record record) {
  if (filing_.belongs && !filing_.belongs(source, record, file_->source_ref)) return {};
  return enqueue(source, std::move(record), {});
}

Result<void> Intake::add_recording(std::string_view source, Record record,
                                   const std::function<Result<std::string>()>& transcribe) {
  if (filing_.belongs && !filing_.belongs(source, record, file_->source_ref)) return {};
  if (filing_.is_dry_run) return enqueue(source, std::move(record), {});
  TRY(flush());
  const DocumentNames names = names_of_document(mind_->store().identity.secret, record);
  const Arrival arrival = TRY([&]() -> Result<Arrival> {
    const Transaction snapshot = TRY(mind_->read());
    return judge_document(ledger_, names, record.is_live);
  }());
  const auto& kept = arrival.earlier.kept;
  if (std::ranges::any_of(filing_.gaps,
                          [&](const Gap& gap) { return gap.covers(source, record); })) {
    ++counts_.in_gaps;
  } else if (arrival.is == Is::known) {
    ++counts_.unchanged;
  } else if (arrival.is == Is::novel && TRY(siblings_.know(source, record))) {
    ++counts_.in_siblings;
  } else if (arrival.is == Is::forgotten && !filing_.readmit) {
    // Held back, which also notes where it was seen.
    TRY(enqueue(source, std::move(record), {}));
  } else {
    const bool is_renamed =
        kept && kept->body && alias_of(kept->envelope, kContentAlias) == names.content;
    if (is_renamed) record.model = kept->body->field(field::kModel);
    record.text = is_renamed ? std::string(kept->body->field(field::kText)) : TRY(transcribe());
    if (!record.text.empty()) TRY(enqueue(source, std::move(record), {}));
  }
  return flush();
}

Result<void> Intake::attach(Record file, const Owner& owner) {
  return enqueue(owner.source, std::move(file), owner);
}

Result<void> Intake::enqueue(std::string_view source, Record record, std::optional<Owner> owner) {
  const Secret& secret = mind_->store().identity.secret;
  if (!file_->origins) file_->origins.emplace(secret, source);
  Waiting waiting{.file = file_, .owner = std::move(owner)};
  if (record.kind == Kind::document) {
    waiting.names = names_of_document(secret, record);
    waiting.origin = waiting.names.content;
  } else {
    waiting.origin = file_->origins->of(record);
  }
  if (!record.live_identity.empty())
    waiting.live_origin =
        Origins(secret, kLiveSource).of({.identity = std::move(record.live_identity)});
  waiting.is_in_gap =
      std::ranges::any_of(filing_.gaps, [&](const Gap& gap) { return gap.covers(source, record); });
  waiting.is_in_sibling = TRY(siblings_.know(source, record));
  // Origins come from the text as it was, so that better masking later changes none of them.
  waiting.body = take_body(source, record);
  waiting.door = scan_at_the_door(waiting.body, filing_.keep_secrets);
  // What belongs to another item may yet take that one's date.
  if (!waiting.owner && !record.is_attachment && !filing_.is_dry_run)
    waiting.analysis = analyse(analyzer_, record.kind, waiting.body);
  waiting.record = std::move(record);
  batch_bytes_ += waiting.body.field(field::kText).size() + waiting.body.field(field::kData).size();
  batch_.push_back(std::move(waiting));
  if (batch_.size() < kRecordsPerBatch && batch_bytes_ < kBytesPerBatch) return {};
  // Whoever attaches files is reading `assets` meanwhile.
  if (batch_.back().owner) return flush();
  TRY(settle());
  std::swap(batch_, written_);
  writing_ = std::async(std::launch::async, [this] { return write(written_); });
  batch_.clear();
  batch_bytes_ = 0;
  return {};
}

Result<void> Intake::settle() { return writing_.valid() ? writing_.get() : Result<void>(); }

Body Intake::take_body(std::string_view source, Record& record) const {
  Body body{
      .agent_id = filing_.agent,
      .occurred_at = record.occurred_at,
      .source_ref = file_->source_ref,
      .project = filing_.project.empty() ? record.project : filing_.project,
      .privacy = filing_.privacy,
      .consent_policy_ids = filing_.consents,
      .interpretation = record.is_inferred ? Interpretation::inferred : Interpretation::observed};
  if (!record.speaker.empty()) body.actors.push_back(record.speaker);
  for (auto& [name, value] : record.details) body.set(name, std::move(value));
  body.set(field::kText, std::move(record.text));
  body.set(field::kRole, record.role);
  body.set(field::kModel, record.model);
  body.set(field::kLocator, well_formed(record.locator));
  body.set(field::kSource, std::string(source));
  body.set(field::kSourceId, record.id);
  body.set(field::kSourceConversation, record.conversation_id);
  body.set(field::kImport, run_.text());
  return body;
}

Result<void> Intake::flush() {
  TRY(settle());
  batch_bytes_ = 0;
  std::vector<Waiting> batch = std::exchange(batch_, {});
  return batch.empty() ? Result<void>() : write(batch);
}

Result<void> Intake::write(std::vector<Waiting>& batch) {
  IntakeCounts counts = counts_;
  const auto store_all = [&](Recorder* recorder) -> Result<void> {
    ledger_.use(recorder);
    for (Waiting& waiting : batch) TRY(store(waiting, counts));
    return {};
  };
  if (filing_.is_dry_run) {
    const Transaction snapshot = TRY(mind_->read());
    TRY(store_all(nullptr));
  } else {
    TRY(mind_->write(*task_, [&](Recorder& recorder) { return store_all(&recorder); }));
  }
  counts_ = std::move(counts);
  return {};
}

Result<void> Intake::store(Waiting& waiting, IntakeCounts& counts) {
  const Record& record = waiting.record;
  if (waiting.is_in_gap) {
    ++counts.in_gaps;
    return {};
  }
  if (waiting.live_origin && TRY(ledger_.with_origin(*waiting.live_origin)).is_known())
    waiting.origin = *waiting.live_origin;
  const Arrival arrival =
      TRY(record.kind == Kind::document ? judge_document(ledger_, waiting.names, record.is_live)
                                        : judge_turn(ledger_, waiting.origin, waiting.body));
  Conversation* conversation = join_conversation(waiting, arrival);
  if (arrival.is == Is::novel && waiting.is_in_sibling) {
    ++counts.in_siblings;
    if (conversation != nullptr) conversation->has_lost_an_item = true;
    return {};
  }
  if (record.is_attachment &&
      waiting.file->last_turn.conversation == waiting.body.field(field::kConversation)) {
    waiting.owner = waiting.file->last_turn;
  }
  if (const auto& owner = waiting.owner) {
    waiting.body.set(field::kConversation, owner->conversation);
    waiting.body.privacy = std::min(waiting.body.privacy, owner->privacy);
    if (waiting.body.project.empty()) waiting.body.project = owner->project;
    if (!waiting.body.occurred_at) waiting.body.occurred_at = owner->occurred_at;
  }
  if (const auto& kept = arrival.earlier.kept) {
    waiting.body.privacy = std::min(waiting.body.privacy, kept->body->privacy);
    if (waiting.body.project.empty()) waiting.body.project = kept->body->project;
  }

  Owner self{.is_held_back = (arrival.is == Is::forgotten && !filing_.readmit) ||
                             (waiting.owner && waiting.owner->is_held_back),
             .source = std::string(waiting.body.field(field::kSource)),
             .conversation = std::string(waiting.body.field(field::kConversation)),
             .project = waiting.body.project,
             .privacy = waiting.body.privacy,
             .occurred_at = waiting.body.occurred_at};
  if (arrival.is == Is::known) {
    ++counts.unchanged;
    if (arrival.earlier.kept) self.id = arrival.earlier.kept->envelope.id;
  } else if (self.is_held_back) {
    ++counts.held_back;
    if (arrival.earlier.erased && waiting.names.place)
      TRY(ledger_.note_sighting(*arrival.earlier.erased, *waiting.names.place));
    if (conversation != nullptr) conversation->has_lost_an_item = true;
  } else {
    if (conversation != nullptr) TRY(store_title(waiting, *conversation));
    self.id = TRY(store_new(waiting, arrival, counts));
    if (filing_.on_added) filing_.on_added(*self.id);
  }
  for (const std::string& asset : record.assets) assets_.try_emplace(asset, self);
  if (record.kind == Kind::message) waiting.file->last_turn = std::move(self);
  return {};
}

/// Gives the body its conversation. Null for a document that is in none.
Intake::Conversation* Intake::join_conversation(Waiting& waiting, const Arrival& arrival) {
  const Record& record = waiting.record;
  if (record.kind == Kind::document && record.conversation_key().empty()) return nullptr;
  Conversation& conversation = waiting.file->conversations[record.conversation_key()];
  // A file that starts in the middle of a known conversation continues it, unless it has an id of
  // its own, as a fork has.
  if (conversation.id.empty() && arrival.earlier.kept &&
      !is_globally_unique(record.conversation_id)) {
    conversation.id = arrival.earlier.kept->body->field(field::kConversation);
  }
  if (conversation.id.empty())
    conversation.id = waiting.file->origins->conversation_of(record, waiting.origin).text();
  waiting.body.set(field::kConversation, conversation.id);
  return &conversation;
}

Result<Id> Intake::store_new(Waiting& waiting, const Arrival& arrival, IntakeCounts& counts) {
  ++counts.added;
  ++counts.added_by_source[std::string(waiting.body.field(field::kSource))];
  counts.door.masked += waiting.door.masked;
  counts.door.flagged += waiting.door.flagged;
  Draft draft{.type = name_of(waiting.record.kind),
              .body = std::move(waiting.body),
              .origin = arrival.origin};
  if (waiting.record.kind == Kind::document) {
    set_alias(draft.extensions, kContentAlias, waiting.names.content);
    if (waiting.names.place) set_alias(draft.extensions, kPlaceAlias, *waiting.names.place);
  }
  if (waiting.owner && waiting.owner->id)
    draft.refs.push_back({RefType::derived_from, *waiting.owner->id});
  if (arrival.is == Is::newer_version) {
    ++counts.updated;
    draft.refs.push_back({RefType::supersedes, arrival.earlier.kept->envelope.id});
  }
  if (arrival.is == Is::forgotten) ++counts.readmitted;
  return ledger_.add(std::move(draft), arrival.earlier.erased,
                     waiting.analysis ? &*waiting.analysis : nullptr);
}

/// A title sums its conversation up, so none is taken once part of that has been forgotten.
Result<void> Intake::store_title(const Waiting& waiting, Conversation& conversation) {
  const std::string& title = waiting.record.title;
  if (trim(title).empty() || conversation.has_lost_an_item ||
      std::exchange(conversation.title, title) == title)
    return {};
  Body body{.project = waiting.body.project, .privacy = waiting.body.privacy};
  body.set(field::kText, title);
  body.set(field::kConversation, conversation.id);
  const bool is_flagged = scan_at_the_door(body, filing_.keep_secrets).flagged > 0;
  const Origin origin = title_origin(mind_->store().identity.secret, conversation.id);
  const Earlier earlier = TRY(ledger_.with_origin(origin));
  const bool is_same =
      earlier.kept && earlier.kept->body->field(field::kText) == body.field(field::kText);
  if (is_flagged)
    task_->notice(
        "A conversation's title was left out, because it reads like an order to a model.");
  if (is_flagged || is_same || (earlier.erased && !filing_.readmit)) return {};
  TRY(ledger_.add({.type = kTitleEvent, .body = std::move(body), .origin = origin},
                  earlier.erased));
  return {};
}

}  // namespace keepstone
