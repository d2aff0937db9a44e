#include "api/identity/levels.h"

namespace keepstone {
namespace {

struct StatedLevel {
  TrustLevel level;
  std::string_view operation;
  /// With spaces around each, and `-` for none given. Empty for any.
  std::string_view actions;
};

constexpr auto kStatedLevels = std::to_array<StatedLevel>({
    {TrustLevel::none, "identity", " - status present unlock lock "},
    {TrustLevel::none, "status"},
    {TrustLevel::none, "mind", " - list "},
    // An emergency stop must never wait for a passphrase.
    {TrustLevel::none, "body", " stop check "},
    // Nor must closing a sensor.
    {TrustLevel::none, "observe", " pause off "},
    // A job needs its standing grant instead.
    {TrustLevel::none, "service", " - status run "},

    {TrustLevel::low, "recall"},
    {TrustLevel::low, "list"},
    {TrustLevel::low, "show"},
    {TrustLevel::low, "timeline"},

    // A stranger could otherwise try samples at no cost, until one passes.
    {TrustLevel::medium, "identity", " check "},
    {TrustLevel::medium, "context"},
    {TrustLevel::medium, "graph"},
    {TrustLevel::medium, "check"},
    {TrustLevel::medium, "review"},
    {TrustLevel::medium, "trace"},
    {TrustLevel::medium, "embed"},
    {TrustLevel::medium, "wiki", " - list show history health "},
    {TrustLevel::medium, "fact", " history "},
    {TrustLevel::medium, "assistant", " - show history turns record "},
    {TrustLevel::medium, "plan", " - list show "},
    {TrustLevel::medium, "audit", " - list calls models "},
    {TrustLevel::medium, "chatmodel", " - show "},
    {TrustLevel::medium, "models", " - list "},
    {TrustLevel::medium, "token", " - list "},
    {TrustLevel::medium, "consent", " - list "},
    {TrustLevel::medium, "signin", " list "},
    {TrustLevel::medium, "device", " - list "},
    {TrustLevel::medium, "body", " - list "},
    {TrustLevel::medium, "observe", " - status "},
    {TrustLevel::medium, "voice", " - show "},
    {TrustLevel::medium, "anchor", " - status "},
});

}  // namespace

TrustLevel trust_needed(std::string_view operation, const Request& request) {
  if (request.flag("restricted")) return TrustLevel::high;
  if (operation == "verify") return request.flag("repair") ? TrustLevel::high : TrustLevel::medium;
  // These reach past recent messages.
  if (request.has("item") || request.flag("explain") ||
      (request.has("kind") && request.text("kind") != "message")) {
    if (operation == "recall" || operation == "list" || operation == "timeline")
      return TrustLevel::medium;
  }
  const std::string action = fmt(" {} ", request.has("action") ? request.text("action") : "-");
  for (const StatedLevel& stated : kStatedLevels) {
    if (stated.operation == operation &&
        (stated.actions.empty() || stated.actions.contains(action)))
      return stated.level;
  }
  return TrustLevel::high;
}

}  // namespace keepstone
