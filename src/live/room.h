#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "live/presence.h"
#include "live/seat.h"
#include "live/stored_page.h"
#include "wiki/shared_text.h"

namespace keepstone {

/// The unsaved edits to one stored text of a page, and the editors who make them. It speaks the
/// protocol of y-websocket.
class Room {
 public:
  /// `effects` must outlive it.
  Room(StoredPage page, const Effects& effects);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room();

  [[nodiscard]] const StoredPage& page() const { return page_; }
  [[nodiscard]] const SharedText& document() const { return document_; }
  [[nodiscard]] const Presence& presence() const { return presence_; }
  [[nodiscard]] std::size_t editors() const { return seats_.size(); }
  /// Whether any of its text was written on this device.
  [[nodiscard]] bool has_own_edits() const { return has_own_edits_; }
  /// Whether its document has been spoilt, so that the room must go.
  [[nodiscard]] bool is_spoilt() const { return is_spoilt_; }
  [[nodiscard]] bool lately_had(std::string_view text) const;

  void seat(std::shared_ptr<Seat> seat);
  /// A message that cannot be taken dismisses its sender.
  void receive(Seat& from, std::string_view message);
  void dismiss(Seat& seat, const Farewell& farewell);
  void dismiss_all(const Farewell& farewell);

  /// `from` is null for what no editor here has sent.
  [[nodiscard]] Result<void> apply(std::string_view update, const Seat* from = nullptr);
  [[nodiscard]] Result<void> hear(std::string_view awareness, const Seat* from = nullptr);
  /// Changes the text as an editor would.
  [[nodiscard]] Result<void> rewrite(std::string_view text);

 private:
  [[nodiscard]] Result<void> answer(Seat& from, std::string_view message);
  [[nodiscard]] Result<void> admit(Seat& seat, std::string_view state_vector);
  void tell_all(const std::string& message, const Seat* but);

  StoredPage page_;
  const Effects& effects_;
  SharedText document_;
  Presence presence_;
  std::vector<std::shared_ptr<Seat>> seats_;
  std::deque<std::size_t> recent_hashes_;
  bool has_own_edits_ = false;
  bool is_spoilt_ = false;
};

/// For the editors of a room of `old`, whose page now has the seed `now`.
[[nodiscard]] Farewell farewell_between(Seed old, Seed now);

}  // namespace keepstone
