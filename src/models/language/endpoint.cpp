#include "models/language/endpoint.h"

#include <array>
#include <thread>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr int kMostLimitedTriesPerKey = 7;
constexpr int kMostFailedTries = 3;
constexpr Time kLongestBackOff = 32 * kSecond;
/// A server that asks for more has run out of quota for now.
constexpr Time kLongestWait = 2 * kMinute;
constexpr Time kOutage = 5 * kMinute;
/// An answer comes all at once, and a model on a CPU is slow.
constexpr long kMostSeconds = 600;
constexpr long kMostLookUpSeconds = 5;
constexpr std::size_t kMostAnswerBytes = 32'000'000;

/// OpenAI says so with a 429, and Anthropic with a 400.
bool is_out_of_credit(const ServerAnswer& answer) {
  return answer.status == 402 ||
         (answer.status == 429 && answer.body.contains("insufficient_quota")) ||
         (answer.status == 400 && answer.body.contains("credit balance is too low"));
}

bool refuses_key(const ServerAnswer& answer) {
  return answer.status == 401 || answer.status == 403 || is_out_of_credit(answer);
}

/// Ollama's queue is full at 503, and Anthropic is overloaded at 529.
bool is_rate_limit(const ServerAnswer& answer) {
  return answer.status == 429 || answer.status == 503 || answer.status == 529;
}

bool may_pass(const ServerAnswer& answer) {
  return answer.status == 408 || answer.status == 409 || answer.status >= 500;
}

}  // namespace

bool ServerAnswer::says_too_long() const {
  constexpr auto kSigns =
      std::to_array<std::string_view>({"context length", "context_length", "context size",
                                       "context window", "too long", "too large to process"});
  return status == 413 ||
         ((status == 400 || status == 422 || status == 500) &&
          std::ranges::any_of(kSigns, [&](std::string_view sign) { return body.contains(sign); }));
}

ModelEndpoint::ModelEndpoint(ModelChoice choice, Network network, Effects effects)
    : choice_(std::move(choice)), network_(std::move(network)), effects_(std::move(effects)) {
  for (std::string& secret : choice_.keys()) keys_.push_back({std::move(secret)});
  if (keys_.empty()) keys_.emplace_back();
}

Result<ServerAnswer> ModelEndpoint::post(std::string_view path, std::string_view json, Task& task,
                                         const BodyReader& on_body) {
  if (is_down()) return std::unexpected(*outage_);
  for (int limited = 0, failed = 0;;) {
    const Time now = effects_.now();
    const auto readiest = std::ranges::min_element(
        keys_, {}, [&](const Key& key) { return std::max(now, key.rests_until); });
    std::rotate(readiest, readiest + 1, keys_.end());
    Key& key = keys_.back();
    if (key.rests_until - now > kLongestWait) return std::unexpected(error_for({.status = 429}));
    TRY(wait(key.rests_until - now, task));

    Result<ServerAnswer> answer = send({path, json, kMostSeconds, on_body}, key.secret, task);
    if (!answer && answer.error().code != Errc::unreachable) return answer;
    if (answer && refuses_key(*answer)) {
      if (keys_.size() == 1) return go_down(error_for(*answer));
      keys_.pop_back();
      task.notice(fmt("A key in {} was refused, so the others are used. Replace or remove it.",
                      choice_.key_variable()));
    } else if (answer && is_rate_limit(*answer)) {
      const auto pool = static_cast<int>(keys_.size());
      key.rests_until = effects_.now() + answer->retry_after + back_off(limited / pool);
      if (++limited >= kMostLimitedTriesPerKey * pool) return std::unexpected(error_for(*answer));
    } else if (!answer || (may_pass(*answer) && !answer->says_too_long())) {
      const bool has_waited_long = effects_.now() - std::max(now, key.rests_until) > kLongestWait;
      if (++failed >= kMostFailedTries || has_waited_long)
        return go_down(answer ? error_for(*answer) : answer.error());
      TRY(wait(back_off(failed - 1) / 2, task));
    } else if (answer->status == 404 || answer->status / 100 == 3) {
      return go_down(error_for(*answer));
    } else {
      return answer;
    }
  }
}

Result<ServerAnswer> ModelEndpoint::post_once(std::string_view path, std::string_view json,
                                              const Task& task) const {
  return send({path, json, kMostSeconds}, keys_.front().secret, task);
}

Result<ServerAnswer> ModelEndpoint::look_up(std::string_view path,
                                            std::optional<std::string_view> json,
                                            const Task& task) const {
  return send({path, json, kMostLookUpSeconds}, keys_.front().secret, task);
}

Result<ServerAnswer> ModelEndpoint::send(const Errand& errand, const std::string& key,
                                         const Task& task) const {
  const std::string host = host_of(choice_.url);
  if (key.empty() && choice_.is_makers_own()) {
    return fail(Errc::model_unavailable, "{} needs a key. Set {}.", choice_.name(),
                choice_.key_variable());
  }
  if (!key.empty() && !is_loopback(host) && !fold_case(choice_.url).starts_with("https:")) {
    return fail(Errc::model_unavailable,
                "A key is not sent to {} without encryption. Use https://, or unset {}.", host,
                choice_.key_variable());
  }
  ServerAnswer answer;
  Download request{.url = choice_.url + std::string(errand.path),
                   .most_seconds = errand.most_seconds,
                   .most_idle_seconds = kMostSeconds,
                   .headers = {"Content-Type: application/json"},
                   .body = errand.json};
  const bool is_anthropic = choice_.protocol == Protocol::anthropic;
  if (is_anthropic) request.headers.emplace_back("anthropic-version: 2023-06-01");
  if (!key.empty())
    request.headers.push_back((is_anthropic ? "x-api-key: " : "Authorization: Bearer ") + key);
  request.on_answer = [&](int status, const std::string&) { answer.status = status; };
  request.on_retry_after = [&](std::int64_t seconds) {
    answer.retry_after = std::min(seconds, kDay / kSecond) * kSecond;
  };
  bool is_streaming = false;
  request.receive = [&](std::int64_t offset, std::string_view bytes) -> Result<void> {
    if (static_cast<std::size_t>(offset) + bytes.size() > kMostAnswerBytes)
      return fail(Errc::io, "its answer does not end.");
    is_streaming = errand.on_body && answer.is_ok();
    if (!is_streaming) answer.body += bytes;
    if (!is_streaming || errand.on_body(bytes)) return {};
    return fail(Errc::io, "the rest is not wanted.");
  };
  if (const auto sent = network_(request, task); !sent) {
    TRY(task.keep_going());
    // Its reader knows whether it got the whole answer.
    if (is_streaming) return answer;
    return fail(Errc::unreachable, "{} cannot be reached: {} Check that {} is right and running.",
                choice_.name(), sent.error().message, choice_.url);
  }
  return answer;
}

Error ModelEndpoint::error_for(const ServerAnswer& answer) const {
  const auto said = [&](Errc code, std::string_view advice) {
    return Error{code, fmt("{} answered HTTP {} for {}. {}", host_of(choice_.url), answer.status,
                           choice_.name(), advice)};
  };
  if (answer.says_too_long()) return said(Errc::too_large, "The text is too long for the model.");
  if (is_out_of_credit(answer)) return said(Errc::model_unavailable, "Add credit to the account.");
  if (refuses_key(answer))
    return said(Errc::model_unavailable, fmt("Put a valid key in {}.", choice_.key_variable()));
  if (is_rate_limit(answer))
    return said(Errc::unreachable, "It is busy, or its rate limit has not lifted. Try later.");
  if (may_pass(answer)) return said(Errc::unreachable, "The server is at fault. Try later.");
  if (answer.status == 404 && choice_.protocol == Protocol::ollama)
    return said(Errc::model_unavailable, fmt("Run `ollama pull {}`.", choice_.model));
  if (answer.status == 404 || answer.status / 100 == 3)
    return said(Errc::model_unavailable, "Check the model's name and the address.");
  return said(Errc::model_unavailable, "It refused the request. Check what this model supports.");
}

/// From half to all of a second that doubles with each try, so that clients spread out.
Time ModelEndpoint::back_off(int tries) const {
  const Time longest = std::min(kSecond << std::min(tries, 10), kLongestBackOff);
  return (longest / 2) + (longest / 2 * effects_.random<1>()[0] / 255);
}

Result<void> ModelEndpoint::wait(Time span, const Task& task) const {
  constexpr Time kSlice = 20;
  const Time end = effects_.now() + span;
  // Counting slices too keeps the wait short if the clock is set back.
  for (Time slept = 0; slept < span && effects_.now() < end && !task.cancelled(); slept += kSlice)
    std::this_thread::sleep_for(std::chrono::milliseconds(kSlice));
  return task.keep_going();
}

std::unexpected<Error> ModelEndpoint::go_down(Error cause) {
  outage_ = cause;
  outage_ends_ = effects_.now() + kOutage;
  return std::unexpected(std::move(cause));
}

}  // namespace keepstone
