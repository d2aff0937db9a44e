#include "log/checkpoint.h"

#include "base/result.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kNamePrefix = "keepstone/";
constexpr std::size_t kKeyIdLength = 4;

std::string key_id(std::string_view name, const PublicKey& writer) {
  const Hash hash = sha256({name, "\n\x01", bytes_of(writer)});
  return std::string(bytes_of(hash).substr(0, kKeyIdLength));
}

std::string_view take_line(std::string_view& text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

bool has_signature(std::string_view text, std::string_view lines, const std::string& name,
                   const PublicKey& writer) {
  const std::string opening = fmt("\u2014 {} ", name);
  while (!lines.empty()) {
    const std::string_view line = take_line(lines);
    if (!line.starts_with(opening)) continue;
    const std::string bytes = from_base64(line.substr(opening.size())).value_or("");
    if (!bytes.starts_with(key_id(name, writer))) continue;
    const auto signature = to_fixed<64>(std::string_view(bytes).substr(kKeyIdLength));
    return signature && is_signed_by(writer, text, *signature);
  }
  return false;
}

}  // namespace

std::string log_name(const Id& mind, const PublicKey& writer) {
  return fmt("{}{}/{}", kNamePrefix, mind.text(), to_hex(bytes_of(writer)));
}

std::string sign_checkpoint(const Checkpoint& checkpoint, const Id& mind, const SigningKey& key) {
  const std::string name = log_name(mind, key.public_key());
  const std::string text =
      fmt("{}\n{}\n{}\n", name, checkpoint.size, to_base64(bytes_of(checkpoint.root)));
  const std::string signature = key_id(name, key.public_key()).append(bytes_of(key.sign(text)));
  return fmt("{}\n\u2014 {} {}\n", text, name, to_base64(signature));
}

std::optional<Checkpoint> open_checkpoint(std::string_view note, const Id& mind,
                                          const PublicKey& writer) {
  const std::size_t gap = note.rfind("\n\n");
  if (gap == std::string_view::npos || !note.ends_with('\n')) return std::nullopt;
  const std::string name = log_name(mind, writer);
  std::string_view text = note.substr(0, gap + 1);
  if (!has_signature(text, note.substr(gap + 2), name, writer) || take_line(text) != name) {
    return std::nullopt;
  }
  const auto size = parse_integer(take_line(text));
  const auto root = from_base64(take_line(text)).and_then(to_fixed<32>);
  if (!size || *size < 0 || !root) return std::nullopt;
  return Checkpoint{*size, *root};
}

std::optional<Id> mind_named_by(std::string_view note) {
  if (!note.starts_with(kNamePrefix)) return std::nullopt;
  return Id::parse(note.substr(kNamePrefix.size(), Id::kTextLength));
}

std::optional<PublicKey> writer_named_by(std::string_view note) {
  const std::string_view name = take_line(note);
  return from_hex(name.substr(name.rfind('/') + 1)).and_then(to_fixed<32>);
}

}  // namespace keepstone
