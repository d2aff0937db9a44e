#include "simulation/disk_model.h"

#include <fstream>
#include <ranges>

#include "support/support.h"

namespace keepstone {
namespace {

constexpr std::size_t kSector = 512;

void overwrite(std::string& content, std::size_t offset, std::string_view bytes) {
  if (content.size() < offset + bytes.size()) content.resize(offset + bytes.size());
  content.replace(offset, bytes.size(), bytes);
}

void apply_edit(std::string& content, const DiskModel::Edit& edit) {
  if (edit.bytes) {
    overwrite(content, edit.offset, *edit.bytes);
  } else {
    content.resize(edit.offset);
  }
}

void apply_torn(std::string& content, std::size_t offset, std::string_view bytes,
                std::mt19937_64& random) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, kSector - (offset % kSector));
    if (random() % 2 == 0) overwrite(content, offset, piece);
    offset += piece.size();
    bytes.remove_prefix(piece.size());
  }
}

void apply_names(std::map<Path, DiskModel::Node>& names,
                 const std::map<Path, DiskModel::Node>& change) {
  for (const auto& [path, node] : change) {
    names[path] = node;
    if (!node) names.erase(path);
  }
}

}  // namespace

DiskImage read_image(const Path& root) {
  DiskImage image;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    // SQLite makes the WAL's index anew once no process has it open.
    if (entry.path().native().ends_with("-shm")) continue;
    image[entry.path()] =
        entry.is_directory() ? std::nullopt : std::optional(must(read_file(entry.path())));
  }
  return image;
}

void write_image(const Path& root, const DiskImage& image) {
  std::filesystem::remove_all(root);
  std::filesystem::create_directories(root);
  for (const auto& [path, content] : image) {
    if (content) {
      std::ofstream(path, std::ios::binary) << *content;
    } else {
      std::filesystem::create_directory(path);
    }
  }
}

DiskModel::DiskModel(Path root, const DiskImage& image) : root_(std::move(root)) {
  for (const auto& [path, content] : image)
    names_[path] = std::make_shared<Inode>(!content, content.value_or(""));
  names_[root_] = std::make_shared<Inode>(true);
  synced_names_ = names_;
}

DiskModel::Node DiskModel::find(const Path& path) const {
  const auto found = names_.find(path);
  return found == names_.end() ? nullptr : found->second;
}

void DiskModel::change_names(const Names& change) {
  apply_names(names_, change);
  unsynced_names_.push_back(change);
}

DiskModel::Node DiskModel::create(const Path& path, bool is_folder) {
  if (!find(path)) change_names({{path, std::make_shared<Inode>(is_folder)}});
  return find(path);
}

void DiskModel::rename(const Path& from, const Path& to) {
  if (const Node node = find(from)) change_names({{from, nullptr}, {to, node}});
}

void DiskModel::remove(const Path& path) {
  if (find(path)) change_names({{path, nullptr}});
}

void DiskModel::sync(Inode& file) {
  for (const Edit& edit : std::exchange(file.unsynced, {})) apply_edit(file.synced, edit);
}

void DiskModel::sync_folder(const Path& folder) {
  for (Names& change : std::exchange(unsynced_names_, {})) {
    if (std::ranges::contains(change | std::views::keys, folder, &Path::parent_path)) {
      apply_names(synced_names_, change);
    } else {
      unsynced_names_.push_back(std::move(change));
    }
  }
}

DiskImage DiskModel::after_crash(Unsynced unsynced, std::mt19937_64& random) const {
  const auto stays = [&](std::uint64_t in_ten) {
    return unsynced == Unsynced::partly_kept ? random() % 10 < in_ten : unsynced == Unsynced::kept;
  };
  Names names = synced_names_;
  for (const Names& change : unsynced_names_) {
    if (stays(5)) apply_names(names, change);
  }
  DiskImage image;
  for (const auto& [path, node] : names) {
    if (path == root_ || (path.parent_path() != root_ && !image.contains(path.parent_path())))
      continue;
    std::string content = node->synced;
    const std::uint64_t share = 1 + (random() % 9);
    for (const Edit& edit : node->unsynced) {
      if (stays(share)) {
        apply_edit(content, edit);
      } else if (edit.bytes && stays(5)) {
        apply_torn(content, edit.offset, *edit.bytes, random);
      }
    }
    image[path] = node->is_folder ? std::nullopt : std::optional(std::move(content));
  }
  return image;
}

}  // namespace keepstone
