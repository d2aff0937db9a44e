#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

struct pg_conn;

namespace keepstone {

[[nodiscard]] bool is_database_address(std::string_view text);

/// "HOST:PORT/NAME", for messages. It never has the password.
[[nodiscard]] std::string describe_database(const std::string& url);

/// One connection, through libpq. A failure leaves it useless: connect again.
class Postgres {
 public:
  /// Text and bytea columns as they are stored. Null is empty.
  using Table = std::vector<std::vector<std::string>>;

  /// When `offline`, only to this machine. Fails with `unreachable` for what may pass.
  [[nodiscard]] static Result<Postgres> connect(const std::string& url, bool offline);

  /// Several statements, with no parameters.
  [[nodiscard]] Result<void> script(std::string_view sql);
  /// Its parameters are the `texts`, and then each of `arrays` as a bytea[].
  [[nodiscard]] Result<Table> query(std::string_view sql,
                                    std::initializer_list<std::string> texts = {},
                                    std::span<const std::vector<std::string>> arrays = {});

 private:
  Postgres(pg_conn* connection, std::string name);

  std::shared_ptr<pg_conn> connection_;
  std::string name_;
};

}  // namespace keepstone
