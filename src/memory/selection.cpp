#include "memory/selection.h"

#include <set>

#include "memory/backlog.h"

namespace keepstone {
namespace {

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

Result<std::vector<Position>> select_by_id(Store& store, const Selection& request, Task& task) {
  const Items items(store, request.scope);
  std::vector<Position> chosen;
  for (const std::string& typed : request.ids) {
    if (!request.scope.sees_flagged()) TRY(items.get(typed));
    const Position position = TRY(items.resolve(typed));
    const Envelope envelope = TRY(store.log.read_envelope(position));
    const auto row = TRY(items.at(position));
    if (TRY(store.log.is_erased(position)) && !row) {
      task.notice(fmt("{} was forgotten already.", envelope.id.text()));
      chosen.push_back(position);
    } else if (!kind_of(envelope) && envelope.type != kTitleEvent &&
               !std::ranges::contains(kAssistantRecords, envelope.type)) {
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

Result<std::vector<Position>> select_matching(Store& store, const Selection& request, Task& task) {
  const Phrase phrase(request.matching);
  if (phrase.is_empty()) return fail(Errc::usage, "--matching needs some text to look for.");
  const Items items(store, request.scope);
  const std::vector<ItemRow> rows = TRY(items.list(request.filter));
  std::vector<Position> chosen;
  std::set<std::string> conversations;
  // What is damaged or set aside is out of the views, but its text is still in the file.
  std::vector<Position> damaged = TRY(store.db.integers(
      "SELECT position FROM envelopes JOIN bodies USING (position) WHERE salt IS NOT NULL"
      " AND type IN ('message', 'tool', 'document', 'fact', 'procedure', 'page')"
      " AND position NOT IN (SELECT position FROM items UNION SELECT position FROM copies)"
      " UNION SELECT position FROM set_aside JOIN envelopes USING (position) WHERE NOT flags & 1"));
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
  // The class of a damaged item cannot be known.
  if (!request.scope.sees_flagged()) damaged.clear();
  for (const Position position : damaged) {
    const auto bytes =
        TRY(store.db.bytes("SELECT bytes FROM bodies WHERE position = ?", {position}));
    if (phrase.is_in(well_formed(bytes.value_or("")))) chosen.push_back(position);
  }
  for (const Position title :
       TRY(store.db.integers("SELECT position FROM titles WHERE privacy >= ?",
                             {std::to_underlying(request.scope.strictest())}))) {
    const Body body = store.log.read(title).value_or(Event{}).body.value_or(Body{});
    if (conversations.contains(std::string(body.field(field::kConversation))) &&
        phrase.is_in(body.field(field::kText))) {
      chosen.push_back(title);
    }
  }
  // A stopped claim, a summary or a plan may hold words that its source does not.
  const bool is_unfiltered =
      request.scope.allows(Privacy::restricted) && std::ssize(rows) == TRY(items.count({}));
  std::vector<std::string_view> types = {kRejectionEvent, kSummaryEvent, kEntityEvent};
  types.append_range(kAssistantRecords);
  for (const std::string_view type : types) {
    for (const Position position :
         is_unfiltered ? TRY(records_of(store, type)) : std::vector<Position>()) {
      if (phrase.is_in(store.log.read(position).value_or(Event{}).body.value_or(Body{})))
        chosen.push_back(position);
    }
  }
  if (labelled > 0) {
    task.notice(
        fmt("That text is also in the file, project or conversation name of {}, which "
            "stay. Choose them with --import, --project or --conversation.",
            counted(labelled, "other item")));
  }
  return chosen;
}

Result<std::vector<Position>> select_by_filter(Store& store, const Selection& request) {
  std::vector<Position> chosen;
  for (const ItemRow& row : TRY(Items(store, request.scope).list(request.filter)))
    chosen.push_back(row.position);
  return chosen;
}

}  // namespace

Result<std::vector<Position>> select(Store& store, const Selection& request, Task& task) {
  std::vector<Position> chosen;
  if (!request.ids.empty()) {
    chosen = TRY(select_by_id(store, request, task));
  } else {
    chosen = TRY(request.matching.empty() ? select_by_filter(store, request)
                                          : select_matching(store, request, task));
  }
  if (!request.by.empty()) {
    std::erase_if(chosen, [&](Position position) {
      const Result<Event> event = store.log.read(position);
      return !event || !event->body || event->body->agent_id != request.by;
    });
  }
  return chosen;
}

}  // namespace keepstone
