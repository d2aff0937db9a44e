#include "harvest/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <memory>
#include <vector>

#include "base/text.h"

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace keepstone {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kTarMagicOffset = 257;

bool is_zip(std::string_view start) {
  return start.starts_with("PK\x03\x04") || start.starts_with("PK\x05\x06") ||
         start.starts_with("PK\x07\x08");
}

/// libarchive converts names to the thread's locale, and in the default one drops any with accents.
class Utf8Locale {
 public:
  Utf8Locale() {
    for (const char* name : {"C.UTF-8", "en_US.UTF-8"}) {
      if (locale_ == nullptr) locale_ = newlocale(LC_CTYPE_MASK, name, nullptr);
    }
    before_ = uselocale(locale_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (locale_ != nullptr) freelocale(locale_);
  }

 private:
  locale_t locale_ = nullptr;
  locale_t before_ = nullptr;
};

class ArchiveReader {
 public:
  ArchiveReader(Stream& stream, const File* file) : stream_(stream), file_(file) {}

  Result<void> read(const EntryVisitor& visit) {
    TRY(open());
    for (archive_entry* header = nullptr;;) {
      const int code = archive_read_next_header(archive_.get(), &header);
      if (code == ARCHIVE_EOF) return {};
      // After a damaged tar header libarchive offers to look for the next, which loses a file.
      if (code == ARCHIVE_RETRY || code < ARCHIVE_WARN) return failure();
      if (archive_entry_filetype(header) != AE_IFREG) continue;
      const bool is_locked = archive_entry_is_encrypted(header) != 0;
      TRY(visit(describe(header), [&](std::span<char> into) -> Result<std::size_t> {
        if (is_locked) {
          return fail(Errc::invalid_input, "it needs a password. Unzip it, and import the folder.");
        }
        const la_ssize_t count = archive_read_data(archive_.get(), into.data(), into.size());
        if (count < 0) return failure();
        return static_cast<std::size_t>(count);
      }));
    }
  }

 private:
  Result<void> open() {
    archive* reader = archive_.get();
    int code = 0;
    if (is_zip(TRY(stream_.peek(4)))) {
      archive_read_support_format_zip(reader);
    } else {
      file_ = nullptr;
      for (const auto support :
           {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
            archive_read_support_filter_xz, archive_read_support_filter_bzip2,
            archive_read_support_format_tar, archive_read_support_format_raw}) {
        support(reader);
      }
    }
    if (file_ != nullptr) {
      code = archive_read_open_fd(reader, file_->descriptor(), buffer_.size());
    } else {
      code = archive_read_open(reader, this, nullptr, on_read, nullptr);
    }
    if (code < ARCHIVE_WARN) return failure();
    return {};
  }

  ArchiveEntry describe(archive_entry* header) const {
    if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) return {};
    const char* name = archive_entry_pathname(header);
    ArchiveEntry entry{well_formed(name != nullptr ? name : "(unreadable name)"),
                       from_epoch(static_cast<double>(archive_entry_mtime(header)))};
    std::ranges::replace(entry.name, '\\', '/');
    if (entry.name.starts_with("./")) entry.name.erase(0, 2);
    return entry;
  }

  static la_ssize_t on_read(archive* /*unused*/, void* self, const void** bytes) {
    auto& reader = *static_cast<ArchiveReader*>(self);
    const Result<std::size_t> count = reader.stream_.read(reader.buffer_);
    if (!count) reader.fault_ = count.error();
    *bytes = reader.buffer_.data();
    return count ? static_cast<la_ssize_t>(*count) : -1;
  }

  [[nodiscard]] std::unexpected<Error> failure() const {
    if (fault_) return std::unexpected(*fault_);
    return fail(Errc::invalid_input, "the archive is damaged or cut short. Download it again.");
  }

  Utf8Locale locale_;
  Stream& stream_;
  const File* file_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{64} * 1024);
  /// What went wrong underneath, which libarchive cannot carry.
  std::optional<Error> fault_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(),
                                                                  archive_read_free};
};

}  // namespace

bool is_archive(std::string_view start) {
  const auto starts = [&](std::string_view magic) { return start.starts_with(magic); };
  const bool is_bzip2 = starts("BZh") && start.size() > 4 && start.substr(4).starts_with("1AY&SY");
  const bool is_tar = start.size() > kTarMagicOffset && start.contains('\0') &&
                      start.substr(kTarMagicOffset).starts_with("ustar");
  return is_zip(start) || starts("\x1F\x8B\x08") || starts("\x28\xB5\x2F\xFD") ||
         starts(
             "\xFD"
             "7zXZ\0"sv) ||
         is_bzip2 || is_tar;
}

Result<void> read_archive(Stream& stream, const File* file, const EntryVisitor& visit) {
  return ArchiveReader(stream, file).read(visit);
}

}  // namespace keepstone
