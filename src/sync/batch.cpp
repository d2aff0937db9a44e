#include "sync/batch.h"

namespace keepstone {

std::int64_t read_amount(ByteReader& in) {
  return static_cast<std::int64_t>(in.number_up_to(INT64_MAX));
}

std::string encode_amount(std::int64_t amount) {
  std::string out;
  put_number(out, static_cast<std::uint64_t>(amount));
  return out;
}

Result<void> check_read(const ByteReader& in) {
  if (in.ok() && in.at_end()) return {};
  return fail(Errc::invalid_input,
              "The other device sent a message that cannot be read. Check that both run the same "
              "release of Keepstone.");
}

std::string encode(const Heads& heads) {
  std::string out = encode_amount(std::ssize(heads));
  for (const auto& [writer, at] : heads)
    out.append(bytes_of(writer)).append(encode_amount(at.size)).append(bytes_of(at.root));
  return out;
}

Heads read_heads(ByteReader& in) {
  Heads heads;
  for (std::size_t left = in.count(); left > 0 && in.ok(); --left)
    heads.push_back({in.fixed<32>(), {read_amount(in), in.fixed<32>()}});
  return heads;
}

std::string encode(const Outlook& outlook) {
  return encode(outlook.heads) + encode_amount(outlook.is_whole ? 1 : 0) +
         encode_amount(outlook.wants_bodies ? 1 : 0);
}

Result<Outlook> decode_outlook(std::string_view bytes) {
  ByteReader in(bytes);
  Outlook outlook{read_heads(in), in.number_up_to(1) == 1, in.number_up_to(1) == 1};
  TRY(check_read(in));
  return outlook;
}

std::string encode(const Batch& batch) {
  std::string out = encode_amount(batch.last) + encode_amount(batch.left) +
                    encode_amount(std::ssize(batch.entries));
  for (const Entry& entry : batch.entries) {
    put_string(out, entry.envelope);
    put_string(out, entry.follows ? bytes_of(entry.follows->bytes) : "");
    put_string(out, entry.salt);
    put_string(out, entry.body);
    put_string(out, entry.checkpoint);
  }
  return out;
}

Result<Batch> decode_batch(std::string_view bytes) {
  ByteReader in(bytes);
  Batch batch{.last = read_amount(in), .left = read_amount(in)};
  for (std::size_t left = in.count(); left > 0 && in.ok(); --left) {
    Entry& entry = batch.entries.emplace_back();
    entry.envelope = in.string();
    const std::string_view follows = in.string();
    if (const auto id = to_fixed<16>(follows)) entry.follows = Id{*id};
    if (!entry.follows && !follows.empty()) in.reject();
    entry.salt = in.string();
    entry.body = in.string();
    entry.checkpoint = in.string();
    if (entry.envelope.empty()) in.reject();
  }
  TRY(check_read(in));
  return batch;
}

}  // namespace keepstone
