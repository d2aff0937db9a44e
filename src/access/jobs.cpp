#include "access/jobs.h"

namespace keepstone {

Result<std::vector<JobRecord>> list_jobs(Registry& registry) {
  std::vector<JobRecord> jobs;
  TRY(registry.read([&](Database& db) -> Result<void> {
    Rows rows = TRY(db.query("SELECT name, every, since, done_at, fault FROM jobs ORDER BY name"));
    while (TRY(rows.next())) {
      jobs.push_back({std::string(rows.bytes(0)), rows.maybe_integer(1), rows.integer(2),
                      rows.maybe_integer(3), std::string(rows.bytes(4))});
    }
    return {};
  }));
  return jobs;
}

Result<void> schedule_job(Registry& registry, std::string_view name, std::optional<Time> every) {
  return registry.write([&](Database& db) {
    if (!every) return db.run("DELETE FROM jobs WHERE name = ?", {name});
    return db.run(
        "INSERT INTO jobs VALUES (?1, ?2, ?3, NULL, '') ON CONFLICT DO UPDATE SET every = ?2, "
        "since = ?3",
        {name, every, registry.effects().now()});
  });
}

Result<void> note_run(Registry& registry, std::string_view name, std::string_view fault) {
  return registry.write(
      [&](Database& db) {
        return db.run(
            "INSERT INTO jobs VALUES (?1, NULL, ?2, iif(?3 = '', ?2, NULL), ?3)"
            " ON CONFLICT DO UPDATE SET done_at = iif(?3 = '', ?2, done_at), fault = ?3",
            {name, registry.effects().now(), fault});
      },
      /*durable=*/false);
}

}  // namespace keepstone
