#include "vault/backup_folder.h"

#include <array>

#include "base/json.h"
#include "base/places.h"

namespace keepstone {
namespace {

constexpr std::string_view kKeyName = "key.age";
constexpr std::string_view kLabelName = "backup.json";
constexpr std::string_view kShelvesName = "minds";
constexpr std::string_view kHomeFilesName = "home.tar.age";

constexpr std::string_view kBackupInstructions =
    R"(This folder is a Keepstone backup. Its passphrase is all that is needed to open it.

To bring it back:

    keepstone restore THIS-FOLDER

To read it without Keepstone, use the programs age (https://age-encryption.org) and tar:

    age -d -o /tmp/key.txt key.age
    for pack in minds/*/*.tar.age; do age -d -i /tmp/key.txt "$pack" | tar x -C ~/somewhere; done
    rm /tmp/key.txt

Each pack holds events, one JSON object a line, with the text in body.content.text. A mind's
manifest.age lists its packs, and erasures.age the ids of the events that were erased.

Keepstone rewrites these files when something is forgotten. It cannot reach a copy of them.
)";

/// The recipient itself stays out of the folder, since whoever has it can write a backup that
/// opens.
std::string folder_id(std::string_view recipient) {
  return to_hex(bytes_of(sha256({recipient})).substr(0, 16));
}

Json label_at(const Path& folder) {
  return read_file(folder / kLabelName).and_then(parse_json).value_or(Json());
}

Result<void> check_backup_format(const Path& folder) {
  const Json label = label_at(folder);
  if (!label.contains("format") || !(label["format"] > kBackupFormat)) return {};
  return fail(Errc::needs_upgrade, "A later Keepstone made the backup in {}. Upgrade Keepstone.",
              folder.string());
}

Result<void> write_if_changed(const Path& path, std::string_view content) {
  return read_file(path) == content ? Result<void>() : replace_file(path, content);
}

}  // namespace

Result<std::vector<std::string>> names_in(const Path& folder) {
  std::vector<std::string> names;
  if (!path_exists(folder)) return names;
  std::error_code fault;
  for (std::filesystem::directory_iterator entry(folder, fault), end; !fault && entry != end;
       entry.increment(fault))
    names.push_back(entry->path().filename().string());
  if (fault) return fail(Errc::io, "Cannot list {}: {}.", folder.string(), fault.message());
  std::ranges::sort(names);
  return names;
}

Result<bool> holds_only(const Path& folder, std::span<const std::string_view> expected) {
  constexpr auto kLitter = std::to_array<std::string_view>(
      {"lost+found", "System Volume Information", "$RECYCLE.BIN", "Thumbs.db", "desktop.ini"});
  return std::ranges::all_of(TRY(names_in(folder)), [&](const std::string& name) {
    return name.starts_with('.') || std::ranges::contains(kLitter, name) ||
           std::ranges::contains(expected, name);
  });
}

std::string mind_name_on(const Path& shelf) {
  const std::string name = shelf.filename().string();
  return name.substr(0, name.find('.'));
}

bool is_backup_folder(const Path& path) {
  const int signs = static_cast<int>(label_at(path).contains("keepstone_backup")) +
                    static_cast<int>(path_exists(path / kKeyName)) +
                    static_cast<int>(path_exists(path / kShelvesName));
  return signs >= 2;
}

Result<void> BackupFolder::check_is_free(const Path& path) {
  // All that a crash can leave of a new folder before its key is there.
  constexpr auto kDrafts =
      std::to_array<std::string_view>({kLabelName, "backup.json.new", "key.age.new"});
  if (TRY(holds_only(path, kDrafts)) &&
      (!path_exists(path / kLabelName) || label_at(path).contains("keepstone_backup")))
    return {};
  return fail(Errc::invalid_input, "{} holds other files. Name a new or empty folder, such as {}.",
              path.string(), (path / "keepstone").string());
}

Result<BackupFolder> BackupFolder::create(const Path& path, std::string_view passphrase,
                                          const Effects& effects, std::uint8_t work) {
  const AgeKey key = AgeKey::from_seed(effects.random<32>());
  BackupFolder folder{path, key.recipient, TRY(key.wrap(passphrase, work))};
  TRY(create_private_folder(path));
  TRY(folder.keep_up());
  return folder;
}

bool BackupFolder::is_there() const {
  return text_at(label_at(path), "keepstone_backup") == folder_id(recipient) ||
         read_file(path / kKeyName) == wrapped_key;
}

Result<void> BackupFolder::keep_up() const {
  TRY(check_backup_format(path));
  const Json label = {{"keepstone_backup", folder_id(recipient)}, {"format", kBackupFormat}};
  TRY(write_if_changed(path / kLabelName, to_line(label) + "\n"));
  TRY(write_if_changed(path / kKeyName, wrapped_key));
  TRY(write_if_changed(path / "README.txt", kBackupInstructions));
  return create_private_folder(path / kShelvesName);
}

AgeKey BackupFolder::key_for(const MindIdentity& mind) const {
  return AgeKey::from_seed(hmac(mind.secret, {"backup key", recipient}));
}

Path BackupFolder::shelf_for(const Id& mind, std::string_view name) const {
  return path / kShelvesName / fmt("{}.{}", name, mind.text());
}

Result<std::vector<Path>> BackupFolder::shelves(const std::optional<Id>& mind) const {
  std::vector<Path> found;
  for (const std::string& name : TRY(names_in(path / kShelvesName))) {
    // A syncing service adds to the name of a copy that it makes.
    const auto id = Id::parse(name.substr(name.find('.') + 1, Id::kTextLength));
    if (id && is_plain_name(mind_name_on(name)) && (!mind || id == mind))
      found.push_back(path / kShelvesName / name);
  }
  return found;
}

Result<void> BackupFolder::save_home_files(const TarFiles& files) const {
  return replace_file(path / kHomeFilesName, TRY(seal_for({&recipient, 1}, TRY(to_tar(files)))));
}

Result<TarFiles> BackupFolder::home_files(const AgeKey& key) const {
  const Path file = path / kHomeFilesName;
  if (!path_exists(file)) return TarFiles();
  auto files = key.open(TRY(read_file(file))).and_then(from_tar);
  if (!files) return fail(Errc::corrupt, "{} is damaged.", file.string());
  return std::move(*files);
}

Result<UnlockedBackup> UnlockedBackup::open(const Path& path, std::string_view passphrase) {
  TRY(check_backup_format(path));
  std::string wrapped = TRY(read_file(path / kKeyName));
  auto key = AgeKey::unwrap(wrapped, passphrase);
  if (!key) {
    return fail(
        Errc::locked,
        "That passphrase does not open {}. Give the one that was chosen when the folder was first "
        "backed up to. If it is that one, the file is damaged: use another backup.",
        (path / kKeyName).string());
  }
  return UnlockedBackup{{path, key->recipient, std::move(wrapped)}, std::move(*key)};
}

}  // namespace keepstone
