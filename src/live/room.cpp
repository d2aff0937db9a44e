#include "live/room.h"

#include <algorithm>
#include <bit>

#include "wiki/text_merge.h"
#include "wiki/word_changes.h"

namespace keepstone {
namespace {

constexpr std::uint64_t kSyncMessage = 0;
constexpr std::uint64_t kAwarenessMessage = 1;
constexpr std::uint64_t kAwarenessQuery = 3;
/// Our own: an editor brings what it wrote in an earlier room.
constexpr std::uint64_t kCarryMessage = 100;

constexpr std::uint64_t kStateVectorStep = 0;
constexpr std::uint64_t kMissingStep = 1;
constexpr std::uint64_t kUpdateStep = 2;

/// A second `Y.Text`, by which an editor knows what is unsaved.
constexpr std::string_view kStoredText = "stored";
constexpr std::size_t kMostRecentTexts = 200;
constexpr std::size_t kLargestOutbox = 4 * SharedText::kMostBytes;

std::string message_of(std::initializer_list<std::uint64_t> kind, std::string_view payload) {
  std::string message;
  for (const std::uint64_t number : kind) put_number(message, number);
  put_string(message, payload);
  return message;
}

void post(Seat& seat, std::string message) {
  SeatOutbox& outbox = seat.outbox;
  outbox.bytes += message.size();
  if (outbox.bytes <= kLargestOutbox) {
    outbox.messages.push_back(std::move(message));
  } else {
    outbox.messages.clear();
    outbox.farewell = {Parting::try_again, "This editor has fallen behind. Connect again."};
  }
}

}  // namespace

Farewell farewell_between(Seed old, Seed now) {
  if (old.is_of_the_era_of(now))
    return {Parting::page_changed, "The stored page has changed. Connect with a new document."};
  return {Parting::withdrawn, "Something was forgotten or restricted. Drop this document."};
}

Room::Room(StoredPage page, const Effects& effects)
    : page_(std::move(page)), effects_(effects), document_(page_.seed.client) {
  // A character that comes and goes puts the seed in the state vector even of an empty page.
  document_.splice({{0, 0, "."}}, kStoredText);
  document_.splice({{0, 1, page_.text}}, kStoredText);
  document_.splice({{0, 0, page_.text}});
}

Room::~Room() { dismiss_all({Parting::try_again, "The room has closed. Connect again."}); }

bool Room::lately_had(std::string_view text) const {
  return std::ranges::contains(recent_hashes_, std::hash<std::string_view>{}(text));
}

void Room::seat(std::shared_ptr<Seat> seat) {
  seat->room = this;
  seats_.push_back(std::move(seat));
}

void Room::dismiss(Seat& seat, const Farewell& farewell) {
  seat = {.outbox = {.farewell = farewell}};
  const std::string gone = presence_.part_with(&seat, effects_.now());
  std::erase_if(seats_, [&](const auto& each) { return each.get() == &seat; });
  tell_all(message_of({kAwarenessMessage}, gone), nullptr);
}

void Room::dismiss_all(const Farewell& farewell) {
  for (const std::shared_ptr<Seat>& seat : seats_) *seat = {.outbox = {.farewell = farewell}};
  seats_.clear();
}

void Room::receive(Seat& from, std::string_view message) {
  if (const Result<void> done = answer(from, message); !done)
    dismiss(from, farewell_for(done.error()));
}

Result<void> Room::answer(Seat& from, std::string_view message) {
  ByteReader in(message);
  const std::uint64_t kind = in.number();
  const std::uint64_t detail = kind == kSyncMessage || kind == kCarryMessage ? in.number() : 0;
  const std::string_view ancestor = kind == kCarryMessage ? in.string() : "";
  const std::string_view payload = kind == kAwarenessQuery ? "" : in.string();
  if (!in.ok() || !in.at_end())
    return fail(Errc::invalid_input, "That is not a message of y-websocket 3.");
  if (kind == kSyncMessage && detail == kStateVectorStep) return admit(from, payload);
  if (!from.is_admitted) return fail(Errc::invalid_input, "Send the state vector first.");
  if (kind == kSyncMessage && detail <= kUpdateStep) return apply(payload, &from);
  if (kind == kAwarenessMessage) return hear(payload, &from);
  if (kind == kAwarenessQuery) {
    post(from, message_of({kAwarenessMessage}, presence_.everybody(effects_.now())));
    return {};
  }
  if (kind != kCarryMessage)
    return fail(Errc::invalid_input, "That is not a message of y-websocket 3.");
  if (!page_.seed.is_of_the_era_of({detail})) return {};
  if (std::max(ancestor.size(), payload.size()) > SharedText::kMostBytes)
    return fail(Errc::too_large, "That text is too long to edit live. Save it, or split it.");
  return rewrite(merge_texts(ancestor, {document_.text(), payload}));
}

Result<void> Room::admit(Seat& seat, std::string_view state_vector) {
  const std::vector<std::uint64_t> clients = TRY(clients_in(state_vector));
  const auto seed = std::ranges::find_if(clients, [](auto id) { return id >= Seed::kLowest; });
  if (seed != clients.end() && !std::ranges::contains(clients, page_.seed.client)) {
    dismiss(seat, farewell_between({*seed}, page_.seed));
    return {};
  }
  post(seat, message_of({kSyncMessage, kMissingStep}, TRY(document_.update_since(state_vector))));
  if (std::exchange(seat.is_admitted, true)) return {};
  post(seat, message_of({kSyncMessage, kStateVectorStep}, document_.state_vector()));
  post(seat, message_of({kAwarenessMessage}, presence_.everybody(effects_.now())));
  return {};
}

Result<void> Room::apply(std::string_view update, const Seat* from) {
  const Result<bool> is_news = document_.apply(update);
  if (!is_news && is_news.error().code == Errc::corrupt) {
    is_spoilt_ = true;
    return fail(Errc::invalid_input, "That update is of another document. Start a new one.");
  }
  if (!TRY(Result<bool>(is_news))) return {};
  if (from != nullptr) has_own_edits_ = true;
  recent_hashes_.push_back(std::hash<std::string_view>{}(document_.text()));
  if (recent_hashes_.size() > kMostRecentTexts) recent_hashes_.pop_front();
  tell_all(message_of({kSyncMessage, kUpdateStep}, update), from);
  return {};
}

Result<void> Room::hear(std::string_view awareness, const Seat* from) {
  // Its sender gets it too: y-websocket takes 30 silent seconds for a lost connection.
  tell_all(message_of({kAwarenessMessage}, TRY(presence_.hear(awareness, from, effects_.now()))),
           nullptr);
  return {};
}

Result<void> Room::rewrite(std::string_view text) {
  const std::vector<Splice> splices = word_changes(document_.text(), text);
  if (splices.empty()) return {};
  // Two devices that make the same change to the same document write it as one client, and so once.
  const Hash hash = sha256({document_.whole(), text});
  SharedText writer(std::bit_cast<std::array<std::uint64_t, 4>>(hash)[0] % Seed::kLowest);
  writer.absorb(document_);
  writer.splice(splices);
  has_own_edits_ = true;
  return apply(TRY(writer.update_since(document_.state_vector())));
}

void Room::tell_all(const std::string& message, const Seat* but) {
  for (const std::shared_ptr<Seat>& seat : seats_) {
    if (seat->is_admitted && seat.get() != but) post(*seat, message);
  }
}

}  // namespace keepstone
