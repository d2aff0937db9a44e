#include "vault/sealing.h"

#include <archive.h>
#include <archive_entry.h>

#include <memory>
#include <vector>

#include "base/bridge.h"
#include "base/text.h"

namespace keepstone {
namespace {

std::optional<AgeKey> age_key_of(std::string_view identity) {
  auto recipient = take_buffer(ks_age_recipient(for_bridge(identity)));
  if (!recipient) return std::nullopt;
  return AgeKey{std::string(identity), std::move(*recipient)};
}

la_ssize_t append_to_string(archive* /*tar*/, void* out, const void* bytes, std::size_t length) {
  static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), length);
  return static_cast<la_ssize_t>(length);
}

}  // namespace

AgeKey AgeKey::from_seed(const Secret& seed) {
  auto key = take_buffer(ks_age_identity(seed.data())).and_then(age_key_of);
  invariant(key.has_value());
  return std::move(*key);
}

std::optional<std::string> AgeKey::open(std::string_view sealed) const {
  return take_buffer(ks_age_open(for_bridge(identity), for_bridge(sealed)));
}

Result<std::string> AgeKey::wrap(std::string_view passphrase, std::uint8_t work) const {
  auto wrapped =
      take_buffer(ks_age_wrap(for_bridge(passphrase), work, for_bridge(identity + "\n")));
  if (!wrapped) return fail(Errc::invalid_input, "The passphrase is not UTF-8. Choose another.");
  return std::move(*wrapped);
}

std::optional<AgeKey> AgeKey::unwrap(std::string_view wrapped, std::string_view passphrase) {
  const auto plain = take_buffer(ks_age_unwrap(for_bridge(passphrase), for_bridge(wrapped)));
  return plain ? age_key_of(trim(*plain)) : std::nullopt;
}

Result<std::string> seal_for(std::span<const std::string> recipients, std::string_view plain) {
  std::vector<KsBytes> keys(recipients.size());
  std::ranges::transform(recipients, keys.begin(), for_bridge);
  auto sealed = take_buffer(ks_age_seal(keys.data(), keys.size(), for_bridge(plain)));
  if (!sealed) {
    return fail(Errc::corrupt,
                "This home's record of a backup's key is damaged. Unregister that backup with "
                "`keepstone backup DIR --unregister`, then back up to it again.");
  }
  return std::move(*sealed);
}

Result<std::string> to_tar(const TarFiles& files) {
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> tar(archive_write_new(),
                                                                    archive_write_free);
  archive_write_set_format_ustar(tar.get());
  bool ok = archive_write_open(tar.get(), &bytes, nullptr, append_to_string, nullptr) == ARCHIVE_OK;
  for (const auto& [name, content] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_size(entry.get(), std::ssize(content));
    archive_entry_set_mode(entry.get(), AE_IFREG | 0600);
    // tar warns of a file that is dated 1970-01-01T00:00:00Z.
    archive_entry_set_mtime(entry.get(), 86'400, 0);
    ok = ok && archive_write_header(tar.get(), entry.get()) == ARCHIVE_OK &&
         archive_write_data(tar.get(), content.data(), content.size()) == std::ssize(content);
  }
  if (ok && archive_write_close(tar.get()) == ARCHIVE_OK) return bytes;
  return fail(Errc::too_large, "One file of a backup may be up to 8 GB.");
}

std::optional<TarFiles> from_tar(std::string_view tar) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                      archive_read_free);
  archive_read_support_format_tar(reader.get());
  if (archive_read_open_memory(reader.get(), tar.data(), tar.size()) != ARCHIVE_OK)
    return std::nullopt;
  TarFiles files;
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) return files;
    if (status != ARCHIVE_OK || archive_entry_pathname(entry) == nullptr) return std::nullopt;
    const std::int64_t size = archive_entry_size(entry);
    if (size < 0 || size > std::ssize(tar)) return std::nullopt;
    std::string& content = files[archive_entry_pathname(entry)];
    content.resize(static_cast<std::size_t>(size));
    if (archive_read_data(reader.get(), content.data(), content.size()) != size)
      return std::nullopt;
  }
}

}  // namespace keepstone
