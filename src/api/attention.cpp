#include "api/attention.h"

#include "access/pauses.h"
#include "api/sync/peer_book.h"

namespace keepstone {
namespace {

Result<void> look(Home& home, Task& task) {
  const Time now = home.effects().now();
  if (const auto since = TRY(Pauses::load(home.registry())).since)
    task.notice(pause_notice(*since));
  for (const JobRecord& job : TRY(list_jobs(home.registry()))) {
    if (!job.fault.empty()) task.notice(failure_notice(job));
    if (!job.is_overdue(now)) continue;
    task.notice(
        fmt("The scheduled {0} is overdue: it last succeeded {1}. Run `keepstone service run {0}` "
            "now, and `keepstone service install` to mend the schedule.",
            job.name, job.done_at ? "on " + format_local(*job.done_at) : "never"));
  }
  for (const MindFiles& files : shared_minds(home.path())) {
    for (const Contact& contact : PeerBook::load(files).contacts()) {
      if (!contact.fault.empty())
        task.notice(fmt("The last sync of the mind '{}' failed. {}", files.name, contact.fault));
    }
  }
  for (const std::string& who : TRY(home.audit().over_budget(now - kDay))) {
    task.notice(
        fmt("'{0}' tried to read more than its budget in the last day. See `keepstone audit --who "
            "{0}`.",
            who));
  }
  return {};
}

}  // namespace

std::string pause_notice(Time since) {
  return fmt("Recording has been paused since {}. `keepstone resume` ends that.",
             format_local(since));
}

std::string failure_notice(const JobRecord& job) {
  return fmt("The last {} failed. {}", job.name, job.fault);
}

void notice_what_needs_attention(Home& home, Task& task) {
  if (const auto looked = look(home, task); !looked) task.notice(looked.error().message);
}

}  // namespace keepstone
