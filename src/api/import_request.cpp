#include "api/import_request.h"

#include "access/bindings.h"
#include "access/pauses.h"
#include "api/embedding.h"
#include "api/filters.h"
#include "api/routing.h"
#include "memory/local_state.h"

namespace keepstone {

namespace {

/// One reading of the sources, into one mind.
struct Pass {
  std::string mind;
  /// The mind that records must be bound to. Empty for those that are bound to none.
  std::optional<std::string> bound_to;
};

class Filer {
 public:
  Filer(Call& call, const Import& prepared, ImportTotals& totals)
      : call_(call), prepared_(prepared), totals_(totals) {}

  Result<void> file(const std::string& mind, const Filing& filing) {
    bindings_ = TRY(Bindings::load(call_.home.registry()));
    const bool may_redirect = !bindings_.all.empty() && !call_.request.flag("personal") &&
                              TRY(is_personal(call_.home, mind, call_.task));
    TRY(run({mind, may_redirect ? std::optional<std::string>("") : std::nullopt}, filing, true));
    for (const auto& [other, count] : std::exchange(elsewhere_, {})) {
      if (!call_.caller.may_use(other)) return belongs_elsewhere();
      TRY(run({other, other}, filing, false));
      call_.task.notice(fmt(
          "The mind '{}' takes {} from a folder that is bound to it. --personal overrides that.",
          other, counted(count, "record")));
    }
    if (unconsented_ > 0) {
      call_.task.notice(
          fmt("Left out {}, since consent to store from that source is withdrawn. See `keepstone "
              "consent`.",
              counted(unconsented_, "record")));
    }
    return {};
  }

 private:
  Result<void> run(const Pass& pass, Filing filing, bool is_first) {
    Session session(call_.home, pass.mind, Lane::writing);
    std::optional<Mind> stand_in;
    if (filing.is_dry_run && !Mind::exists(session.files()))
      stand_in.emplace(TRY(Mind::empty(session.files(), call_.home.effects())));
    Mind& mind = stand_in ? *stand_in : *TRY(session.mind_or_new(call_.task));
    const Policy policy = TRY(Policy::load(mind));
    if (!call_.caller.is_owner())
      filing.consents = TRY(consents_to_store(call_.home, policy, filing.agent));
    if (!filing.readmit) filing.gaps.append_range(policy.gaps());
    // Unless the owner has just named this very mind, the same files may have gone to another
    // before.
    const bool is_routed = !is_first || call_.request.flag("auto");
    if (is_routed && !filing.readmit) filing.siblings = call_.home.minds_other_than(pass.mind);
    filing.belongs = [&](std::string_view source, const Record& record, std::string_view path) {
      if (pass.bound_to && mind_of(record, path) != *pass.bound_to) {
        if (is_first) ++elsewhere_[mind_of(record, path)];
        return false;
      }
      const bool is_allowed = policy.allows(ConsentKind::storage, source);
      if (!is_allowed) ++unconsented_;
      return is_allowed;
    };
    const PassageNumber first = TRY(kLastPassage.get(mind.store().db)) + 1;
    ImportReport report = TRY(prepared_.store(mind, filing, call_.task));
    totals_.add(is_first ? report : ImportReport{report.run, report.counts});
    TRY(advise_on_language(call_, mind, first));
    if (!filing.is_dry_run) totals_.embedded += TRY(embed_after_write(call_, mind));
    session.release(call_.task);
    return {};
  }

  /// Resolving a path is slow, and a file's records mostly share one.
  const std::string& mind_of(const Record& record, std::string_view path) {
    const auto [entry, is_new] =
        minds_.try_emplace(fmt("{}\n{}\n{}", record.folder, record.project, path));
    if (is_new)
      entry->second =
          bindings_.mind_of(record.folder.empty() ? path : record.folder, record.project);
    return entry->second;
  }

  Call& call_;
  const Import& prepared_;
  ImportTotals& totals_;
  Bindings bindings_;
  std::map<std::string, std::string> minds_;
  std::map<std::string, std::int64_t> elsewhere_;
  std::int64_t unconsented_ = 0;
};

}  // namespace

Result<ImportRequest> ImportRequest::from(const Call& call) {
  const Request& request = call.request;
  const Privacy privacy = TRY(privacy_to_file(call));
  Pauses pauses = request.flag("readmit") ? Pauses{} : TRY(Pauses::load(call.home.registry()));
  return ImportRequest{{.date_order = request.choice<DateOrder>("date_order", kDateOrders),
                        .encoding = request.text("encoding"),
                        .include_unremembered = request.flag("include_unremembered"),
                        .keep_attachments = request.flag("attachments")},
                       {.project = well_formed(request.text("project")),
                        .privacy = privacy,
                        .keep_secrets = request.flag("keep_secrets"),
                        .readmit = request.flag("readmit"),
                        .is_dry_run = request.flag("dry_run"),
                        .agent = call.caller.grant.name,
                        .consents = call.consents,
                        .gaps = std::move(pauses.gaps)}};
}

void ImportTotals::add(const ImportReport& report) {
  IntakeCounts& counts = sum_.counts;
  for (const auto count : {&IntakeCounts::added, &IntakeCounts::updated, &IntakeCounts::readmitted,
                           &IntakeCounts::unchanged, &IntakeCounts::held_back,
                           &IntakeCounts::in_gaps, &IntakeCounts::in_siblings}) {
    counts.*count += report.counts.*count;
  }
  counts.door.masked += report.counts.door.masked;
  counts.door.flagged += report.counts.door.flagged;
  for (const auto& [source, added] : report.counts.added_by_source)
    counts.added_by_source[source] += added;
  sum_.skipped += report.skipped;
  sum_.files_left_out += report.files_left_out;
  sum_.warnings.append_range(report.warnings);
  if (report.counts.added > 0 && runs_that_added_++ == 0) sum_.run = report.run;
}

Result<void> store_import(Call& call, const Import& prepared, const std::string& mind,
                          const Filing& filing, ImportTotals& totals) {
  call.session.release(call.task);
  return Filer(call, prepared, totals).file(mind, filing);
}

void notice_door(const DoorCounts& door, Task& task) {
  if (door.masked > 0) {
    task.notice(fmt("Masked {}, such as API keys. --keep-secrets stores them as they are.",
                    counted(door.masked, "secret")));
  }
  if (door.flagged > 0) {
    task.notice(
        fmt("Flagged {} for reading like an order to a model. Models are not given it until you "
            "look at `keepstone list --flagged` and run `keepstone unflag ID`.",
            counted(door.flagged, "item")));
  }
}

Json ImportTotals::reply(Call& call) const {
  const IntakeCounts& counts = sum_.counts;
  const bool is_dry_run = call.request.flag("dry_run");
  if (counts.held_back > 0) {
    call.task.notice(fmt("Held back {} that you had forgotten. --readmit lets it in again.",
                         counted(counts.held_back, "item")));
  }
  if (counts.in_gaps > 0) {
    call.task.notice(
        fmt("Left out {} from while recording was paused or had no consent, or from a mind that "
            "was removed. --readmit lets it in.",
            counted(counts.in_gaps, "item")));
  }
  if (counts.in_siblings > 0) {
    call.task.notice(fmt(
        "Left out {} that another mind holds or has forgotten. `keepstone move` brings it over.",
        counted(counts.in_siblings, "item")));
  }
  if (counts.unchanged > 0 && (call.request.has("project") || call.request.has("privacy"))) {
    call.task.notice(
        "Items that were stored already keep their project and privacy class. `keepstone move` and "
        "`keepstone classify` change them.");
  }
  notice_door(counts.door, call.task);
  if (!sum_.warnings.empty())
    call.task.notice("Not everything was read as it stands. The warnings say what and where.");
  return {{"added", counts.added},
          {"updated", counts.updated},
          {"readmitted", counts.readmitted},
          {"unchanged", counts.unchanged},
          {"skipped", sum_.skipped},
          {"held_back", counts.held_back},
          {"files_left_out", sum_.files_left_out},
          {"masked", counts.door.masked},
          {"flagged", counts.door.flagged},
          {"embedded", embedded},
          {"sources", counts.added_by_source},
          {"import", runs_that_added_ == 1 && !is_dry_run ? Json(sum_.run.text()) : Json()},
          {"dry_run", is_dry_run},
          {"warnings", sum_.warnings}};
}

}  // namespace keepstone
