#include "vault/export_reader.h"

#include <ranges>

#include "base/text.h"
#include "vault/export_layout.h"

namespace keepstone {
namespace {

std::unexpected<Error> altered_export(const Path& file) {
  return fail(Errc::corrupt, "{} {}. Use another copy of the export.", file.string(),
              path_exists(file) ? "has changed since it was exported" : "is missing");
}

bool matches_checksum(std::string_view content, const Json& entry) {
  return to_hex(bytes_of(sha256({content}))) == text_at(entry, "sha256");
}

Result<std::string> read_listed(const Path& root, const Json& entry) {
  const Path file = (root / text_at(entry, "path")).lexically_normal();
  if (!is_inside(file, root) || !path_exists(file)) return altered_export(file);
  std::string content = TRY(read_file(file));
  if (matches_checksum(content, entry)) return content;
  content = as_exported(std::move(content));
  if (!matches_checksum(content, entry)) return altered_export(file);
  return content;
}

Result<void> load_export(const Path& root, const Json& manifest, const PublicKey& signer,
                         Assembly& assembly, Task& task) {
  std::int64_t events = 0;
  std::int64_t changed_pages = 0;
  bool is_by_a_writer = false;
  for (const Json& entry : manifest["files"]) {
    TRY(task.keep_going());
    if (!text_at(entry, "path").ends_with(".jsonl")) {
      if (!read_listed(root, entry)) ++changed_pages;
      continue;
    }
    const std::string lines = TRY(read_listed(root, entry));
    for (const auto line : std::views::split(lines, '\n')) {
      if (line.empty()) continue;
      std::optional<EventRecord> record = parse_record(std::string_view(line));
      if (!record) return altered_export(root / text_at(entry, "path"));
      is_by_a_writer = is_by_a_writer || record->event.envelope.writer == signer;
      TRY(assembly.add(std::move(*record)));
      task.report({"Reading the export", ++events, manifest["events"]});
    }
  }
  if (!is_by_a_writer || manifest["events"] != events)
    return altered_export(root / kExportManifest);
  if (changed_pages > 0) {
    task.notice(
        fmt("The events are as they were exported, but not {} beside them. A change to Markdown is "
            "not restored.",
            counted(changed_pages, "file")));
  }
  return {};
}

UseCounts uses_in_export(const Path& root, const Json& manifest) try {
  for (const Json& entry : manifest["files"]) {
    if (text_at(entry, "path") == kExportUses)
      return read_listed(root, entry).and_then(parse_json).value_or(Json::array());
  }
  return {};
} catch (const Json::exception&) {
  return {};
}

}  // namespace

bool is_export_folder(const Path& root) {
  return path_exists(root / kExportSignature) || path_exists(root / "preservation/signer.pem") ||
         read_file(root / kExportManifest).value_or("").contains("keepstone_export");
}

Result<StoredMind> stored_in_export(const Path& root) {
  for (const std::string_view name : {kExportManifest, kExportSignature}) {
    if (!path_exists(root / name)) return altered_export(root / name);
  }
  const std::string text = as_exported(TRY(read_file(root / kExportManifest)));
  const Json manifest = parse_json(text).value_or(Json());
  if (manifest.contains("keepstone_export") && manifest["keepstone_export"] > kExportFormat)
    return fail(Errc::needs_upgrade, "A later Keepstone made this export. Upgrade Keepstone.");
  const auto signer = from_hex(text_at(manifest, "signer")).and_then(to_fixed<32>);
  const auto signature = to_fixed<64>(TRY(read_file(root / kExportSignature)));
  const auto mind = Id::parse(text_at(manifest, "mind"));
  const auto has_number = [&](const char* key) {
    return manifest.contains(key) && manifest[key].is_number_integer();
  };
  if (!signer || !signature || !is_signed_by(*signer, text, *signature) || !mind ||
      !is_plain_name(text_at(manifest, "name")) || !has_number("events") ||
      !has_number("made_at") || !manifest.contains("files"))
    return altered_export(root / kExportManifest);
  if (manifest.value("whole", Json()) != true) {
    return fail(Errc::invalid_input,
                "This export was made with a filter, so it is not a whole mind. Restore one that "
                "was made with none.");
  }
  return StoredMind{.id = *mind,
                    .name = manifest["name"],
                    .made_at = manifest["made_at"],
                    .events = manifest["events"],
                    .last_leaf = std::string(text_at(manifest, "last_leaf")),
                    .was_encrypted = manifest.value("was_encrypted", Json()) == true,
                    .uses = uses_in_export(root, manifest),
                    .load = [root, manifest, key = *signer](Assembly& assembly, Task& task) {
                      return load_export(root, manifest, key, assembly, task);
                    }};
}

}  // namespace keepstone
