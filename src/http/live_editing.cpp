#include "http/live_editing.h"

#include <thread>

#include "access/browsers.h"
#include "api/confinement.h"
#include "api/identity/admission.h"
#include "live/rooms.h"
#include "memory/decisions.h"

namespace keepstone {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

/// The longest that another editor's keystroke waits here.
constexpr milliseconds kTurnOfASocket{15};
constexpr milliseconds kBetweenTokenChecks{1000};
constexpr milliseconds kLongestSilentSocket{120'000};
constexpr milliseconds kBetweenTendings{100};
constexpr std::size_t kLongestLiveName = 1000;

/// A room shows its page with the private parts.
Result<void> check_may_edit_live(Home& home, const std::string& mind, std::string_view browser) {
  TRY(check_trust(home, browser, TrustLevel::high));
  Task quiet;
  Session session(home, mind, Lane::reading);
  if (TRY(has_actuators_here(session, quiet))) return refusal_by_confinement(mind);
  return {};
}

/// Nothing if the client has gone.
std::optional<Farewell> relay_edits(Home& home, const std::string& mind, Seat& seat,
                                    WebSocket& socket, const std::string& token,
                                    const std::atomic<bool>& is_stopping) {
  auto checked_at = steady_clock::now();
  auto heard_at = checked_at;
  for (std::string message; !is_stopping;) {
    const auto now = steady_clock::now();
    if (now - heard_at > kLongestSilentSocket)
      return Farewell{.reason = "Nothing was heard for long."};
    if (now - checked_at > kBetweenTokenChecks) {
      checked_at = now;
      const auto browser = browser_of_token(home.registry(), token);
      if (!browser) return Farewell{.reason = "Tokens cannot be checked now. Connect again."};
      const std::optional<Browser>& signed_in = *browser;
      if (!signed_in) return Farewell{Parting::signed_out, "This browser was signed out."};
      if (!check_may_edit_live(home, mind, signed_in->id))
        return Farewell{.reason = "This page cannot be edited here now."};
    }
    const SeatOutbox outbox = home.rooms().collect(seat);
    if (outbox.farewell) return outbox.farewell;
    for (const std::string& each : outbox.messages) {
      if (!socket.send(each)) return std::nullopt;
    }
    const WebSocket::Heard heard = socket.receive(message, kTurnOfASocket);
    if (heard == WebSocket::Heard::end) return std::nullopt;
    if (heard == WebSocket::Heard::nothing) continue;
    heard_at = now;
    home.rooms().receive(seat, message);
  }
  return Farewell{Parting::stopping, "The server is stopping."};
}

}  // namespace

HttpReply answer_live_editing(Home& home, const HttpRequest& request, std::string_view browser,
                              const std::atomic<bool>& is_stopping) {
  const std::string page = from_hex(request.socket_option("page").value_or("")).value_or("");
  if (page.empty() || page.size() > kLongestLiveName || !is_utf8(page)) {
    return error_reply({Errc::usage,
                        "Open a WebSocket with the subprotocols `keepstone`, `bearer.TOKEN` and "
                        "`page.NAME`, with the name's UTF-8 in hexadecimal."});
  }
  const Result<MindFiles> files = MindFiles::in(
      home.path(), request.socket_option("mind").value_or(std::string(kPersonalMind)));
  if (!files) return error_reply(files.error());
  if (const auto allowed = check_may_edit_live(home, files->name, browser); !allowed)
    return error_reply(allowed.error());
  const auto converse = [&home, &is_stopping, page, mind = files->name,
                         token = request.bearer_token()](WebSocket& socket) {
    const std::shared_ptr<Seat> seat = home.rooms().join(mind, page);
    const auto leave = [&](Seat* left) { home.rooms().leave(*left); };
    std::unique_ptr<Seat, decltype(leave)> seated(seat.get(), leave);
    const std::optional<Farewell> farewell =
        relay_edits(home, mind, *seat, socket, token, is_stopping);
    seated.reset();
    if (farewell) socket.close(std::to_underlying(farewell->code), farewell->reason);
  };
  return {.status = 101, .socket = converse};
}

Result<void> tend_rooms(Home& home, const std::atomic<bool>& stopping) {
  while (!stopping) {
    home.rooms().tend();
    std::this_thread::sleep_for(kBetweenTendings);
  }
  return {};
}

}  // namespace keepstone
