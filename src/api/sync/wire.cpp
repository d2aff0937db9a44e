#include "api/sync/wire.h"

#include "base/text.h"

namespace keepstone {

std::string encode_outcome(const Result<std::string>& outcome) {
  std::string out;
  put_string(out, outcome ? "" : name_of(outcome.error().code));
  return out + (outcome ? *outcome : outcome.error().message);
}

Result<std::string> decode_outcome(std::string_view bytes) {
  constexpr std::size_t kLongestReason = 600;
  ByteReader in(bytes);
  const std::string_view name = in.string();
  if (in.ok() && name.empty()) return std::string(bytes.substr(1));
  if (const auto code = errc_named(name); code && in.ok()) {
    std::string reason = collapse_space(well_formed(bytes.substr(name.size() + 1, kLongestReason)));
    std::erase_if(reason, [](unsigned char c) { return c < ' '; });
    return std::unexpected(Error{*code, std::move(reason)});
  }
  return fail(Errc::unreachable, "What answers there is not Keepstone. Check the address.");
}

Result<std::string> identify(Mind& mind, const SigningKey& key, const Channel& channel) {
  const Transaction snapshot = TRY(mind.read());
  const auto former = TRY(former_key_of(mind.store().db, key.public_key()));
  std::string out = fmt("{}{}", bytes_of(key.public_key()), bytes_of(channel.prove(key)));
  put_string(out, former ? bytes_of(*former) : "");
  return out;
}

Result<Counterpart> read_identity(ByteReader& in, const Channel& channel) {
  const PublicKey key = in.fixed<32>();
  const Signature proof = in.fixed<64>();
  const std::optional<PublicKey> former = to_fixed<32>(in.string());
  if (in.ok() && channel.is_proof_of(key, proof)) return Counterpart{key, false, former};
  return fail(Errc::unauthenticated,
              "The other device could not prove who it is. Somebody may be in between.");
}

}  // namespace keepstone
