#include "setup/service.h"

#include <fcntl.h>

#include "access/jobs.h"
#include "api/attention.h"
#include "api/backups.h"
#include "api/filters.h"
#include "api/hooks.h"
#include "api/identity/admission.h"
#include "api/nightly.h"
#include "api/setup_changes.h"
#include "api/table.h"
#include "base/local_socket.h"
#include "base/process.h"
#include "identity/gating.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 4> kServiceActions = {"status", "install", "remove", "run"};
constexpr auto kJobs = std::to_array<ScheduledJob>({{"import", kHour}, {"backup", kDay}});
constexpr std::array<std::string_view, 3> kJobNames = {"import", "backup", kConsolidationJob};

Result<void> run_each(const std::vector<std::vector<std::string>>& commands) {
  const File nothing = TRY(File::open("/dev/null", O_RDONLY));
  for (const std::vector<std::string>& command : commands) {
    const Result<Finished> done = run_program(command, nothing, 1'000'000, 60);
    if (done && done->status == 0) continue;
    return fail(Errc::io, "`{}` failed: {}", join(command, " "),
                done ? collapse_space(done->errors) : done.error().message);
  }
  return {};
}

Result<Json> install(Call& call) {
  const std::vector<std::string> options = call.request.texts("serve");
  const ServiceManager manager = native_service_manager();
  const std::vector<FileChange> changes =
      TRY(changes_to_install(manager, launch_of(call.home), options, kJobs));
  if (call.request.flag("dry_run")) return to_json(changes);
  for (const FileChange& change : changes) TRY(apply_change(change));
  for (const ScheduledJob& job : kJobs)
    TRY(schedule_job(call.home.registry(), job.name, job.every));
  if (call.request.flag("no_start")) return to_json(changes);
  TRY(run_each(commands_to_start(manager, kJobs)).transform_error([](Error cause) {
    cause.message +=
        " The service's files are written, but it is not running. Run this again from your own "
        "login session, or start `keepstone serve` yourself.";
    return cause;
  }));
  return to_json(changes);
}

Result<Json> uninstall(Call& call) {
  const ServiceManager manager = native_service_manager();
  const std::vector<FileChange> changes = TRY(changes_to_uninstall(manager, kJobs));
  if (changes.empty()) call.task.notice("The service was not installed.");
  if (call.request.flag("dry_run")) return to_json(changes);
  if (const auto stopped =
          changes.empty() ? Result<void>() : run_each(commands_to_stop(manager, kJobs));
      !stopped)
    call.task.notice(fmt("The service may still be running. {}", stopped.error().message));
  for (const FileChange& change : changes) TRY(apply_change(change));
  for (const ScheduledJob& job : kJobs)
    TRY(schedule_job(call.home.registry(), job.name, std::nullopt));
  return to_json(changes);
}

/// Runs the operation of that name. Having no agents' logs, or no backup, is no fault of the
/// schedule's.
Result<void> run_job(Call& call, std::string_view name, const Json& input) {
  Result<Json> done = invoke(*find_operation(name), input, call.caller, call.home, call.task);
  if (done && done->contains("error"))
    done = fail(Errc::io, "{}", text_at((*done)["error"], "message"));
  const bool went_well = done || done.error().code == Errc::not_found;
  if (!done && went_well) call.task.notice(done.error().message);
  TRY(note_run(call.home.registry(), name, went_well ? "" : done.error().message));
  return went_well ? Result<void>() : std::unexpected(done.error());
}

/// One mind's fault does not keep the others waiting.
Result<void> run_consolidation_job(Call& call) {
  std::optional<Error> fault;
  for (const std::string& mind : call.home.mind_names()) {
    Task task{call.task.on_progress, call.task.cancel};
    const Result<Json> done = invoke(*find_operation("consolidate"), Json::object(),
                                     Caller::owner(mind), call.home, task);
    TRY(call.task.keep_going());
    if (!done && !fault) fault = done.error().during(fmt("The mind '{}'", mind));
    for (const std::string& notice : task.notices) call.task.notice(fmt("{}: {}", mind, notice));
  }
  TRY(note_run(call.home.registry(), kConsolidationJob, fault ? fault->message : ""));
  return fault ? std::unexpected(*fault) : Result<void>();
}

Result<Json> run_service(Call& call) {
  const std::string action = call.request.has("action") ? call.request.text("action") : "status";
  if ((action == "run") != call.request.has("job") ||
      (action == "run" && call.request.flag("dry_run")))
    return fail(Errc::usage,
                "Use `service status`, `service install`, `service remove` or `service run JOB`.");
  Json reply = {{"action", action},
                {"changes", Json::array()},
                {"jobs", Json::array()},
                {"dry_run", call.request.flag("dry_run")}};
  if (action == "install") reply["changes"] = TRY(install(call));
  if (action == "remove") reply["changes"] = TRY(uninstall(call));
  if (action == "run") {
    const std::string job = call.request.text("job");
    if (const auto granted = Gating(call.home.path()).check_granted(job); !granted) {
      TRY(note_run(call.home.registry(), job, granted.error().message));
      return std::unexpected(granted.error());
    }
    const StandingWork under_its_grant;
    for (const std::string& pending : settle_backups(call)) call.task.notice(pending);
    TRY(job == kConsolidationJob
            ? run_consolidation_job(call)
            : run_job(call, job, job == "import" ? Json{{"auto", true}} : Json::object()));
  }
  reply["serving"] = LocalSocket::connect(hook_socket(call.home.path())).has_value();
  if (action == "status") notice_what_needs_attention(call.home, call.task);
  for (const JobRecord& job : TRY(list_jobs(call.home.registry()))) {
    if (!job.every) continue;
    reply["jobs"].push_back({{"name", job.name},
                             {"every_minutes", *job.every / kMinute},
                             {"done_at", job.done_at ? Json(format_time(*job.done_at)) : Json()},
                             {"overdue", job.is_overdue(call.home.effects().now())}});
  }
  return reply;
}

}  // namespace

Operation service_operation() {
  return {
      .name = "service",
      .summary = "Run the server, imports and backups in the background",
      .details =
          "It installs user units for systemd, or agents for launchd: `serve`, `import --auto` "
          "every hour for the projects that have a mind, and `backup` every day. The server "
          "consolidates every mind each night; without one, have a timer call `service run "
          "consolidate`. `keepstone status` warns when a job fails or is overdue.",
      .examples = {{"service install", ""},
                   {"service install --serve=--listen=127.0.0.1:9000", "With an option for serve"},
                   {"service remove", ""}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .choices = kServiceActions},
                     {.name = "job",
                      .placeholder = "JOB",
                      .about = "The job to run now",
                      .place = Place::argument,
                      .choices = kJobNames},
                     {"serve", Type::texts, "OPTION", "An option to start `serve` with"},
                     {"no_start", Type::flag, "", "Only write the files"},
                     kDryRun},
      .outputs = {{"action", kString},
                  {"changes", kArray},
                  {"jobs", kArray},
                  {"serving", kBoolean},
                  {"dry_run", kBoolean}},
      .permission = Permission::owner,
      .target = Target::none,
      .is_local_only = true,
      .handler = run_service};
}

}  // namespace keepstone
