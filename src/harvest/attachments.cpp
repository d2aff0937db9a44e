#include "harvest/attachments.h"

#include <set>

#include "harvest/limits.h"

namespace keepstone {
namespace {

/// The names by which a record may know this file. ChatGPT's "file-AbC123-photo.png" is
/// "file-AbC123".
std::vector<std::string> keys_of(const SourceFile& file) {
  const std::string name = Path(file.name).filename().string();
  std::vector<std::string> keys = {file.location, name};
  if (name.starts_with("file-") || name.starts_with("file_"))
    keys.push_back(name.substr(0, name.find_first_of("-.", 5)));
  return keys;
}

}  // namespace

Result<std::vector<std::string>> store_attachments(const Source& source, const Survey& survey,
                                                   Intake& intake, const Task& task) {
  std::vector<std::string> warnings;
  std::set<std::string> missing = survey.assets;
  const auto visit = [&](const SourceFile& file, Stream& raw) -> Result<void> {
    for (const std::string& key : keys_of(file)) {
      const auto owner = intake.assets().find(key);
      if (owner == intake.assets().end()) continue;
      missing.erase(key);
      // A note's PDF is a document already.
      if (survey.files.contains(file.name)) return {};
      const Result<std::string_view> bytes = raw.peek(kLargestText + 1);
      TRY(task.keep_going());
      if (!bytes || bytes->size() > kLargestText) {
        warnings.push_back(about_file(
            file.name, bytes ? document_too_large().error().message : bytes.error().message));
        return {};
      }
      intake.begin_file(file);
      const Intake::Owner its_owner = owner->second;
      Record record = attached_file({}, Path(file.name).filename().string(), std::string(*bytes));
      record.is_attachment = false;
      record.identity = its_owner.conversation;
      return record.text.empty() ? Result<void>() : intake.attach(std::move(record), its_owner);
    }
    return {};
  };
  if (!missing.empty()) TRY(source.walk(visit, "Attaching", task));
  if (!missing.empty()) {
    warnings.push_back(
        about_file(source.name(), fmt("{} that its items name could not be found in it.",
                                      counted(std::ssize(missing), "attached file"))));
  }
  return warnings;
}

}  // namespace keepstone
