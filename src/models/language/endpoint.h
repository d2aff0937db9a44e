#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/effects.h"
#include "base/network.h"
#include "models/language/choice.h"

namespace keepstone {

struct ServerAnswer {
  int status = 0;
  /// It may echo the prompt or a key, so it is never shown.
  std::string body;
  Time retry_after = 0;

  [[nodiscard]] bool is_ok() const { return status / 100 == 2; }
  /// Whether it refuses an input for its length.
  [[nodiscard]] bool says_too_long() const;
};

/// Takes a body piece by piece, and hangs up by returning false.
using BodyReader = std::function<bool(std::string_view)>;

/// A model's server, and the pool of keys for it. Redirects are not followed, so a key goes nowhere
/// else.
class ModelEndpoint {
 public:
  ModelEndpoint(ModelChoice choice, Network network, Effects effects);

  /// Takes the keys in turn, and waits out rate limits and brief faults. A refusal of this one
  /// request is an answer. After an outage it fails at once for some minutes. With
  /// `on_body`, a good answer's body goes there instead, and once it has begun there is no other
  /// try.
  [[nodiscard]] Result<ServerAnswer> post(std::string_view path, std::string_view json, Task& task,
                                          const BodyReader& on_body = {});

  /// The same without a second try, for when somebody is waiting.
  [[nodiscard]] Result<ServerAnswer> post_once(std::string_view path, std::string_view json,
                                               const Task& task) const;

  /// One try, given a few seconds, at what needs no model to run. Without `json` it is a GET.
  [[nodiscard]] Result<ServerAnswer> look_up(std::string_view path,
                                             std::optional<std::string_view> json,
                                             const Task& task) const;

  [[nodiscard]] bool is_down() const { return outage_ && effects_.now() < outage_ends_; }

  /// The cause and next step for an answer that is not `is_ok`.
  [[nodiscard]] Error error_for(const ServerAnswer& answer) const;

 private:
  struct Key {
    /// Empty where the server needs none.
    std::string secret;
    /// When its rate limit ends.
    Time rests_until = 0;
  };

  struct Errand {
    std::string_view path;
    std::optional<std::string_view> json;
    long most_seconds = 0;
    BodyReader on_body;
  };

  [[nodiscard]] Result<ServerAnswer> send(const Errand& errand, const std::string& key,
                                          const Task& task) const;
  [[nodiscard]] Time back_off(int tries) const;
  [[nodiscard]] Result<void> wait(Time span, const Task& task) const;
  [[nodiscard]] std::unexpected<Error> go_down(Error cause);

  ModelChoice choice_;
  Network network_;
  Effects effects_;
  /// The least recently used first. Never empty.
  std::vector<Key> keys_;
  std::optional<Error> outage_;
  Time outage_ends_ = 0;
};

}  // namespace keepstone
