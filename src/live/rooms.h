#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "live/room.h"
#include "wiki/edit.h"

namespace keepstone {

struct RoomReport;

/// The pages that are being edited live. They are in this process's memory and nowhere else. Safe
/// to share between threads. All but `save` may borrow a connection, so hold none when you call.
///
/// A room belongs to one stored text. When that changes the room closes, and its unsaved edits are
/// merged into the next, unless anything was forgotten or restricted meanwhile.
class Rooms {
 public:
  static constexpr std::size_t kMostRooms = 32;
  static constexpr std::size_t kMostEditors = 64;

  /// Runs `work` within a snapshot of a mind. Fails with `not_found` if there is none.
  using ReadMind = std::function<Result<void>(const std::string& mind,
                                              const std::function<Result<void>(Store&)>& work)>;

  Rooms(ReadMind read, std::string owner_name, Effects effects);

  /// A refusal is the farewell in the seat's outbox. Every seat must `leave`.
  [[nodiscard]] std::shared_ptr<Seat> join(const std::string& mind, std::string_view page);
  void receive(Seat& seat, std::string_view message);
  [[nodiscard]] SeatOutbox collect(Seat& seat);
  void leave(Seat& seat);

  /// `edit_page`, after which the page's room knows which of its edits are stored.
  [[nodiscard]] Result<PageEdited> save(Mind& mind, const PageEdit& edit, Task& task);

  /// Follows what any process has written, and closes unused rooms. Call it several times a second.
  void tend();

  [[nodiscard]] bool has_editors(std::string_view mind);

  /// An exchange with a device that holds the whole mind, just after their logs have been synced.
  /// The one that dials makes an offer, the other answers, and the first takes the answer. That
  /// gives a further offer, or nothing. The bytes hold page text, so they must travel encrypted.
  [[nodiscard]] std::string offer(std::string_view mind);
  [[nodiscard]] Result<std::string> answer(std::string_view mind, std::string_view offer);
  [[nodiscard]] Result<std::string> take(std::string_view mind, std::string_view answer);

 private:
  /// The room before this one, as it was when its edits were carried over.
  struct Predecessor {
    Seed seed;
    std::string document;
    Time closed_at = 0;
  };
  /// A room, and how it stands to the log and to other devices.
  struct Tenancy {
    std::string mind;
    std::unique_ptr<Room> room;
    /// The length of the log when the page was last read.
    Position read_at = 0;
    Time used_at = 0;
    std::optional<Time> exchanged_at;
    /// The stored page, while the room is behind it.
    std::optional<StoredPage> next;
    Time behind_since = 0;
    /// What was given to `save`, while the room is behind that.
    std::optional<std::string> saved;
    std::optional<Predecessor> predecessor;
  };

  // These take `reading_` and `mutex_` themselves.
  void catch_up(const std::string& mind);
  [[nodiscard]] Result<void> open(const std::string& mind, std::string_view page,
                                  const std::function<Result<void>(Tenancy&)>& then);
  void hear_reports(const std::string& mind, const std::vector<RoomReport>& reports);

  // These need `mutex_`.
  [[nodiscard]] Tenancy* find(std::string_view mind, std::string_view page);
  void note_stored(Tenancy& tenancy, StoredPage stored, Position length) const;
  void hear_report(Tenancy& tenancy, const RoomReport& report);
  void move_on(Tenancy& tenancy, const RoomReport* leader);
  void sweep();
  [[nodiscard]] std::vector<RoomReport> report(std::string_view mind,
                                               const std::vector<RoomReport>& theirs);

  ReadMind read_;
  std::string owner_name_;
  Effects effects_;
  /// Held from reading a mind until the rooms have followed, so that none goes back to older text.
  std::mutex reading_;
  std::mutex mutex_;
  std::list<Tenancy> tenancies_;
  /// Saves take several transactions, and no room may follow a part of one.
  std::int64_t saves_begun_ = 0;
  std::int64_t saves_ended_ = 0;
};

}  // namespace keepstone
