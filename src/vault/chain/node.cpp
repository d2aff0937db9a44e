#include "vault/chain/node.h"

#include <charconv>
#include <thread>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr long kAnswerSeconds = 20;
constexpr std::size_t kLongestAnswer = 1'000'000;
constexpr std::size_t kLongestRefusal = 200;
constexpr std::chrono::seconds kBlockPatience(60);

std::optional<std::int64_t> quantity_in(std::string_view text) {
  if (!text.starts_with("0x")) return std::nullopt;
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), number, 16);
  return error == std::errc() && end == text.end() && number >= 0 ? std::optional(number)
                                                                  : std::nullopt;
}

std::string_view string_in(const Json& value) {
  return value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : "";
}

}  // namespace

std::unexpected<Error> ChainNode::fault(std::string_view what) const {
  const std::string port = port_of(url_);
  return fail(Errc::unreachable, "The node at {}{}{} {}", host_of(url_), port.empty() ? "" : ":",
              port, what);
}

Result<Json> ChainNode::ask(std::string_view method, const Json& parameters) const {
  const std::string request =
      to_line({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", parameters}});
  std::string answer;
  int status = 0;
  const auto receive = [&](std::int64_t /*offset*/, std::string_view bytes) -> Result<void> {
    if (answer.append(bytes).size() <= kLongestAnswer) return {};
    return fail(Errc::too_large, "its answer is over {}.", format_size(kLongestAnswer));
  };
  const Result<void> sent =
      network_({.url = url_,
                .receive = receive,
                .most_seconds = kAnswerSeconds,
                .headers = {"Content-Type: application/json"},
                .body = request,
                .on_answer = [&](int given, const std::string& /*type*/) { status = given; }},
               *task_);
  TRY(task_->keep_going());
  if (!sent) {
    std::string_view cause = sent.error().message;
    const std::string host = host_of(url_) + ": ";
    if (!cause.starts_with(host)) return fault(fmt("cannot be used: {}", cause));
    cause.remove_prefix(host.size());
    return fault(fmt("cannot be reached: {} Check that it is running at that address.", cause));
  }
  Json reply = parse_json(answer).value_or(Json());
  if (reply.contains("error") && reply["error"].is_object()) {
    const std::string_view why = text_at(reply["error"], "message").substr(0, kLongestRefusal);
    return fault(fmt("refused {}: \"{}\".", method, collapse_space(well_formed(why))));
  }
  if (!reply.contains("result"))
    return fault(fmt("answered HTTP {}, and not with JSON-RPC.", status));
  return std::move(reply["result"]);
}

Result<std::int64_t> ChainNode::ask_number(std::string_view method, const Json& parameters) const {
  const Json answer = TRY(ask(method, parameters));
  if (const auto number = quantity_in(string_in(answer))) return *number;
  return fault(fmt("answered {} with no number.", method));
}

Result<std::string> ChainNode::ask_bytes(std::string_view method, const Json& parameters) const {
  const Json answer = TRY(ask(method, parameters));
  if (auto bytes = from_0x(string_in(answer))) return std::move(*bytes);
  return fault(fmt("answered {} with no data.", method));
}

Result<void> ChainNode::await(const std::function<Result<bool>()>& is_done) const {
  const auto deadline = std::chrono::steady_clock::now() + kBlockPatience;
  for (std::chrono::milliseconds pause(10); !TRY(is_done());
       pause = std::min(pause * 2, std::chrono::milliseconds(500))) {
    if (std::chrono::steady_clock::now() > deadline) {
      return fault(
          fmt("has put the transaction in no block for {} seconds. See whether enough "
              "validators are running.",
              kBlockPatience.count()));
    }
    task_->report({"Waiting for a block"});
    std::this_thread::sleep_for(pause);
  }
  return {};
}

Result<std::int64_t> ChainNode::chain_id() const {
  return ask_number("eth_chainId", Json::array());
}

Result<std::string> ChainNode::code_at(const ChainAddress& address) const {
  return ask_bytes("eth_getCode", Json::array({to_0x(bytes_of(address)), "latest"}));
}

Result<std::string> ChainNode::view(const ChainAddress& contract, std::string_view data) const {
  const Json call = {{"to", to_0x(bytes_of(contract))}, {"data", to_0x(data)}};
  return ask_bytes("eth_call", Json::array({call, "latest"}));
}

Result<void> ChainNode::await_idle(const ChainAccount& account) const {
  return await([&]() -> Result<bool> {
    const auto count = [&](std::string_view block) {
      return ask_number("eth_getTransactionCount", Json::array({account.name(), block}));
    };
    const std::int64_t sent = TRY(count("pending"));
    return TRY(count("latest")) >= sent;
  });
}

Result<MinedTransaction> ChainNode::transact(const ChainAccount& account, std::int64_t chain_id,
                                             const std::optional<ChainAddress>& to,
                                             std::string data) const {
  Json call = {{"from", account.name()}, {"data", to_0x(data)}};
  if (to) call["to"] = to_0x(bytes_of(*to));
  const std::int64_t gas =
      std::min<std::int64_t>(TRY(ask_number("eth_estimateGas", Json::array({call}))), INT32_MAX);
  const std::int64_t price = TRY(ask_number("eth_gasPrice", Json::array()));
  const std::int64_t nonce =
      TRY(ask_number("eth_getTransactionCount", Json::array({account.name(), "pending"})));
  const std::string raw = account.sign({.chain_id = chain_id,
                                        .nonce = nonce,
                                        .gas_price = price,
                                        .gas = gas + (gas / 4),
                                        .to = to,
                                        .data = std::move(data)});
  TRY(ask("eth_sendRawTransaction", Json::array({to_0x(raw)})).transform_error([&](Error cause) {
    if (cause.message.contains("refused eth_"))
      cause.message += fmt(" The mind's account, {}, must be allowed on this chain{}.",
                           account.name(), price > 0 ? ", and have funds for gas" : "");
    return cause;
  }));

  const Hash hash = keccak(raw);
  Json receipt;
  TRY(await([&]() -> Result<bool> {
    Result<Json> answer = ask("eth_getTransactionReceipt", Json::array({to_0x(bytes_of(hash))}));
    // Geth says this in place of null while it is new or catching up.
    if (!answer && answer.error().message.contains("indexing is in progress")) return false;
    receipt = TRY(std::move(answer));
    return !receipt.is_null();
  }));
  const auto block = quantity_in(text_at(receipt, "blockNumber"));
  if (!block || quantity_in(text_at(receipt, "status")) != 1)
    return fault(fmt("says that the transaction {} failed.", to_0x(bytes_of(hash))));
  return MinedTransaction{hash, *block,
                          from_0x(text_at(receipt, "contractAddress")).and_then(to_fixed<20>)};
}

}  // namespace keepstone
