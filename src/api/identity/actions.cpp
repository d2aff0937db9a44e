#include "api/identity/actions.h"

#include <cmath>

#include "api/actions.h"
#include "api/identity/admission.h"
#include "api/identity/samples.h"
#include "base/text.h"
#include "identity/gating.h"
#include "memory/decisions.h"

namespace keepstone {
namespace {

constexpr std::size_t kShortestGatePassphrase = 8;
constexpr const char* kGatePassphrase = "KEEPSTONE_IDENTITY_PASSPHRASE";

/// It unlocks the personal mind only through `task`.
TemplateFile template_file_of(Home& home, Task& task) {
  return {home.path(), [&home, &task]() -> Result<std::optional<Secret>> {
            Session session(home, std::string(kPersonalMind), Lane::reading);
            if (!Mind::exists(session.files())) return std::nullopt;
            return TRY(session.existing_mind(task))->store().identity.secret;
          }};
}

Result<Json> describe_identity(Call& call) {
  const Gating gating(call.home.path());
  Task quiet;
  const Result<IdentityTemplates> templates = template_file_of(call.home, quiet).load();
  if (!templates) call.task.notice(templates.error().during("No signal can be checked").message);
  Json reply = {{"gating", gating.is_on()}, {"enrolled", Json::array()}, {"trust", nullptr}};
  for (std::size_t i = 0; templates && i < kBiometricNames.size(); ++i) {
    if (is_enrolled(static_cast<Biometric>(i), *templates))
      reply["enrolled"].push_back(kBiometricNames[i]);
  }
  Json& grants = reply["standing_grants"] = Json::object();
  if (reply["gating"] == false) return reply;
  for (const std::string_view job : kStandingJobs) grants[job] = gating.is_granted(job);
  const TrustVerdict verdict =
      gating.trust_at(place_of_trust(call.caller)).verdict(call.home.effects().now());
  reply["trust"] = {{"score", std::round(verdict.score * 1000) / 1000},
                    {"level", kTrustLevelNames[std::to_underlying(verdict.level)]},
                    {"reasons", verdict.reasons}};
  return reply;
}

Result<Gating> gating_in_force(const Home& home) {
  Gating gating(home.path());
  if (gating.is_on()) return gating;
  return fail(Errc::invalid_input,
              "Gating is off, so no trust is kept. `keepstone identity on` turns it on.");
}

/// A server's environment is not the browser's, and a command line is no place for a secret.
Result<std::string> gate_passphrase(Call& call, bool is_new) {
  if (call.request.has("passphrase")) {
    if (call.caller.transport != "terminal")
      return std::string(trim(call.request.text("passphrase")));
    return fail(Errc::usage,
                "A passphrase on a command line stays in its history. Leave it out to be asked, or "
                "set {}.",
                kGatePassphrase);
  }
  if (!call.caller.is_local) return fail(Errc::usage, "Give the passphrase, as `passphrase`.");
  if (const auto given = environment(kGatePassphrase)) return std::string(trim(*given));
  if (!call.task.ask_secret) {
    return fail(Errc::invalid_input, "This needs a passphrase. Run it at a terminal, or set {}.",
                kGatePassphrase);
  }
  std::string typed(
      trim(TRY(call.task.ask_secret(is_new ? "New passphrase for trust: " : "Passphrase: "))));
  if (is_new && trim(TRY(call.task.ask_secret("The same again: "))) != typed)
    return fail(Errc::invalid_input, "The two differ, so nothing was changed. Try again.");
  return typed;
}

/// The reply of a dry run, or nothing if the owner has said yes.
Result<std::optional<Json>> ask_before(Call& call, std::string_view what) {
  if (call.request.flag("dry_run")) return Json{{"would", what}};
  if (call.request.flag("yes")) return std::nullopt;
  return fail(Errc::needs_confirmation, "{} Add --yes to agree.", what);
}

Result<FileLock> lock_templates(const Home& home) {
  TRY(create_private_folder(home.path() / "identity"));
  return FileLock::acquire(home.path() / "identity" / "templates.lock");
}

Result<Json> enrol_owner(Call& call) {
  TRY(signals_in(call.request));
  if (auto preview = TRY(ask_before(
          call,
          "This keeps an encrypted template of how you speak, type or click, on this machine only, "
          "until `keepstone identity reset` erases it.")))
    return *std::move(preview);
  const IdentityTemplates fresh = TRY(templates_from(call));
  const FileLock turn = TRY(lock_templates(call.home));
  const TemplateFile file = template_file_of(call.home, call.task);
  const Result<IdentityTemplates> before = file.load();
  if (!before && before.error().code != Errc::corrupt) return std::unexpected(before.error());
  if (!before) call.task.notice("The earlier templates could not be read, and were replaced.");
  IdentityTemplates all = before.value_or(IdentityTemplates{});
  if (!fresh.voice.empty()) {
    all.voice = fresh.voice;
    all.voice_model = fresh.voice_model;
  }
  if (!fresh.typing.empty()) all.typing = fresh.typing;
  if (!fresh.navigation.empty()) all.navigation = fresh.navigation;
  TRY(file.save(all, call.home.effects()));
  return describe_identity(call);
}

Result<std::vector<std::pair<Biometric, double>>> weigh_samples(Call& call) {
  const std::vector<Biometric> signals = TRY(signals_in(call.request));
  const IdentityTemplates enrolled = TRY(template_file_of(call.home, call.task).load());
  std::vector<std::pair<Biometric, double>> found;
  found.reserve(signals.size());
  for (const Biometric signal : signals)
    found.emplace_back(signal, TRY(evidence_from(call, signal, enrolled)));
  return found;
}

Result<Json> check_samples(Call& call) {
  double sum = 0;
  Json signals = Json::object();
  for (const auto& [signal, evidence] : TRY(weigh_samples(call))) {
    signals[kBiometricNames[std::to_underlying(signal)]] = evidence;
    sum += evidence;
  }
  return Json{{"log_likelihood_ratio", sum}, {"signals", signals}};
}

Result<Json> change_trust_here(Call& call, const std::function<void(Trust&, Time)>& change) {
  TRY(TRY(gating_in_force(call.home)).change_trust(place_of_trust(call.caller), [&](Trust& trust) {
    change(trust, call.home.effects().now());
  }));
  return describe_identity(call);
}

Result<Json> present_samples(Call& call) {
  TRY(gating_in_force(call.home));
  const auto found = TRY(weigh_samples(call));
  return change_trust_here(call, [&](Trust& trust, Time now) {
    for (const auto& [signal, evidence] : found) trust.weigh(signal, evidence, now);
  });
}

Result<Json> unlock_trust(Call& call) {
  const Gating gating = TRY(gating_in_force(call.home));
  // Not `unauthenticated`, which would sign a browser out.
  if (!TRY(gating.is_the_passphrase(TRY(gate_passphrase(call, false)))))
    return fail(Errc::forbidden, "That is not the passphrase. Try again.");
  return change_trust_here(call, &Trust::unlock);
}

Result<Json> lock_trust(Call& call) {
  TRY(TRY(gating_in_force(call.home)).drop_all_trust());
  return describe_identity(call);
}

Result<Json> turn_gating_on(Call& call) {
  const std::string passphrase = TRY(gate_passphrase(call, true));
  if (passphrase.size() < kShortestGatePassphrase || !is_utf8(passphrase)) {
    return fail(Errc::invalid_input,
                "A passphrase is text of at least {} bytes; several words are best. Nothing was "
                "changed.",
                kShortestGatePassphrase);
  }
  TRY(reseal_templates(call.home, call.task));
  TRY(Gating(call.home.path()).turn_on(passphrase, call.home.effects()));
  return change_trust_here(call, &Trust::unlock);
}

Result<Json> turn_gating_off(Call& call) {
  TRY(TRY(gating_in_force(call.home)).turn_off());
  return describe_identity(call);
}

Result<Json> reset_identity(Call& call) {
  if (auto preview = TRY(ask_before(call, "This erases every template, and turns gating off.")))
    return *std::move(preview);
  const TemplateFile file = template_file_of(call.home, call.task);
  const Gating gating(call.home.path());
  if (!file.exists() && !gating.is_on()) call.task.notice("Nothing was enrolled.");
  const FileLock turn = TRY(lock_templates(call.home));
  TRY(file.erase());
  TRY(gating.turn_off());
  return describe_identity(call);
}

Result<Json> change_standing_grant(Call& call) {
  TRY(TRY(gating_in_force(call.home))
          .set_granted(call.request.text("job"), call.request.text("action") == "grant"));
  return describe_identity(call);
}

constexpr auto kIdentityActions = std::to_array<OperationAction>({
    {"status", describe_identity, "status"},
    {"enrol",
     enrol_owner,
     "enrol [--voice FILE...] [--holds MS --gaps MS] [--pauses MS] [--yes]",
     {},
     {"voice", "more", "audio", "holds", "gaps", "pauses", "yes", "dry_run"}},
    {"check",
     check_samples,
     "check [--voice FILE] [--holds MS --gaps MS] [--pauses MS]",
     {},
     {"voice", "audio", "holds", "gaps", "pauses"}},
    {"present",
     present_samples,
     "present [--voice FILE] [--holds MS --gaps MS] [--pauses MS]",
     {},
     {"voice", "audio", "holds", "gaps", "pauses"}},
    {"on", turn_gating_on, "on", {}, {"passphrase"}},
    {"off", turn_gating_off, "off"},
    {"unlock", unlock_trust, "unlock", {}, {"passphrase"}},
    {"lock", lock_trust, "lock"},
    {"grant", change_standing_grant, "grant --job JOB", {"job"}},
    {"revoke", change_standing_grant, "revoke --job JOB", {"job"}},
    {"reset", reset_identity, "reset [--yes]", {}, {"yes", "dry_run"}},
});

constexpr auto kIdentityActionNames = names_of_actions(kIdentityActions);

}  // namespace

Result<void> reseal_templates(Home& home, Task& task) {
  const TemplateFile file = template_file_of(home, task);
  if (!file.exists()) return {};
  const FileLock turn = TRY(lock_templates(home));
  const Result<IdentityTemplates> templates = file.load();
  return templates && file.exists() ? file.save(*templates, home.effects()) : Result<void>();
}

std::span<const std::string_view> identity_actions() { return kIdentityActionNames; }

Result<Json> run_identity(Call& call) { return run_action(call, "identity", kIdentityActions); }

}  // namespace keepstone
