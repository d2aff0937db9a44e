#include "sync/channel.h"

#include <sodium.h>

#include "base/bridge.h"

namespace keepstone {
namespace {

using Nonce = Bytes<crypto_aead_chacha20poly1305_IETF_NPUBBYTES>;
constexpr std::size_t kTagBytes = crypto_aead_chacha20poly1305_IETF_ABYTES;

Nonce nonce_numbered(std::uint64_t number) {
  Nonce nonce{};
  for (std::size_t i = 0; i < sizeof number; ++i)
    nonce[i] = static_cast<std::uint8_t>(number >> (8 * i));
  return nonce;
}

std::uint8_t* writable(std::string& bytes) { return reinterpret_cast<std::uint8_t*>(bytes.data()); }

std::string proof_text(ChannelEnd end, const Hash& transcript) {
  return fmt("sync {}\n{}", end == ChannelEnd::dialler ? "dialler" : "listener",
             bytes_of(transcript));
}

}  // namespace

std::string Channel::seal(std::string_view plain) {
  std::string sealed(plain.size() + kTagBytes, '\0');
  crypto_aead_chacha20poly1305_ietf_encrypt(writable(sealed), nullptr, octets_of(plain).data(),
                                            plain.size(), nullptr, 0, nullptr,
                                            nonce_numbered(sent_++).data(), sending_key_.data());
  return sealed;
}

std::optional<std::string> Channel::open(std::string_view sealed) {
  if (sealed.size() < kTagBytes) return std::nullopt;
  std::string plain(sealed.size() - kTagBytes, '\0');
  if (crypto_aead_chacha20poly1305_ietf_decrypt(
          writable(plain), nullptr, nullptr, octets_of(sealed).data(), sealed.size(), nullptr, 0,
          nonce_numbered(received_).data(), receiving_key_.data()) != 0)
    return std::nullopt;
  ++received_;
  return plain;
}

Signature Channel::prove(const SigningKey& key) const {
  return key.sign(proof_text(end_, transcript_));
}

bool Channel::is_proof_of(const PublicKey& key, const Signature& proof) const {
  const ChannelEnd other = end_ == ChannelEnd::dialler ? ChannelEnd::listener : ChannelEnd::dialler;
  return is_signed_by(key, proof_text(other, transcript_), proof);
}

Handshake::Handshake(ChannelEnd end, std::string_view purpose, std::string_view code,
                     const Effects& effects)
    : end_(end), purpose_(purpose) {
  crypto_kx_seed_keypair(public_key_.data(), private_key_.data(), effects.random<32>().data());
  greeting_ = bytes_of(public_key_);
  if (code.empty()) return;
  Bytes<33> message{};
  pake_.reset(ks_pake_begin(end == ChannelEnd::dialler, for_bridge(code), message.data()),
              ks_pake_free);
  invariant(pake_ != nullptr);
  greeting_ += bytes_of(message);
}

std::optional<Channel> Handshake::finish(std::string_view their_greeting) && {
  if (their_greeting.size() != greeting_.size()) return std::nullopt;
  const bool dials = end_ == ChannelEnd::dialler;
  Secret receiving{};
  Secret sending{};
  if ((dials ? crypto_kx_client_session_keys : crypto_kx_server_session_keys)(
          receiving.data(), sending.data(), public_key_.data(), private_key_.data(),
          octets_of(their_greeting).data()) != 0)
    return std::nullopt;
  Secret of_the_code{};
  const std::string_view message = their_greeting.substr(sizeof public_key_);
  if (pake_ && !ks_pake_finish(pake_.get(), for_bridge(message), of_the_code.data()))
    return std::nullopt;

  Channel channel;
  channel.end_ = end_;
  channel.transcript_ = hmac(of_the_code, {purpose_, dials ? greeting_ : their_greeting,
                                           dials ? their_greeting : greeting_});
  channel.sending_key_ = hmac(sending, {bytes_of(channel.transcript_)});
  channel.receiving_key_ = hmac(receiving, {bytes_of(channel.transcript_)});
  return channel;
}

}  // namespace keepstone
