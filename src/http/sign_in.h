#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/crypto.h"
#include "base/effects.h"
#include "http/message.h"

namespace keepstone {

/// How the owner gets from the terminal that started the server into a browser. Only hashes are
/// kept, and only in memory. Safe to share between threads.
class SignIn {
 public:
  explicit SignIn(Effects effects) : effects_(std::move(effects)) {}

  /// Good for one use, within ten minutes. It replaces any earlier code.
  [[nodiscard]] std::string new_code();

  /// The token of a session that lasts until the server stops. Fails with `unauthenticated`.
  [[nodiscard]] Result<std::string> exchange(std::string_view code);

  [[nodiscard]] bool is_session(std::string_view token);

 private:
  Effects effects_;
  std::mutex mutex_;
  std::optional<Hash> code_;
  Time expires_at_ = 0;
  std::optional<Hash> session_;
};

/// The page that the link opens.
[[nodiscard]] HttpReply sign_in_page();

}  // namespace keepstone
