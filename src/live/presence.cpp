#include "live/presence.h"

#include "base/bytes.h"
#include "base/json.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kGone = "null";
constexpr std::size_t kMostPresent = 256;
constexpr std::size_t kLargestPresence = 4096;
/// A client renews its state every 15 seconds. One is remembered for longer than it is passed on,
/// or two devices would keep telling each other of it.
constexpr Time kPassedOnFor = 30 * kSecond;
constexpr Time kRememberedFor = 90 * kSecond;

}  // namespace

Result<std::string> Presence::hear(std::string_view update, const void* source, Time now) {
  ByteReader in(update);
  Clients named;
  for (std::size_t left = in.number_up_to(kMostPresent); left > 0 && in.ok(); --left) {
    Client& client = named[in.number()];
    client = {in.number(), std::string(in.string()), source, now};
    if (client.state.size() > kLargestPresence || !is_utf8(client.state) ||
        !parse_json(client.state)) {
      in.reject();
    }
  }
  if (!in.ok() || !in.at_end()) {
    return fail(Errc::invalid_input, "That is no awareness update. Send JSON of up to {} bytes.",
                kLargestPresence);
  }
  std::erase_if(clients_,
                [&](const auto& one) { return now - one.second.heard_at > kRememberedFor; });
  for (auto& [id, client] : named) {
    const auto known = clients_.find(id);
    if (known == clients_.end()) {
      if (clients_.size() < kMostPresent) clients_[id] = client;
      continue;
    }
    const bool leaves = client.state == kGone && known->second.state != kGone;
    if (client.clock > known->second.clock || (client.clock == known->second.clock && leaves))
      known->second = client;
    client = known->second;
  }
  return encoded(named);
}

std::string Presence::part_with(const void* source, Time now) {
  Clients gone;
  for (auto& [id, client] : clients_) {
    if (client.source == source)
      gone[id] = client = {client.clock, std::string(kGone), nullptr, now};
  }
  return encoded(gone);
}

std::string Presence::everybody(Time now) const {
  Clients recent = clients_;
  std::erase_if(recent, [&](const auto& one) { return now - one.second.heard_at > kPassedOnFor; });
  return encoded(recent);
}

std::string Presence::encoded(const Clients& clients) {
  std::string update;
  put_number(update, clients.size());
  for (const auto& [id, client] : clients) {
    put_number(update, id);
    put_number(update, client.clock);
    put_string(update, client.state);
  }
  return update;
}

}  // namespace keepstone
