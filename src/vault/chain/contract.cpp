#include "vault/chain/contract.h"

#include "base/text.h"
#include "vault/chain/contract_code.h"

namespace keepstone {
namespace {

constexpr std::size_t kAbiWord = 32;
constexpr std::int64_t kAnchorsInPage = 200;
constexpr std::int64_t kMostAnchors = 1'000'000;

std::string abi_selector(std::string_view signature) {
  return std::string(bytes_of(keccak(signature)).substr(0, 4));
}

std::string abi_word(std::string_view bytes) {
  return std::string(kAbiWord - bytes.size(), '\0').append(bytes);
}

std::string abi_word(std::int64_t number) {
  std::string word(kAbiWord, '\0');
  for (std::size_t at = kAbiWord; number > 0; number >>= 8) word[--at] = static_cast<char>(number);
  return word;
}

/// No log or clock reaches `most`, so a larger number can stand as that.
std::int64_t abi_number(ByteReader& in, std::int64_t most = INT64_MAX) {
  std::int64_t number = 0;
  for (const std::uint8_t byte : in.fixed<kAbiWord>()) {
    if (number > most >> 8) return most;
    number = std::min((number << 8) + byte, most);
  }
  return number;
}

}  // namespace

Hash anchored_name(const Id& mind, const PublicKey& writer) {
  return sha256({log_name(mind, writer)});
}

Result<AnchorSite> deploy_contract(const ChainNode& node, const ChainAccount& account,
                                   std::int64_t chain_id) {
  const std::string code = from_hex(fmt("{}{}", kAnchorsDeployer, kAnchorsCode)).value_or("");
  const MinedTransaction mined = TRY(node.transact(account, chain_id, std::nullopt, code));
  if (!mined.contract) return node.fault("gave no address for the new contract.");
  return AnchorSite{chain_id, *mined.contract};
}

Result<bool> has_contract(const ChainNode& node, const AnchorSite& site) {
  if (const std::int64_t found = TRY(node.chain_id()); found != site.chain_id) {
    return node.fault(
        fmt("is of chain {}, and anchors go to chain {}. To change chains, run "
            "`keepstone anchor setup URL`.",
            found, site.chain_id));
  }
  return to_hex(TRY(node.code_at(site.contract))) == kAnchorsCode;
}

Result<std::vector<ChainAnchor>> read_anchors(const ChainNode& node, const AnchorSite& site,
                                              const ChainAddress& account) {
  for (std::vector<ChainAnchor> anchors; std::ssize(anchors) < kMostAnchors;) {
    const std::string call = abi_selector("read(address,uint64,uint64)") +
                             abi_word(bytes_of(account)) + abi_word(std::ssize(anchors)) +
                             abi_word(kAnchorsInPage);
    const std::string page = TRY(node.view(site.contract, call));
    ByteReader in(page);
    if (std::cmp_not_equal(abi_number(in), kAbiWord)) in.reject();
    const std::int64_t count = abi_number(in, kAnchorsInPage);
    for (std::int64_t i = 0; i < count; ++i) {
      ChainAnchor& anchor = anchors.emplace_back();
      anchor.log = in.fixed<kAbiWord>();
      anchor.checkpoint.root = in.fixed<kAbiWord>();
      anchor.checkpoint.size = abi_number(in);
      anchor.block = abi_number(in);
      anchor.at = abi_number(in, INT64_MAX / kSecond) * kSecond;
    }
    if (!in.ok() || !in.at_end()) return node.fault("gave a list of anchors that cannot be read.");
    if (count < kAnchorsInPage) return anchors;
  }
  return node.fault(
      fmt("lists {} anchors or more, which is the limit.", with_commas(kMostAnchors)));
}

Result<MinedTransaction> add_anchor(const ChainNode& node, const AnchorSite& site,
                                    const ChainAccount& account, const Hash& log,
                                    const Checkpoint& checkpoint) {
  return node.transact(account, site.chain_id, site.contract,
                       abi_selector("anchor(bytes32,uint64,bytes32)") + abi_word(bytes_of(log)) +
                           abi_word(checkpoint.size) + abi_word(bytes_of(checkpoint.root)));
}

}  // namespace keepstone
