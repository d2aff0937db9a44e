#include "api/sync/switchboard.h"

#include "api/session.h"
#include "api/sync/aftermath.h"
#include "api/sync/invitations.h"
#include "api/sync/peer_book.h"
#include "api/sync/wire.h"
#include "live/rooms.h"
#include "sync/membership.h"
#include "sync/witness.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostLines = 256;
constexpr Time kLongestSilence = 20 * kMinute;

Result<std::string> name_of_shared_mind(const Path& home, std::string_view id) {
  for (const MindFiles& files : shared_minds(home)) {
    if (bytes_of(PeerBook::load(files).mind.bytes) == id) return files.name;
  }
  return fail(Errc::unauthenticated,
              "This device is not paired with that one, which shares no such mind. Run `keepstone "
              "device invite` there, and `keepstone device join` here.");
}

}  // namespace

/// One line, from its greeting on.
class Switchboard::Visitor {
 public:
  Visitor(Home& home, const Channel& channel, std::string mind,
          std::optional<Invitation> invitation)
      : home_(home),
        channel_(channel),
        mind_(std::move(mind)),
        invitation_(std::move(invitation)) {}

  Result<std::string> answer(std::string_view sealed, Task& task) {
    const std::scoped_lock one_at_a_time(mutex_);
    const std::optional<std::string> opened = channel_.open(sealed);
    if (!opened || opened->empty()) {
      if (invitation_) return wrong_code();
      return fail(Errc::unreachable, "A request was changed on the way. Sync again.");
    }
    const auto step = static_cast<std::uint8_t>(opened->front());
    Result<std::string> outcome = take_step(step, std::string_view(*opened).substr(1), task);
    heard_at = home_.effects().now();
    is_over = !outcome || step == std::to_underlying(LineStep::hang_up);
    if (is_over) log_visit(outcome);
    // Its cause may name this machine's files, and nobody knows yet who is asking.
    if (!outcome && !is_known && !invitation_ && outcome.error().code != Errc::unauthenticated &&
        outcome.error().code != Errc::forbidden)
      outcome.error().message = "The mind cannot be opened there. Run `keepstone status` there.";
    return channel_.seal(encode_outcome(outcome));
  }

  std::atomic<Time> heard_at = 0;
  std::atomic<bool> is_known = false;
  std::atomic<bool> is_over = false;

 private:
  Result<std::string> take_step(std::uint8_t step, std::string_view request, Task& task) {
    const auto is = [&](LineStep other) { return step == std::to_underlying(other); };
    if (is(LineStep::rooms) && is_known) return exchange_edits(request, task);
    Session session(home_, mind_, Lane::writing);
    Mind& mind = *TRY(session.existing_mind(task));
    if (!is_known) {
      if (is(LineStep::identify) && !invitation_) return identify_both(mind, request, task);
      if (is(LineStep::introduce) && invitation_) return introduce(mind, task);
      if (is(LineStep::admit) && invitation_) return admit(mind, *invitation_, request, task);
      return fail(Errc::unauthenticated, "A device must first say who it is.");
    }
    if (mind.store().identity.id != mind_id_)
      return fail(Errc::not_found, "The mind was replaced there during the sync. Pair again.");
    if (is(LineStep::hang_up)) return hang_up(mind, request);
    if (parts_.size() + request.size() > kLongestSyncMessage)
      return fail(Errc::too_large, "One write of over 2 GB cannot be synced.");
    parts_ += request;
    if (is(LineStep::part)) return "";
    if (step > std::to_underlying(SyncStep::settle))
      return fail(Errc::needs_upgrade, "It does not know that request. Upgrade Keepstone there.");
    const std::int64_t before = replica_.arrivals.events + replica_.arrivals.bodies;
    Result<std::string> reply =
        replica_.answer(mind, static_cast<SyncStep>(step), std::exchange(parts_, {}), task);
    if (replica_.arrivals.events + replica_.arrivals.bodies != before ||
        replica_.arrivals.has_erased)
      TRY(owe_aftermath(mind.files(), std::exchange(replica_.arrivals.has_erased, false)));
    return reply;
  }

  Result<std::string> exchange_edits(std::string_view request, Task& task) {
    Session session(home_, mind_, Lane::reading);
    if (!TRY(are_both_whole(*TRY(session.existing_mind(task)), replica_))) return "";
    session.release(task);
    return home_.rooms().answer(mind_, std::exchange(parts_, {}).append(request));
  }

  Result<void> welcome(Mind& mind, const Counterpart& other, const PublicKey& own) {
    const Transaction snapshot = TRY(mind.read());
    device_name_ = TRY(recognise(TRY(Roster::load(mind.store().db)), other)).name;
    replica_ = {own, other};
    mind_id_ = mind.store().identity.id;
    is_known = true;
    return {};
  }

  Result<std::string> identify_both(Mind& mind, std::string_view request, Task& task) {
    ByteReader in(request);
    const Counterpart other = TRY(read_identity(in, channel_));
    TRY(welcome(mind, other, {}));
    const SigningKey key = TRY(sign_for_everything(mind, task));
    replica_.own = key.public_key();
    return identify(mind, key, channel_);
  }

  /// Who this is, the mind's name and first event, and the keys that may not come back.
  Result<std::string> introduce(Mind& mind, Task& task) {
    TRY(enrol_self(mind, usual_device_name(), task));
    std::string reply = TRY(identify(mind, TRY(sign_for_everything(mind, task)), channel_));
    put_string(reply, mind_);
    put_number(reply, mind.storage_key() ? 1 : 0);
    const Transaction snapshot = TRY(mind.read());
    put_string(reply, encode(TRY(next_batch(mind.store(), {}, 0, {}, /*batch_bytes=*/1))));
    const Roster roster = TRY(Roster::load(mind.store().db));
    for (const Device& device : roster.devices()) {
      if (device.is_revoked()) reply += bytes_of(device.key);
    }
    return reply;
  }

  Result<std::string> admit(Mind& mind, const Invitation& invitation, std::string_view request,
                            Task& task) {
    ByteReader in(request);
    const Counterpart other = TRY(read_identity(in, channel_));
    const std::string_view own_name = in.string();
    const std::int64_t former_events = read_amount(in);
    TRY(check_read(in));
    TRY(use_invitation(home_.path(), invitation));
    const Device device = TRY(admit_device(
        mind,
        {other.key, invitation.device_name.empty() ? std::string(own_name) : invitation.device_name,
         invitation.holding, other.former_key, former_events - 1},
        task));
    TRY(welcome(mind, other, TRY(sign_for_everything(mind, task)).public_key()));
    return device.name;
  }

  Result<std::string> hang_up(Mind& mind, std::string_view request) {
    ByteReader in(request);
    sent_ = read_amount(in);
    const Heads heads = read_heads(in);
    TRY(check_read(in));
    TRY(note_sync(mind.files(), mind_id_, replica_.other.key, "", heads, home_.effects().now()));
    return "";
  }

  void log_visit(const Result<std::string>& outcome) {
    if (!is_known) {
      home_.audit().note_stranger("sync");
    } else if (invitation_ || sent_ > 0 || !replica_.arrivals.is_empty()) {
      audit_sync(home_, mind_, device_name_, sent_, replica_.arrivals.events,
                 outcome ? "ok" : name_of(outcome.error().code));
    }
  }

  Home& home_;
  std::mutex mutex_;
  Channel channel_;
  std::string mind_;
  Id mind_id_;
  std::optional<Invitation> invitation_;
  Replica replica_;
  std::string device_name_;
  std::string parts_;
  std::int64_t sent_ = 0;
};

std::string Switchboard::answer(std::string_view frame) { return encode_outcome(respond(frame)); }

Result<std::string> Switchboard::respond(std::string_view frame) {
  ByteReader in(frame);
  if (in.number() != kSyncVersion) {
    return fail(Errc::needs_upgrade,
                "The two devices speak different versions of sync. Upgrade the older Keepstone.");
  }
  const auto kind = static_cast<FrameKind>(in.number_up_to(std::to_underlying(FrameKind::sealed)));
  const std::string_view subject = in.string();
  const std::string_view content = in.string();
  TRY(check_read(in));
  if (kind == FrameKind::sealed) {
    std::unique_lock lock(mutex_);
    const auto found = visitors_.find(subject);
    if (found == visitors_.end())
      return fail(Errc::unreachable, "The other device has restarted, or hung up. Sync again.");
    const std::shared_ptr<Visitor> visitor = found->second;
    lock.unlock();
    Task task{.cancel = &cancel_};
    return visitor->answer(content, task);
  }

  const auto as_a_stranger = [this](Error cause) {
    home_.audit().note_stranger("sync");
    return cause;
  };
  std::optional<Invitation> invitation;
  if (kind == FrameKind::pair) {
    invitation = TRY(try_invitation(home_.path(), subject, home_.effects().now())
                         .transform_error(as_a_stranger));
  }
  std::string mind =
      invitation ? invitation->mind
                 : TRY(name_of_shared_mind(home_.path(), subject).transform_error(as_a_stranger));
  std::string purpose = encode_amount(kSyncVersion) + encode_amount(std::to_underlying(kind));
  put_string(purpose, subject);
  Handshake handshake(ChannelEnd::listener, purpose, invitation ? invitation->code : "",
                      home_.effects());
  const std::string greeting = handshake.greeting();
  const std::optional<Channel> channel = std::move(handshake).finish(content);
  if (!channel) return fail(Errc::invalid_input, "That is no greeting.");
  std::string reply;
  put_string(reply, keep(std::make_shared<Visitor>(home_, *channel, std::move(mind),
                                                   std::move(invitation))));
  put_string(reply, greeting);
  return reply;
}

/// When there are too many, those that have not proved themselves go first.
std::string Switchboard::keep(std::shared_ptr<Visitor> visitor) {
  const Time now = home_.effects().now();
  visitor->heard_at = now;
  const std::scoped_lock lock(mutex_);
  std::erase_if(visitors_, [&](const auto& line) {
    return line.second->is_over || now - line.second->heard_at > kLongestSilence;
  });
  if (visitors_.size() >= kMostLines) {
    visitors_.erase(std::ranges::min_element(visitors_, {}, [](const auto& line) {
      return std::pair(line.second->is_known.load(), line.second->heard_at.load());
    }));
  }
  return visitors_.emplace(bytes_of(home_.effects().random<16>()), std::move(visitor)).first->first;
}

}  // namespace keepstone
