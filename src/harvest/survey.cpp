#include "harvest/survey.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"

namespace keepstone {
namespace {

/// Files that mark a folder as an unpacked export, or as an agent's home.
constexpr auto kExportMarkers = std::to_array<std::string_view>(
    {"chat.html", "user.json", "users.json", "export_manifest.json", "message_feedback.json",
     "shared_conversations.json", "archive_browser.html", "auth.json", "history.jsonl", "state.db",
     "SOUL.md"});

struct Finding {
  SourceFile file;
  Format format;
  ReadOptions options;
  std::int64_t records = 0;
  std::int64_t skipped = 0;
  std::vector<std::string> warnings;
  std::optional<Error> error;

  [[nodiscard]] bool is_unknown() const { return error && error->code == Errc::not_found; }
  [[nodiscard]] bool is_recording() const { return format.name == kRecording.name; }
};

/// Where vendors' exports and agents' homes lie. Beside the chats they hold account details and
/// second copies, which would read well enough as tables and pages.
class Exports {
 public:
  explicit Exports(const std::vector<Finding>& findings) {
    std::set<std::string> marked;
    for (const Finding& finding : findings) {
      const Path path = finding.file.name;
      if (std::ranges::contains(kExportMarkers, path.filename().native()))
        marked.insert(folder_of(path));
    }
    for (const Finding& finding : findings) {
      if (!finding.format.is_export) continue;
      const std::string& name = finding.file.name;
      if (is_under(marked, name)) {
        std::ranges::copy_if(marked, std::inserter(folders_, folders_.end()),
                             [&](const std::string& folder) { return name.starts_with(folder); });
      }
      // Claude Code keeps a session's tool output in a folder named after its log.
      folders_.insert(Path(name).replace_extension().string() + "/");
      if (const std::size_t portal = name.find("User Online Activity/");
          portal != std::string::npos)
        folders_.insert(name.substr(0, portal));
      if (finding.file.archive.empty()) continue;
      folders_.insert(folder_of(name));
      archives_.insert(finding.file.archive + "/");
    }
  }

  [[nodiscard]] bool holds_as_side_file(const Finding& finding) const {
    const std::string& name = finding.file.name;
    // A shard too damaged to recognise, or a broken archive, must still be reported.
    const bool may_hold_chats =
        fold_case(Path(name).filename().string()).starts_with("conversations") ||
        name.ends_with(".zip");
    const bool has_trouble = finding.records == 0 && (finding.error || finding.skipped > 0);
    if (finding.format.is_export || (may_hold_chats && has_trouble)) return false;
    // No vendor writes its account files in Markdown.
    return is_under(folders_, name) ||
           (is_under(archives_, name) && finding.format.name != "markdown");
  }

 private:
  static std::string folder_of(const Path& path) { return (path.parent_path() / "").string(); }

  static bool is_under(const std::set<std::string>& folders, const std::string& name) {
    for (std::size_t end = 0; (end = name.find('/', end)) != std::string::npos;) {
      if (folders.contains(name.substr(0, ++end))) return true;
    }
    return false;
  }

  std::set<std::string> folders_;
  std::set<std::string> archives_;
};

void drop_side_files(std::vector<Finding>& findings, Survey& result, Task& task) {
  const Exports exports(findings);
  std::vector<std::string> notes;
  for (const Finding& finding : findings) {
    const SourceFile& file = finding.file;
    if (file.name.ends_with("state.db-wal") && (!file.archive.empty() || file.path.empty())) {
      result.warnings.push_back(about_file(
          file.name,
          "its newest rows cannot be read inside an archive. Unpack it, and import the folder."));
    }
    if (exports.holds_as_side_file(finding) &&
        (finding.format.name == "markdown" || finding.format.name == "pdf"))
      notes.push_back(file.name);
  }
  std::erase_if(findings,
                [&](const Finding& finding) { return exports.holds_as_side_file(finding); });
  if (notes.empty()) return;
  task.notice(
      fmt("Left out {} inside an export or an agent's home, such as {}. Import any that you want "
          "by name.",
          counted(std::ssize(notes), "document"), notes.front()));
}

std::string why_nothing(const Finding& finding) {
  if (finding.error) return about_file(finding.file.name, finding.error->message);
  if (!finding.warnings.empty()) return about_file(finding.file.name, finding.warnings.front());
  return about_file(finding.file.name, "it holds no messages. Check that it is the right file.");
}

std::unexpected<Error> nothing_usable(const Source& source, const std::vector<Finding>& findings) {
  const auto telling = std::ranges::min_element(findings, {}, [](const Finding& finding) {
    return std::tuple(!finding.file.was_named, !finding.format.is_export, finding.is_unknown(),
                      !finding.is_recording());
  });
  if (telling != findings.end() && (telling->file.was_named || telling->format.is_export ||
                                    !telling->is_unknown() || telling->is_recording())) {
    return fail(Errc::invalid_input, "{}", why_nothing(*telling));
  }
  return fail(
      Errc::invalid_input,
      "{} holds no file of a format that Keepstone reads. `keepstone help import` lists them.",
      source.name());
}

}  // namespace

std::string about_file(std::string_view name, std::string_view sentence) {
  return fmt("{}: {}", name, sentence);
}

Result<Survey> survey(const Source& source, const ReadOptions& options,
                      const Transcriber& transcriber, Task& task) {
  Survey result;
  std::vector<Finding> findings;
  const auto look_at = [&](const SourceFile& file, Stream& raw) -> Result<void> {
    std::string sound;
    Reading reading(file, options, [&](const Reading&, const Record& record) {
      result.assets.insert_range(record.assets);
      return sound.empty() ? Result<void>() : transcriber.check(sound);
    });
    const Result<void> read = read_file_or_recording(raw, reading, transcriber, sound);
    TRY(task.keep_going());
    findings.push_back({file, reading.format, reading.options, reading.records(), reading.skipped(),
                        reading.warnings()});
    if (!read) findings.back().error = read.error();
    if (read || read.error().code != Errc::too_large) return {};
    return fail(Errc::too_large, "{}", about_file(file.name, read.error().message));
  };
  TRY(source.walk(look_at, "Reading", task));
  result.files_left_out = std::ssize(findings);
  drop_side_files(findings, result, task);
  // Whatever else lies among an agent's logs is not a history.
  if (source.may_be_empty())
    std::erase_if(findings, [](const Finding& finding) {
      return !finding.format.is_export && finding.records > 0;
    });

  std::vector<std::string> unknown;
  std::vector<std::string> unheard;
  for (const Finding& finding : findings) {
    const std::string& name = finding.file.name;
    if (finding.error && (finding.file.was_named || finding.error->code == Errc::ambiguous)) {
      return fail(Errc::invalid_input, "{}", why_nothing(finding));
    }
    if (finding.records > 0 && !finding.error) {
      result.files[name] = finding.options;
      result.records += finding.records;
    } else if (finding.is_unknown()) {
      const bool is_asset = result.assets.contains(Path(name).filename()) ||
                            result.assets.contains(finding.file.location);
      if (!finding.format.is_export && !is_asset)
        (finding.is_recording() ? unheard : unknown).push_back(name);
    } else if (finding.error || !finding.warnings.empty()) {
      result.warnings.push_back(why_nothing(finding));
      if (finding.error) result.failed.insert(finding.file.path);
      result.skipped += std::max<std::int64_t>(finding.skipped, 1);
    }
  }
  result.files_left_out -= std::ssize(result.files);
  if (source.may_be_empty()) return result;
  if (result.records == 0) return nothing_usable(source, findings);
  if (!unheard.empty()) {
    task.notice(fmt("Left out {}, such as {}. To transcribe them, name them or add --audio.",
                    counted(std::ssize(unheard), "audio file"), unheard.front()));
  }
  if (!unknown.empty()) {
    task.notice(fmt("Left out {} with nothing that Keepstone reads, such as {}.",
                    counted(std::ssize(unknown), "file"), unknown.front()));
  }
  return result;
}

}  // namespace keepstone
