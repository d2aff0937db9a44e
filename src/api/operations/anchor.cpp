#include "api/anchoring.h"
#include "api/table.h"
#include "base/text.h"
#include "vault/chain/sending.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 4> kAnchorActions = {"status", "setup", "send", "off"};

/// The contract that was asked for, or else one that this home or this mind has used.
Result<AnchorSite> choose_site(Call& call, Mind& mind, const ChainNode& node) {
  if (call.request.has("contract")) {
    const auto address = from_0x(call.request.text("contract")).and_then(to_fixed<20>);
    if (!address) return fail(Errc::usage, "--contract must be 0x and 40 hexadecimal digits.");
    const AnchorSite site{TRY(node.chain_id()), *address};
    if (TRY(has_contract(node, site))) return site;
    return fail(Errc::not_found, "{} Check the address, or leave --contract out.",
                no_contract_at(site));
  }
  std::vector<AnchorSite> known;
  if (!call.request.flag("fresh")) {
    const Transaction snapshot = TRY(mind.read());
    const std::vector<AnchorRecord> recorded = TRY(recorded_anchors(mind.store()));
    if (const auto site = site_in(call.home.settings())) known.push_back(*site);
    if (!recorded.empty()) known.push_back(recorded.back().site);
  }
  return find_or_deploy(mind, node, known, call.task);
}

Result<void> set_up_chain(Call& call) {
  const std::string url(trim(call.request.text("url")));
  if (!is_web_address(url) || host_of(url).empty()) {
    return fail(Errc::invalid_input,
                "Give the node's JSON-RPC address, such as http://127.0.0.1:8545.");
  }
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const AnchorSite site = TRY(choose_site(call, mind, {url, call.home.network(), call.task})
                                  .transform_error([](Error cause) {
                                    cause.message += " No setting was changed.";
                                    return cause;
                                  }));
  if (const auto before = site_in(call.home.settings()); before && *before != site) {
    call.task.notice(fmt("The anchors at {} on chain {} are no longer checked, for any mind here.",
                         to_0x(bytes_of(before->contract)), before->chain_id));
  }
  // The address goes last, so that a crash leaves anchoring off rather than half set.
  const Path file = call.home.settings_file();
  TRY(change_setting(file, "chain_url", std::nullopt));
  TRY(change_setting(file, "chain_id", std::to_string(site.chain_id)));
  TRY(change_setting(file, "chain_contract", to_0x(bytes_of(site.contract))));
  return change_setting(file, "chain_url", url);
}

Result<std::int64_t> send_now(Call& call, const Settings& settings) {
  const AnchorSite site = TRY(site_in_use(settings));
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  return send_anchors(mind, {settings.chain_url, call.home.network(), call.task}, site, call.task)
      .transform_error([](Error cause) {
        if (cause.code == Errc::unreachable)
          cause.message += " Nothing is lost: run `keepstone anchor send` again later.";
        return cause;
      });
}

Result<void> describe_anchors(Mind& mind, const Settings& settings, Json& reply) {
  reply["account"] = ChainAccount::of_mind(mind.store().identity.secret).name();
  const std::optional<AnchorSite> site = site_in(settings);
  if (!site) return {};
  const Transaction snapshot = TRY(mind.read());
  reply["queued"] = std::ssize(TRY(queued_runs(mind.store(), *site)));
  for (const AnchorRecord& anchor : TRY(recorded_anchors(mind.store()))) {
    if (anchor.site != *site) continue;
    reply["anchors"].push_back(
        {{"writer", to_hex(bytes_of(anchor.writer))},
         {"size", anchor.checkpoint.size},
         {"root", to_hex(bytes_of(anchor.checkpoint.root))},
         {"block", anchor.block},
         {"transaction", anchor.transaction.empty() ? Json() : Json(anchor.transaction)},
         {"recorded_at", format_time(anchor.recorded_at)}});
  }
  return {};
}

Result<Json> run_anchor(Call& call) {
  const Request& request = call.request;
  const std::string action = request.has("action") ? request.text("action") : "status";
  const bool is_setup = action == "setup";
  if (is_setup != request.has("url") ||
      std::ranges::count(std::array{!is_setup, request.has("contract"), request.flag("fresh")},
                         true) > 1) {
    return fail(Errc::usage,
                "Use `anchor`, `anchor send`, `anchor off`, or `anchor setup URL` with at most one "
                "of --contract and --fresh.");
  }
  if (is_setup) TRY(set_up_chain(call));
  if (action == "off" && !call.home.settings().chain_url.empty())
    TRY(change_setting(call.home.settings_file(), "chain_url", std::nullopt));
  const Settings settings = TRY(Settings::load(call.home.settings_file()));
  const std::int64_t sent = is_setup || action == "send" ? TRY(send_now(call, settings)) : 0;

  const bool is_on = site_in_use(settings).has_value();
  Json reply = {{"action", action},
                {"on", is_on},
                {"url", is_on ? Json(settings.chain_url) : Json()},
                {"chain_id", site_in(settings) ? Json(settings.chain_id) : Json()},
                {"contract", site_in(settings) ? Json(settings.chain_contract) : Json()},
                {"account", nullptr},
                {"sent", sent},
                {"queued", 0},
                {"anchors", Json::array()}};
  if (Mind::exists(call.session.files())) {
    TRY(describe_anchors(*TRY(call.session.existing_mind(call.task)), settings, reply));
  } else {
    call.task.notice(call.session.no_mind_yet());
  }
  return reply;
}

}  // namespace

Operation anchor_operation() {
  return {
      .name = "anchor",
      .summary = "Keep the log's Merkle roots on a permissioned chain",
      .details =
          "Once it is set up, the root after each consolidation goes to a contract on an EVM chain "
          "such as Besu, and waits while the chain is down. Only hashes and counts leave. "
          "`keepstone verify --chain` then shows a rewritten history. A chain that you alone run "
          "is no independent witness.",
      .examples = {{"anchor", "The mind's account, what is anchored, and what is queued"},
                   {"anchor setup NODE_URL", "Deploy the contract, and send the first anchor"},
                   {"anchor send", "Anchor the queue, and the log as it is now"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .choices = kAnchorActions},
                     {"url", Type::text, "URL", "The node's JSON-RPC address", Place::argument},
                     {"contract", Type::text, "ADDRESS", "Use a contract that is deployed already"},
                     {"fresh", Type::flag, "", "Deploy a new contract, and leave the old anchors"}},
      .outputs = {{"action", kString},
                  {"on", kBoolean},
                  {"sent", kNumber},
                  {"queued", kNumber},
                  {"anchors", kArray}},
      .permission = Permission::owner,
      .is_local_only = true,
      .handler = run_anchor};
}

}  // namespace keepstone
