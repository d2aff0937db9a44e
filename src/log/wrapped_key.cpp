#include "log/wrapped_key.h"

#include <sodium.h>

#include <map>
#include <mutex>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kWrappedKeyTitle = "keepstone wrapped key ";
constexpr std::string_view kWrappedKeyVersion = "1\n";
constexpr std::uint64_t kUsualPasses = 3;
constexpr std::uint64_t kUsualKibibytes = 65'536;
constexpr std::uint64_t kMostPasses = 64;
constexpr std::uint64_t kMostKibibytes = 4'194'304;
constexpr std::size_t kShortestKeyFile = 32;
constexpr std::int64_t kLongestKeyFile = 1'000'000;
/// Each wrapping key comes from a fresh salt, and encrypts one message.
constexpr Bytes<crypto_secretbox_NONCEBYTES> kOnlyNonce{};

Result<Secret> stretch(const KeySlot& slot, const std::string& passphrase) {
  static std::mutex mutex;
  static std::map<Hash, Secret> stretched;
  const std::scoped_lock lock(mutex);
  const Hash name =
      sha256({bytes_of(slot.salt), fmt("{} {} ", slot.passes, slot.kibibytes), passphrase});
  if (const auto known = stretched.find(name); known != stretched.end()) return known->second;
  Secret key{};
  if (crypto_pwhash(key.data(), key.size(), passphrase.data(), passphrase.size(), slot.salt.data(),
                    slot.passes, slot.kibibytes * 1024, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return fail(Errc::locked, "Checking a passphrase takes {} of memory. Free some and try again.",
                format_size(static_cast<std::int64_t>(slot.kibibytes) * 1024));
  }
  return stretched[name] = key;
}

Result<Secret> wrapping_key(const KeySlot& slot, std::string_view secret) {
  // Keyboards differ in how they spell an accented letter.
  if (slot.way == Way::passphrase) return stretch(slot, compose_accents(secret));
  return sha256({"keepstone wrapping key\n", bytes_of(slot.salt), secret});
}

}  // namespace

Result<KeySlot> KeySlot::seal(const Secret& key, Way way, std::string_view secret,
                              std::string place, const Effects& effects) {
  KeySlot slot{.way = way, .salt = effects.random<16>(), .place = std::move(place)};
  if (way == Way::passphrase) {
    slot.passes = kUsualPasses;
    slot.kibibytes = kUsualKibibytes;
  }
  const Secret wrapper = TRY(wrapping_key(slot, secret));
  crypto_secretbox_easy(slot.box.data(), key.data(), key.size(), kOnlyNonce.data(), wrapper.data());
  return slot;
}

Result<std::optional<Secret>> KeySlot::open(std::string_view secret) const {
  const Secret wrapper = TRY(wrapping_key(*this, secret));
  Secret key{};
  if (crypto_secretbox_open_easy(key.data(), box.data(), box.size(), kOnlyNonce.data(),
                                 wrapper.data()) != 0)
    return std::nullopt;
  return key;
}

Result<std::optional<WrappedKey>> WrappedKey::load(const Path& file) {
  const Result<std::string> content = read_file(file);
  if (!content && content.error().code != Errc::not_found) return std::unexpected(content.error());
  if (!content || content->size() < sizeof(Hash)) return std::nullopt;
  const auto body = std::string_view(*content).substr(0, content->size() - sizeof(Hash));
  if (!content->ends_with(bytes_of(sha256({body})))) return std::nullopt;
  ByteReader in(body);
  if (in.take(kWrappedKeyTitle.size()) != kWrappedKeyTitle) return std::nullopt;
  if (in.take(kWrappedKeyVersion.size()) != kWrappedKeyVersion)
    return fail(Errc::needs_upgrade, "A later Keepstone wrote {}. Upgrade.", file.string());
  WrappedKey wrapped{in.fixed<16>()};
  wrapped.slots.resize(in.count());
  for (KeySlot& slot : wrapped.slots) {
    slot = {static_cast<Way>(in.number_up_to(kWayNames.size() - 1)),
            in.fixed<16>(),
            in.number_up_to(kMostPasses),
            in.number_up_to(kMostKibibytes),
            std::string(in.string()),
            in.fixed<48>()};
  }
  if (!in.ok() || !in.at_end()) return std::nullopt;
  return wrapped;
}

Result<void> WrappedKey::save(const Path& file) const {
  std::string content = fmt("{}{}{}", kWrappedKeyTitle, kWrappedKeyVersion, bytes_of(id));
  put_number(content, slots.size());
  for (const KeySlot& slot : slots) {
    put_number(content, std::to_underlying(slot.way));
    content += bytes_of(slot.salt);
    put_number(content, slot.passes);
    put_number(content, slot.kibibytes);
    put_string(content, slot.place);
    content += bytes_of(slot.box);
  }
  content += bytes_of(sha256({content}));
  TRY(create_private_folder(file.parent_path()));
  return replace_file(file, content);
}

const KeySlot* WrappedKey::find(Way way) const {
  const auto found = std::ranges::find(slots, way, &KeySlot::way);
  return found == slots.end() ? nullptr : &*found;
}

Result<std::string> read_key_file(const Path& file) {
  std::error_code ignored;
  const auto unfit = [&] {
    return fail(Errc::invalid_input,
                "{} cannot be a key file, which holds from {} bytes to {}. Name a new file, and "
                "Keepstone makes it.",
                file.string(), kShortestKeyFile, format_size(kLongestKeyFile));
  };
  if (path_exists(file) &&
      (!std::filesystem::is_regular_file(file, ignored) || size_on_disk(file) > kLongestKeyFile))
    return unfit();
  std::string content = TRY(read_file(file));
  if (content.starts_with("\xEF\xBB\xBF")) content.erase(0, 3);
  std::erase_if(content, [](char c) { return std::string_view(" \t\r\n").contains(c); });
  if (content.size() < kShortestKeyFile) return unfit();
  return content;
}

}  // namespace keepstone
