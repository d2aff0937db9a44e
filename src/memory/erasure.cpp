#include "memory/erasure.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/chunks.h"
#include "memory/remnants.h"
#include "memory/scrub.h"
#include "memory/side_copies.h"
#include "memory/succession.h"
#include "memory/versions.h"

namespace keepstone {
namespace {

/// Widens a selection to everything that must go with it.
class Planner {
 public:
  Planner(Store& store, const ErasureRequest& request) : store_(store), request_(request) {}

  Result<void> plan(std::vector<Position> waiting) {
    const std::size_t asked = waiting.size();
    if (request_.with_same_facts) waiting = TRY(with_same_facts(store_, std::move(waiting)));
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      const Position position = waiting[i];
      if (!seen_.insert(position).second) continue;
      const Envelope envelope = TRY(envelope_at(position));
      TRY(take(position, envelope, i >= asked && !origins_.contains(envelope.origin)));
      origins_.insert(envelope.origin);
      waiting.append_range(TRY(store_.log.with_origin(envelope.origin)));
      waiting.append_range(TRY(dependants_of(store_, envelope.id)));
      if (request_.loss == Loss::forgotten)
        waiting.append_range(TRY(joined_by(store_, envelope, RefType::moved_from)));
    }
    for (const auto& [id, conversation] : conversations_) TRY(take_titles(id, conversation));
    for (const Position position : TRY(remnants_of(store_, seen_))) {
      if (seen_.insert(position).second) TRY(take(position, TRY(envelope_at(position)), true));
    }
    if (request_.with_same_facts) {
      for (const Position position : std::span(waiting).first(asked))
        TRY(note_what_stays(TRY(envelope_at(position))));
    }
    std::ranges::copy_if(files_, std::back_inserter(receipt.source_files), path_exists);
    return {};
  }

  Receipt receipt;
  std::vector<Ref> refs;

 private:
  struct Conversation {
    std::int64_t erased = 0;
    std::map<Position, std::set<Tag>> title_terms;
    std::set<Position> quoting_titles;
  };

  Result<void> take(Position position, const Envelope& envelope, bool is_derived) {
    const auto row = TRY(Items(store_, Scope::everything()).at(position));
    const bool is_item = row.has_value();
    if (!is_item && TRY(store_.log.is_erased(position))) {
      if (!is_derived) ++receipt.already_erased;
      // Another device may have built on it before it was moved.
      if (request_.loss == Loss::forgotten && !TRY(is_forgotten(store_, position)))
        refs.push_back({RefType::erases, envelope.id});
      return {};
    }
    refs.push_back({RefType::erases, envelope.id});
    if (envelope.type == kTitleEvent) {
      receipt.titles.push_back(envelope.id);
      return {};
    }
    if (TRY(is_set_aside(store_, position)) ||
        (!kind_of(envelope) && is_understood({envelope.type, envelope.schema_version}))) {
      ++receipt.records;
      return {};
    }
    if (row && row->position != position) {
      ++receipt.records;
      return note_copies(envelope.id);
    }
    receipt.items.push_back(envelope.id);
    if (const auto kind = kind_of(envelope)) ++receipt.of_kind[std::to_underlying(*kind)];
    if (is_item) receipt.listed.push_back(position);
    if (is_derived) ++receipt.derived;
    // A damaged body can be forgotten too. It just tells us nothing more.
    const Body body = body_at(position);
    TRY(check_right(position, envelope, body));
    TRY(note_copies(envelope.id));
    if (!body.source_ref.empty()) files_.insert(body.source_ref);
    if (!is_item || body.field(field::kConversation).empty()) return {};
    return note_loss(body);
  }

  Result<void> check_right(Position position, const Envelope& envelope, const Body& body) {
    const Scope scope = request_.selection.scope;
    const bool is_seen = scope.sees_flagged() || TRY(Items(store_, scope).at(position));
    const bool is_own = body.agent_id == request_.only_by &&
                        is_knowledge(kind_of(envelope).value_or(Kind::message));
    if (is_seen && (is_own || !request_.only_by)) return {};
    return fail(
        Errc::forbidden,
        "Nothing was forgotten: this caller may erase only {}, and only if nothing else rests "
        "on it. The owner can, with `keepstone forget`.",
        request_.only_by ? "what it stored itself with remember" : "what it may read");
  }

  Result<void> note_what_stays(const Envelope& fact) {
    if (kind_of(fact) != Kind::fact) return {};
    for (const Ref& ref : fact.refs) {
      const auto row = TRY(
          Items(store_, request_.selection.scope).at(TRY(store_.log.find(ref.target)).value_or(0)));
      if (!row || seen_.contains(row->position)) continue;
      if (ref.type == RefType::derived_from) receipt.sources_left.push_back(ref.target);
      if (ref.type == RefType::supersedes) receipt.left_replaced.push_back(ref.target);
    }
    return {};
  }

  Result<void> note_copies(const Id& id) {
    for (const Position position : TRY(referrers(store_, id, RefType::links))) {
      if (TRY(store_.log.read_envelope(position)).type == kCopyEvent)
        receipt.other_minds.emplace(body_at(position).field(field::kMind));
    }
    return {};
  }

  Result<void> note_loss(const Body& message) {
    const auto [entry, is_new] =
        conversations_.try_emplace(std::string(message.field(field::kConversation)));
    Conversation& conversation = entry->second;
    ++conversation.erased;
    if (is_new) {
      for (const Position title : TRY(store_.db.integers(
               "SELECT position FROM titles WHERE conversation = ?", {store_.tag(entry->first)}))) {
        conversation.title_terms[title].insert_range(
            store_.analyzer.query_terms(body_at(title).field(field::kText)));
      }
    }
    if (conversation.title_terms.size() == conversation.quoting_titles.size()) return {};
    for (const Token& token : store_.analyzer.tokens(message.field(field::kText))) {
      for (const auto& [title, terms] : conversation.title_terms) {
        if (terms.contains(token.term)) conversation.quoting_titles.insert(title);
      }
    }
    return {};
  }

  Result<void> take_titles(const std::string& id, const Conversation& conversation) {
    const bool is_emptied =
        conversation.erased >= TRY(size_of_group(store_, store_.tag(id), Group::conversation));
    for (const auto& [title, terms] : conversation.title_terms) {
      if ((is_emptied || conversation.quoting_titles.contains(title)) &&
          seen_.insert(title).second) {
        TRY(take(title, TRY(envelope_at(title)), true));
      }
    }
    return {};
  }

  /// With the id under which the log finds it, which a damaged envelope may not give.
  Result<Envelope> envelope_at(Position position) {
    Envelope envelope = TRY(store_.log.read_envelope(position));
    const auto filed =
        TRY(store_.db.bytes("SELECT id FROM envelopes WHERE position = ?", {position}));
    envelope.id = filed.and_then(Id::parse).value_or(envelope.id);
    if (TRY(store_.log.find(envelope.id)) == position) return envelope;
    return fail(Errc::corrupt, "Event {} is too damaged to erase. Run `keepstone verify`.",
                envelope.id.text());
  }

  [[nodiscard]] Body body_at(Position position) const {
    return store_.log.read(position).value_or(Event{}).body.value_or(Body{});
  }

  Store& store_;
  const ErasureRequest& request_;
  std::set<Position> seen_;
  std::set<Origin> origins_;
  std::set<std::string> files_;
  std::map<std::string, Conversation> conversations_;
};

}  // namespace

std::string Receipt::plan() const {
  constexpr std::size_t kPlanBytes = 16;
  std::set<Id> all(items.begin(), items.end());
  all.insert_range(titles);
  std::string ids;
  for (const Id& id : all) ids += id.text();
  return to_hex(bytes_of(sha256({ids})).substr(0, kPlanBytes));
}

Result<Receipt> preview_erasure(Mind& mind, const ErasureRequest& request, Task& task) {
  const Transaction snapshot = TRY(mind.read());
  Planner planner(mind.store(), request);
  TRY(planner.plan(TRY(select(mind.store(), request.selection, task))));
  return std::move(planner.receipt);
}

Result<void> prepare_to_lose_text(Mind& mind) {
  TRY(remove_side_copies(mind.files()));
  return owe_scrub(mind.store().db);
}

Result<void> record_erasure(Recorder& recorder, std::span<const Ref> erased, Loss loss) {
  for (const auto part : chunks_of(erased, kMostRefsPerEvent)) {
    Draft draft{
        .type = kErasureEvent, .refs = {part.begin(), part.end()}, .flags = kMustUnderstand};
    if (loss == Loss::moved) draft.extensions.emplace(kKeepsCopies, "1");
    TRY(recorder.record(std::move(draft)));
  }
  return {};
}

Result<bool> is_forgotten(Store& store, Position position) {
  if (!TRY(store.log.is_erased(position))) return false;
  return !TRY(referrers(store, TRY(store.log.read_envelope(position)).id, RefType::erases)).empty();
}

Result<Receipt> forget(Mind& mind, const ErasureRequest& request, Task& task) {
  Store& store = mind.store();
  Planner planner(store, request);
  std::vector<Position> chosen;
  {
    // A search through every text is too slow to hold other writers up for.
    const Transaction snapshot = TRY(mind.read());
    chosen = TRY(select(store, request.selection, task));
  }
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    TRY(planner.plan(std::move(chosen)));
    if (request.expected && *request.expected != std::ssize(planner.receipt.items)) {
      return fail(Errc::busy,
                  "That would now forget {}, not {}, so nothing was forgotten. Look again.",
                  counted(std::ssize(planner.receipt.items), "item"), *request.expected);
    }
    if (request.expected_plan && *request.expected_plan != planner.receipt.plan()) {
      return fail(
          Errc::busy,
          "What would go has changed since the preview, so nothing was forgotten. Look again.");
    }
    if (planner.refs.empty()) return {};
    TRY(prepare_to_lose_text(mind));
    return record_erasure(recorder, planner.refs, request.loss);
  }));
  if (const auto& obstacle = mind.unfinished_erasure()) {
    planner.receipt.pending.push_back(obstacle->message);
  }
  return std::move(planner.receipt);
}

}  // namespace keepstone
