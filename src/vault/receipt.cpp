#include "vault/receipt.h"

namespace keepstone {
namespace {

/// Its keys in order, with no space, after a line that no checkpoint or manifest begins with.
std::string receipt_message(const Json& statement) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : statement.items()) keys.push_back(key);
  std::ranges::sort(keys);
  Json sorted = Json::object();
  for (const std::string& key : keys) sorted[key] = statement[key];
  return "Keepstone erasure receipt\n" + to_line(sorted);
}

}  // namespace

Json sign_receipt(Json statement, const SigningKey& key) {
  statement["signer"] = to_hex(bytes_of(key.public_key()));
  const Signature signature = key.sign(receipt_message(statement));
  statement["signature"] = to_base64(bytes_of(signature));
  return statement;
}

bool has_true_signature(Json receipt) {
  const auto signer = from_hex(text_at(receipt, "signer")).and_then(to_fixed<32>);
  const auto signature = from_base64(text_at(receipt, "signature")).and_then(to_fixed<64>);
  if (!signer || !signature) return false;
  receipt.erase("signature");
  return is_signed_by(*signer, receipt_message(receipt), *signature);
}

}  // namespace keepstone
