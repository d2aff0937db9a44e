#include "api/anchoring.h"

#include "vault/chain/comparison.h"
#include "vault/chain/sending.h"

namespace keepstone {
namespace {

ChainNode configured_node(Call& call) {
  return {call.home.settings().chain_url, call.home.network(), call.task};
}

Result<std::int64_t> send_if_queued(Call& call, Mind& mind) {
  const AnchorSite site = TRY(site_in_use(call.home.settings()));
  {
    const Transaction snapshot = TRY(mind.read());
    if (TRY(queued_runs(mind.store(), site)).empty()) return 0;
  }
  return send_anchors(mind, configured_node(call), site, call.task);
}

}  // namespace

std::optional<AnchorSite> site_in(const Settings& settings) {
  const auto contract = from_0x(settings.chain_contract).and_then(to_fixed<20>);
  if (!contract || settings.chain_id == 0) return std::nullopt;
  return AnchorSite{settings.chain_id, *contract};
}

Result<AnchorSite> site_in_use(const Settings& settings) {
  if (const auto site = site_in(settings); site && !settings.chain_url.empty()) return *site;
  return fail(Errc::invalid_settings, "No chain is set up. Run `keepstone anchor setup URL`.");
}

std::optional<std::int64_t> anchor_queued_runs(Call& call, Mind& mind) {
  if (call.home.settings().chain_url.empty()) return std::nullopt;
  const Result<std::int64_t> sent = send_if_queued(call, mind);
  if (!sent) {
    call.task.notice(
        fmt("{} The anchor stays queued for the next consolidation, or `keepstone anchor send`.",
            sent.error().message));
  }
  return sent.value_or(0);
}

Result<Json> check_against_chain(Call& call, Mind& mind, std::vector<std::string>& problems) {
  const AnchorSite site = TRY(site_in_use(call.home.settings()));
  const ChainNode node = configured_node(call);
  ChainComparison found;
  if (TRY(has_contract(node, site))) {
    found = TRY(compare_with_chain(mind, node, site));
  } else {
    problems.push_back(no_contract_at(site) + " The chain was reset, or this node is behind.");
  }
  problems.append_range(found.problems);
  const bool has_any = !found.anchors.empty();
  if (!has_any && problems.empty()) {
    problems.emplace_back(
        "The chain holds no anchor of this mind. If it is new, run `keepstone anchor send`. If it "
        "was anchored before, it has been replaced by another.");
  }
  return Json{{"chain_id", site.chain_id},
              {"contract", to_0x(bytes_of(site.contract))},
              {"account", ChainAccount::of_mind(mind.store().identity.secret).name()},
              {"anchors", std::ssize(found.anchors)},
              {"events", found.events_covered},
              {"first_at", has_any ? Json(format_time(found.anchors.front().at)) : Json()},
              {"last_at", has_any ? Json(format_time(found.anchors.back().at)) : Json()}};
}

}  // namespace keepstone
