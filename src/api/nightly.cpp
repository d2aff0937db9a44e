#include "api/nightly.h"

#include <fcntl.h>

#include <thread>

#include "access/jobs.h"
#include "api/identity/admission.h"
#include "base/process.h"
#include "identity/gating.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostOutput = 100'000'000;
constexpr int kMostSeconds = 23 * 3600;
constexpr int kSecondsToStop = 10;

void relay_progress(std::string_view line, const Task& task) {
  const Result<Json> report = parse_json(line);
  if (!report || text_at(*report, "stage").empty()) return;
  task.report({text_at(*report, "stage"), report->value<std::int64_t>("done", 0),
               report->value<std::int64_t>("total", 0), report->value("in_bytes", false)});
}

Error error_in(const Json& reply) {
  return {errc_named(text_at(reply["error"], "code")).value_or(Errc::internal),
          std::string(text_at(reply["error"], "message"))};
}

/// A home's first server starts the count, so that a machine that is off each night catches up.
Result<Time> last_consolidation(Home& home) {
  for (const JobRecord& job : TRY(list_jobs(home.registry()))) {
    if (job.name == kConsolidationJob) return job.done_at.value_or(job.scheduled_at);
  }
  TRY(note_run(home.registry(), kConsolidationJob, ""));
  return home.effects().now();
}

}  // namespace

Result<Json> run_apart(Home& home, const std::vector<std::string>& arguments, Task& task) {
  std::vector<std::string> command = {
      "env",    fmt("{}=1", kProgressAsJson), "nice", program_path().string(), "--json",
      "--home", home.path().string()};
  if (home.is_offline()) command.emplace_back("--offline");
  command.append_range(arguments);
  const Gating gating(home.path());
  const std::string pass = gating.is_on() ? TRY(gating.issue_pass(home.effects())) : "";
  if (!pass.empty()) command.insert(command.begin() + 1, fmt("{}={}", kPassOfTheWork, pass));
  Result<Finished> ran =
      run_program(
          std::move(command), TRY(File::open("/dev/null", O_RDONLY)), kMostOutput, kMostSeconds,
          {task.cancel, kSecondsToStop, [&](std::string_view line) { relay_progress(line, task); }})
          .transform_error([](const Error& cause) {
            return cause.code == Errc::interrupted ? cause : cause.during("The work's own process");
          });
  // In case the child never got as far.
  if (!pass.empty()) std::ignore = gating.redeem_pass(pass);
  const Finished finished = TRY(std::move(ran));
  Result<Json> reply = parse_json(finished.output);
  if (!reply || !reply->is_object()) {
    TRY(task.keep_going());
    return fail(Errc::io,
                "Its process ended with no reply, perhaps for lack of memory. What it had done is "
                "kept; run it again to go on.");
  }
  for (const Json& notice : (*reply)["notices"]) task.notice(notice);
  if (reply->contains("error")) return std::unexpected(error_in(*reply));
  return reply;
}

Result<FileLock> claim_consolidation(const Home& home) {
  Result<FileLock> only_run = FileLock::acquire_if_free(home.path() / "consolidate.running");
  if (only_run || only_run.error().code != Errc::busy) return only_run;
  return fail(Errc::busy, "A consolidation is running in this home already. Wait for it to end.");
}

Time last_strike(std::int64_t hour, Time now) {
  const Time wall_clock = to_wall_clock(now) - (hour * kHour);
  return from_wall_clock((wall_clock / kDay * kDay) + (hour * kHour));
}

Result<void> consolidate_nightly(Home& home, const std::atomic<bool>& stopping) {
  const std::int64_t hour = home.settings().consolidate_hour;
  if (hour < 0) return {};
  for (Time tried_at = TRY(last_consolidation(home)); !stopping;
       std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    const Time now = home.effects().now();
    if (last_strike(hour, now) <= tried_at) continue;
    tried_at = now;
    Task task{.cancel = &stopping};
    const Result<Json> done =
        run_apart(home, {"service", "run", std::string(kConsolidationJob)}, task);
    if (!done && !stopping) TRY(note_run(home.registry(), kConsolidationJob, done.error().message));
  }
  return {};
}

}  // namespace keepstone
