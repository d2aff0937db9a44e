#include "sync/postgres.h"

#include <libpq-fe.h>

#include <map>
#include <ranges>

#include "base/network.h"
#include "base/places.h"
#include "base/text.h"

namespace keepstone {
namespace {

using PgResult = std::unique_ptr<PGresult, decltype(&PQclear)>;
using PgOptions = std::map<std::string, std::string, std::less<>>;

constexpr std::uint32_t kByteaType = 17;

/// libpq ends a password at its first "@" or "/", and takes the rest for names that messages show.
bool spills_its_password(std::string_view url) {
  const std::size_t end = url.find_first_of("@/", url.find("://") + 3);
  if (end == std::string_view::npos) return false;
  const std::string_view rest = url.substr(end + 1);
  return rest.substr(0, rest.find('?')).contains('@');
}

std::optional<PgOptions> options_in(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!parsed || spills_its_password(url)) return std::nullopt;
  PgOptions options;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) options[option->keyword] = option->val;
  }
  return options;
}

bool stays_on_this_machine(PgOptions options) {
  const auto setting = [&](const char* name, const char* variable) {
    return options[name].empty() ? environment(variable).value_or("") : options[name];
  };
  const std::string hosts = setting("host", "PGHOST") + "," + setting("hostaddr", "PGHOSTADDR");
  return setting("service", "PGSERVICE").empty() &&
         std::ranges::all_of(std::views::split(hosts, ','), [](const auto& part) {
           const std::string host(part.begin(), part.end());
           return host.empty() || host.starts_with('/') || host == "::1" || is_loopback(host);
         });
}

void put_big_endian(std::string& out, std::size_t number) {
  for (const int shift : {24, 16, 8, 0}) out.push_back(static_cast<char>(number >> shift));
}

/// In PostgreSQL's binary form: dimensions, no nulls, the type, then length and lower bound.
std::string as_bytea_array(const std::vector<std::string>& values) {
  std::string out;
  for (const std::size_t number : {1UZ, 0UZ, std::size_t{kByteaType}, values.size(), 1UZ})
    put_big_endian(out, number);
  for (const std::string& value : values) {
    put_big_endian(out, value.size());
    out += value;
  }
  return out;
}

std::string first_line_of(const char* message) {
  const std::string_view text = message == nullptr ? "" : message;
  return collapse_space(well_formed(text.substr(0, text.find('\n'))));
}

/// Only the primary message is passed on, since the detail may quote a row.
Result<void> check_result(const PgResult& result, const PGconn* connection, std::string_view name) {
  const ExecStatusType status = PQresultStatus(result.get());
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return {};
  const char* state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
  const std::string_view code = state == nullptr ? "" : state;
  // A lost connection, a shutdown, a lock that is held, or a standby that is not yet promoted.
  const bool may_pass = code.empty() || code.starts_with("08") || code.starts_with("57") ||
                        code.starts_with("40") || code == "55P03" || code == "25006";
  return fail(
      may_pass ? Errc::unreachable : Errc::io, "The database {} failed: {}.", name,
      first_line_of(code.empty() ? PQerrorMessage(connection)
                                 : PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY)));
}

}  // namespace

bool is_database_address(std::string_view text) {
  return text.starts_with("postgresql://") || text.starts_with("postgres://");
}

std::string describe_database(const std::string& url) {
  PgOptions options = options_in(url).value_or(PgOptions());
  return fmt("{}{}{}/{}", options["host"].empty() ? "localhost" : options["host"],
             options["port"].empty() ? "" : ":", options["port"], options["dbname"]);
}

Postgres::Postgres(pg_conn* connection, std::string name)
    : connection_(connection, PQfinish), name_(std::move(name)) {}

Result<Postgres> Postgres::connect(const std::string& url, bool offline) {
  const std::optional<PgOptions> options = options_in(url);
  if (!options) {
    return fail(Errc::usage,
                "That database address cannot be read. Write it as "
                "postgresql://USER@HOST:PORT/NAME, with special characters percent-encoded.");
  }
  if (offline && !stays_on_this_machine(*options))
    return fail(Errc::io, "Offline mode forbids connecting to {}.", describe_database(url));
  // The address comes last, so that it can override these.
  constexpr std::array<const char*, 8> kKeys = {"connect_timeout",
                                                "target_session_attrs",
                                                "fallback_application_name",
                                                "keepalives_idle",
                                                "tcp_user_timeout",
                                                "client_encoding",
                                                "dbname",
                                                nullptr};
  const std::array<const char*, 8> values = {"5",     "read-write", "keepstone", "10",
                                             "30000", "UTF8",       url.c_str(), nullptr};
  Postgres database(PQconnectdbParams(kKeys.data(), values.data(), /*expand_dbname=*/1),
                    describe_database(url));
  PGconn* connection = database.connection_.get();
  if (PQstatus(connection) != CONNECTION_OK) {
    return fail(Errc::unreachable,
                "Cannot connect to the database {}: {}. Check the address, and that it is running.",
                database.name_, first_line_of(PQerrorMessage(connection)));
  }
  PQsetNoticeProcessor(connection, [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  // Every query has an index, whatever stale statistics say. A stricter `synchronous_commit`, as
  // for a synchronous standby, stays.
  TRY(
      database.script("SET lock_timeout = '20s'; SET idle_in_transaction_session_timeout = '15s';"
                      " SET enable_seqscan = off; SET jit = off;"
                      " SELECT set_config('synchronous_commit', 'on', false)"
                      " WHERE current_setting('synchronous_commit') = 'off'"));
  return database;
}

Result<void> Postgres::script(std::string_view sql) {
  const PgResult result(PQexec(connection_.get(), std::string(sql).c_str()), PQclear);
  return check_result(result, connection_.get(), name_);
}

Result<Postgres::Table> Postgres::query(std::string_view sql,
                                        std::initializer_list<std::string> texts,
                                        std::span<const std::vector<std::string>> arrays) {
  std::vector<std::string> parameters(texts);
  parameters.append_range(arrays | std::views::transform(as_bytea_array));
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> are_binary;
  for (const std::string& parameter : parameters) {
    are_binary.push_back(values.size() >= texts.size() ? 1 : 0);
    values.push_back(parameter.c_str());
    lengths.push_back(static_cast<int>(parameter.size()));
  }
  const PgResult result(
      PQexecParams(connection_.get(), std::string(sql).c_str(), static_cast<int>(values.size()),
                   nullptr, values.data(), lengths.data(), are_binary.data(), /*resultFormat=*/1),
      PQclear);
  TRY(check_result(result, connection_.get(), name_));
  Table table;
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    std::vector<std::string>& cells = table.emplace_back();
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      cells.emplace_back(PQgetvalue(result.get(), row, column),
                         static_cast<std::size_t>(PQgetlength(result.get(), row, column)));
    }
  }
  return table;
}

}  // namespace keepstone
