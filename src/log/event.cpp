#include "log/event.h"

#include <algorithm>
#include <limits>

namespace keepstone {
namespace {

constexpr std::uint64_t kEnvelopeLayout = 1;
constexpr std::uint64_t kBodyLayout = 1;

void put_count(std::string& out, std::int64_t count) {
  put_number(out, static_cast<std::uint64_t>(count));
}

std::int64_t read_count(ByteReader& in) {
  return static_cast<std::int64_t>(in.number_up_to(std::numeric_limits<std::int64_t>::max()));
}

void put_list(std::string& out, const std::vector<std::string>& list) {
  put_number(out, list.size());
  for (const std::string& entry : list) put_string(out, entry);
}

std::vector<std::string> read_list(ByteReader& in) {
  std::vector<std::string> list;
  for (std::size_t left = in.count(); left > 0 && in.ok(); --left) list.emplace_back(in.string());
  return list;
}

void put_fields(std::string& out, const Fields& fields) {
  put_number(out, fields.size());
  for (const auto& [name, value] : fields) {
    put_string(out, name);
    put_string(out, value);
  }
}

Fields read_fields(ByteReader& in) {
  Fields fields;
  for (std::size_t left = in.count(); left > 0 && in.ok(); --left) {
    const std::string_view name = in.string();
    if (!fields.empty() && name <= fields.rbegin()->first) in.reject();
    fields.emplace_hint(fields.end(), name, in.string());
  }
  return fields;
}

}  // namespace

std::vector<Id> Envelope::targets(RefType wanted) const {
  std::vector<Id> found;
  for (const Ref& ref : refs) {
    if (ref.type == wanted) found.push_back(ref.target);
  }
  return found;
}

std::string_view Body::field(std::string_view name) const {
  const auto found = content.find(name);
  return found == content.end() ? std::string_view() : found->second;
}

void Body::set(std::string_view name, std::string value) {
  if (!value.empty()) content.insert_or_assign(std::string(name), std::move(value));
}

std::string encode(const Envelope& envelope) {
  std::string out;
  out.reserve(160);
  put_number(out, kEnvelopeLayout);
  out += bytes_of(envelope.id.bytes);
  out += bytes_of(envelope.writer);
  put_count(out, envelope.seq);
  put_count(out, envelope.clock);
  put_string(out, envelope.type);
  put_signed(out, envelope.recorded_at);
  put_count(out, envelope.schema_version);
  put_number(out, envelope.flags);
  put_fields(out, envelope.extensions);
  out += bytes_of(envelope.origin);
  put_number(out, envelope.refs.size());
  for (const Ref& ref : envelope.refs) {
    put_number(out, std::to_underlying(ref.type));
    out += bytes_of(ref.target.bytes);
  }
  out += bytes_of(envelope.commitment);
  return out;
}

std::optional<Envelope> decode_envelope(std::string_view bytes) {
  ByteReader in(bytes);
  if (in.number() != kEnvelopeLayout) return std::nullopt;
  Envelope envelope;
  envelope.id = {in.fixed<16>()};
  envelope.writer = in.fixed<32>();
  envelope.seq = read_count(in);
  envelope.clock = read_count(in);
  envelope.type = in.string();
  envelope.recorded_at = in.signed_number();
  envelope.schema_version = read_count(in);
  envelope.flags = in.number();
  envelope.extensions = read_fields(in);
  envelope.origin = in.fixed<16>();
  for (std::size_t left = in.count(); left > 0 && in.ok(); --left) {
    const auto type =
        static_cast<RefType>(in.number_up_to(std::numeric_limits<std::uint32_t>::max()));
    envelope.refs.push_back({type, {in.fixed<16>()}});
  }
  envelope.commitment = in.fixed<32>();
  if (!in.ok() || !in.at_end()) return std::nullopt;
  return envelope;
}

std::string encode(const Body& body) {
  std::string out;
  put_number(out, kBodyLayout);
  put_string(out, body.agent_id);
  put_number(out, body.occurred_at ? 1 : 0);
  if (body.occurred_at) put_signed(out, *body.occurred_at);
  put_list(out, body.actors);
  put_string(out, body.source_ref);
  put_string(out, body.project);
  put_number(out, std::to_underlying(body.privacy));
  put_list(out, body.consent_policy_ids);
  put_number(out, std::to_underlying(body.interpretation));
  put_number(out, body.confidence);
  put_fields(out, body.content);
  return out;
}

std::optional<Body> decode_body(std::string_view bytes) {
  ByteReader in(bytes);
  if (in.number() != kBodyLayout) return std::nullopt;
  Body body;
  body.agent_id = in.string();
  if (in.number_up_to(1) == 1) body.occurred_at = in.signed_number();
  body.actors = read_list(in);
  body.source_ref = in.string();
  body.project = in.string();
  body.privacy = static_cast<Privacy>(in.number_up_to(std::to_underlying(Privacy::public_)));
  body.consent_policy_ids = read_list(in);
  body.interpretation = static_cast<Interpretation>(
      in.number_up_to(std::to_underlying(Interpretation::user_confirmed)));
  body.confidence = static_cast<std::uint16_t>(in.number_up_to(Body::kCertain));
  body.content = read_fields(in);
  if (!in.ok() || !in.at_end()) return std::nullopt;
  return body;
}

Hash commit_to(std::string_view salt, std::string_view body_bytes) {
  return sha256({salt, body_bytes});
}

Origin origin_of(const Secret& secret, std::initializer_list<std::string_view> fields) {
  const Hash full = hmac(secret, fields);
  Origin origin{};
  std::copy_n(full.begin(), origin.size(), origin.begin());
  return origin;
}

}  // namespace keepstone
