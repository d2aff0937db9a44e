#include "vault/export_folder.h"

#include <fcntl.h>

#include <set>

#include "base/crypto.h"
#include "vault/backup_folder.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostWaitingBytes = 32'000'000;

Path top_of(const std::string& file) { return *Path(file).begin(); }

}  // namespace

Result<void> ExportFolder::check_is_free(const Path& root) {
  if (TRY(holds_only(root))) return {};
  return fail(Errc::invalid_input,
              "{} is not empty, and an export replaces nothing. Name a new or empty folder.",
              root.string());
}

ExportFolder::~ExportFolder() {
  if (is_kept_) return;
  std::error_code ignored;
  for (const auto& [file, waiting] : files_)
    std::filesystem::remove_all(root_ / top_of(file), ignored);
  if (!was_there_) std::filesystem::remove(root_, ignored);
}

Result<void> ExportFolder::append(const std::string& file, std::string_view text) {
  files_[file] += text;
  waiting_bytes_ += text.size();
  return waiting_bytes_ < kMostWaitingBytes ? Result<void>() : flush();
}

Result<void> ExportFolder::flush() {
  for (auto& [file, waiting] : files_) {
    if (waiting.empty()) continue;
    TRY(create_private_folder((root_ / file).parent_path()));
    TRY(TRY(File::open(root_ / file, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW))
            .write(std::exchange(waiting, {})));
  }
  waiting_bytes_ = 0;
  return {};
}

Result<Json> ExportFolder::take_stock() {
  TRY(flush());
  std::set<Path> tops;
  for (const auto& [file, waiting] : files_) tops.insert(root_ / top_of(file));
  std::set<Path> paths;
  for (const Path& top : tops) {
    std::error_code fault;
    if (!std::filesystem::is_directory(top, fault)) {
      paths.insert(top);
      continue;
    }
    for (std::filesystem::recursive_directory_iterator entry(top, fault), end;
         !fault && entry != end; entry.increment(fault)) {
      if (!entry->is_directory(fault)) paths.insert(entry->path());
    }
    if (fault) return fail(Errc::io, "Cannot list {}: {}.", top.string(), fault.message());
  }
  Json stock = Json::array();
  for (const Path& path : paths) {
    // A restore needs only these, and a sync for each of the others would take minutes.
    if (path.extension() == ".jsonl" || path.extension() == ".json") {
      TRY(TRY(File::open(path, O_RDONLY)).sync());
      TRY(sync_folder(path.parent_path()));
    }
    const MappedFile file = TRY(MappedFile::open(path));
    stock.push_back({{"path", path.lexically_relative(root_).string()},
                     {"bytes", file.bytes().size()},
                     {"sha256", to_hex(bytes_of(sha256({file.bytes()})))}});
  }
  return stock;
}

}  // namespace keepstone
