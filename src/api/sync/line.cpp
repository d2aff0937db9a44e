#include "api/sync/line.h"

namespace keepstone {
namespace {

constexpr long kGreetingSeconds = 20;
/// The other side may be rewriting its file after an erasure.
constexpr long kStepSeconds = 900;

Result<std::string> post_frame(const Network& network, const std::string& url,
                               std::string_view frame, long patience, const Task& task) {
  std::string reply;
  int status = 0;
  const Result<void> posted =
      network({.url = url + std::string(kSyncPath),
               .receive = [&](std::int64_t /*offset*/, std::string_view bytes) -> Result<void> {
                 reply += bytes;
                 if (reply.size() <= kLongestSyncMessage) return {};
                 return fail(Errc::too_large, "Its reply is too long.");
               },
               .most_idle_seconds = patience,
               .headers = {"Content-Type: application/octet-stream", "Expect:"},
               .body = frame,
               .on_answer = [&](int answered, const std::string& /*type*/) { status = answered; },
               .is_to_a_device = true},
              task);
  if (!posted && posted.error().code != Errc::io) return std::unexpected(posted.error());
  if (!posted) {
    return fail(Errc::unreachable,
                "Cannot reach {} ({}) Check the address, and that `keepstone serve` runs there. "
                "Nothing is lost: the next sync goes on from here.",
                url.substr(url.find("//") + 2), posted.error().message);
  }
  if (status == 200) return reply;
  return fail(Errc::unreachable,
              "{} answered HTTP {}. Check that the address is of a `keepstone serve` of this "
              "release, and try again.",
              url, status);
}

Result<std::vector<std::string>> urls_for(std::string_view address) {
  while (address.ends_with('/')) address.remove_suffix(1);
  if (is_web_address(address) && !host_of(std::string(address)).empty())
    return std::vector{std::string(address)};
  const std::string plain = fmt("http://{}", address);
  if (address.contains('/') || address.contains('@') || port_of(plain).empty())
    return fail(Errc::usage,
                "An address is HOST:PORT, such as desk.local:7437 or 100.64.0.2:7437.");
  return std::vector{plain, fmt("https://{}", address)};
}

}  // namespace

Result<SyncLine> SyncLine::dial(Home& home, std::string_view address, FrameKind kind,
                                std::string_view subject, std::string_view code, const Task& task) {
  std::string frame;
  put_number(frame, kSyncVersion);
  put_number(frame, std::to_underlying(kind));
  put_string(frame, subject);
  Handshake handshake(ChannelEnd::dialler, frame, code, home.effects());
  put_string(frame, handshake.greeting());

  const Network network = home.network();
  std::optional<Error> first_fault;
  for (const std::string& url : TRY(urls_for(address))) {
    const Result<std::string> reply = post_frame(network, url, frame, kGreetingSeconds, task);
    if (!reply && !first_fault) first_fault = reply.error();
    if (!reply) continue;
    const std::string answer = TRY(decode_outcome(*reply));
    ByteReader in(answer);
    std::string id(in.string());
    const std::optional<Channel> channel = std::move(handshake).finish(in.string());
    if (!channel) return fail(Errc::unreachable, "What answers at {} is not Keepstone.", url);
    return SyncLine(network, url, std::move(id), *channel, task);
  }
  return std::unexpected(first_fault.value_or(Error{}));
}

Result<std::string> SyncLine::send(std::uint8_t step, std::string_view request) {
  for (; request.size() > kLongestSyncFrame; request.remove_prefix(kLongestSyncFrame))
    TRY(send_frame(std::to_underlying(LineStep::part), request.substr(0, kLongestSyncFrame)));
  return send_frame(step, request);
}

Result<std::string> SyncLine::send_frame(std::uint8_t step, std::string_view request) {
  std::string frame;
  put_number(frame, kSyncVersion);
  put_number(frame, std::to_underlying(FrameKind::sealed));
  put_string(frame, id_);
  put_string(frame, channel_.seal(encode_amount(step).append(request)));
  const std::string reply = TRY(post_frame(network_, url_, frame, kStepSeconds, *task_));
  const std::optional<std::string> opened = channel_.open(TRY(decode_outcome(reply)));
  if (!opened) return fail(Errc::unreachable, "A reply was changed on the way. Sync again.");
  return decode_outcome(*opened).transform_error(
      [this](const Error& cause) { return cause.during(url_.substr(url_.find("//") + 2)); });
}

}  // namespace keepstone
