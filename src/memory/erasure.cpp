#include "memory/erasure.h"

#include <algorithm>
#include <map>
#include <set>

#include "memory/scrub.h"
#include "memory/spare.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

/// Keeps one erasure's envelope to some 70 kB.
constexpr std::size_t kMostRefsPerEvent = 4096;

/// Finds a phrase as a person means it.
class Phrase {
 public:
  explicit Phrase(std::string_view text) : folded_(fold(text)) {}

  [[nodiscard]] bool is_empty() const { return folded_.empty(); }
  [[nodiscard]] bool is_in(std::string_view text) const { return fold(text).contains(folded_); }
  [[nodiscard]] bool is_in(const Body& body) const {
    return is_in(speaker_of(body)) ||
           std::ranges::any_of(field::kWritten, [&](std::string_view name) {
             return name != field::kLocator && is_in(body.field(name));
           });
  }

 private:
  static std::string fold(std::string_view text) {
    return collapse_space(straighten_punctuation(fold_accents(text)));
  }

  std::string folded_;
};

Result<std::vector<Position>> select_by_id(Store& store, const ErasureRequest& request,
                                           Receipt& receipt, Task& task) {
  const Items items(store, Scope::everything());
  std::vector<Position> chosen;
  for (const std::string& typed : request.ids) {
    const Position position = TRY(items.resolve(typed));
    const Envelope envelope = TRY(store.log.read_envelope(position));
    const auto row = TRY(items.at(position));
    if (!TRY(store.log.has_body(position)) && !row) {
      ++receipt.already_erased;
      task.notice(fmt("{} was forgotten already.", envelope.id.text()));
    } else if (!kind_of(envelope) && envelope.type != kTitleEvent) {
      return fail(Errc::not_found, "{} is a record of the log itself, and holds no memory.",
                  envelope.id.text());
    } else if (!row || TRY(items.holding(row->first_passage, request.filter))) {
      chosen.push_back(position);
    } else {
      task.notice(fmt("{} does not pass the filters, so it stays.", envelope.id.text()));
    }
  }
  return chosen;
}

Result<std::vector<Position>> select_matching(Store& store, const ErasureRequest& request,
                                              Task& task) {
  const Phrase phrase(request.matching);
  if (phrase.is_empty()) return fail(Errc::usage, "--matching needs some text to look for.");
  const Items items(store, Scope::everything());
  const std::vector<ItemRow> rows = TRY(items.list(request.filter));
  std::vector<Position> chosen;
  std::set<std::string> conversations;
  // A rebuild leaves damaged items out of the views, but their text is still in the file.
  std::vector<Position> damaged = TRY(store.db.integers(
      "SELECT position FROM envelopes JOIN bodies USING (position) WHERE salt IS NOT NULL"
      " AND type IN ('message', 'tool', 'document', 'fact') AND position NOT IN (SELECT position "
      "FROM items)"));
  std::int64_t searched = 0;
  std::int64_t labelled = 0;
  for (const ItemRow& row : rows) {
    TRY(task.keep_going());
    task.report({"Searching", ++searched, std::ssize(rows)});
    const auto item = TRY(items.load_if_whole(row, task));
    if (!item) {
      damaged.push_back(row.position);
      continue;
    }
    const Body& body = item->body;
    conversations.emplace(body.field(field::kConversation));
    if (phrase.is_in(body)) {
      chosen.push_back(row.position);
    } else if (phrase.is_in(fmt("{} {} {}", body.source_ref, body.project,
                                body.field(field::kSourceConversation)))) {
      ++labelled;
    }
  }
  for (const Position position : damaged) {
    const auto bytes =
        TRY(store.db.bytes("SELECT bytes FROM bodies WHERE position = ?", {position}));
    if (phrase.is_in(well_formed(bytes.value_or("")))) chosen.push_back(position);
  }
  for (const Position title : TRY(store.db.integers("SELECT position FROM titles"))) {
    const Body body = store.log.read(title).value_or(Event{}).body.value_or(Body{});
    if (conversations.contains(std::string(body.field(field::kConversation))) &&
        phrase.is_in(body.field(field::kText))) {
      chosen.push_back(title);
    }
  }
  if (labelled > 0) {
    task.notice(
        fmt("That text is also in the file, project or conversation name of {}, which "
            "stay. Forget them with --import, --project or --conversation.",
            counted(labelled, "other item")));
  }
  return chosen;
}

Result<std::vector<Position>> select(Store& store, const ErasureRequest& request, Receipt& receipt,
                                     Task& task) {
  if (!request.ids.empty()) return select_by_id(store, request, receipt, task);
  if (!request.matching.empty()) return select_matching(store, request, task);
  std::vector<Position> chosen;
  for (const ItemRow& row : TRY(Items(store, Scope::everything()).list(request.filter))) {
    chosen.push_back(row.position);
  }
  return chosen;
}

/// Widens a selection to everything that must go with it.
class Planner {
 public:
  explicit Planner(Store& store) : store_(store) {}

  Result<void> plan(std::vector<Position> waiting) {
    const std::size_t asked = waiting.size();
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      const Position position = waiting[i];
      if (!seen_.insert(position).second) continue;
      const Envelope envelope = TRY(envelope_at(position));
      TRY(take(position, envelope, i >= asked && !origins_.contains(envelope.origin)));
      origins_.insert(envelope.origin);
      waiting.append_range(TRY(store_.log.with_origin(envelope.origin)));
      waiting.append_range(TRY(referrers(store_, envelope.id, RefType::derived_from)));
    }
    for (const auto& [id, conversation] : conversations_) TRY(take_titles(id, conversation));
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
    const bool is_item = TRY(Items(store_, Scope::everything()).at(position)).has_value();
    if (!is_item && !TRY(store_.log.has_body(position))) return {};
    refs.push_back({RefType::erases, envelope.id});
    if (envelope.type == kTitleEvent) {
      ++receipt.titles;
      return {};
    }
    receipt.items.push_back(envelope.id);
    if (is_derived) ++receipt.derived;
    // A damaged body can be forgotten too. It just tells us nothing more.
    const Body body = body_at(position);
    if (!body.source_ref.empty()) files_.insert(body.source_ref);
    if (!is_item || body.field(field::kConversation).empty()) return {};
    return note_loss(body);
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
  std::set<Position> seen_;
  std::set<Origin> origins_;
  std::set<std::string> files_;
  std::map<std::string, Conversation> conversations_;
};

}  // namespace

Result<Receipt> preview_erasure(Mind& mind, const ErasureRequest& request, Task& task) {
  const Transaction snapshot = TRY(mind.read());
  Planner planner(mind.store());
  TRY(planner.plan(TRY(select(mind.store(), request, planner.receipt, task))));
  return std::move(planner.receipt);
}

Result<Receipt> forget(Mind& mind, const ErasureRequest& request, Task& task) {
  Store& store = mind.store();
  Planner planner(store);
  std::vector<Position> chosen;
  {
    // A search through every text is too slow to hold other writers up for.
    const Transaction snapshot = TRY(mind.read());
    chosen = TRY(select(store, request, planner.receipt, task));
  }
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    TRY(planner.plan(std::move(chosen)));
    if (request.expected && *request.expected != std::ssize(planner.receipt.items)) {
      return fail(Errc::busy,
                  "That would now forget {}, not {}, so nothing was forgotten. Look again.",
                  counted(std::ssize(planner.receipt.items), "item"), *request.expected);
    }
    if (planner.refs.empty()) return {};
    TRY(Spare(mind.files().spare(), mind.effects().vfs).remove());
    for (std::span<const Ref> left = planner.refs; !left.empty();) {
      const auto part = left.first(std::min(left.size(), kMostRefsPerEvent));
      TRY(recorder.record(
          {.type = kErasureEvent, .refs = {part.begin(), part.end()}, .flags = kMustUnderstand}));
      left = left.subspan(part.size());
    }
    return owe_scrub(store.db);
  }));
  if (const auto& obstacle = mind.unfinished_erasure()) {
    planner.receipt.pending.push_back(obstacle->message);
  }
  return std::move(planner.receipt);
}

}  // namespace keepstone
