#include "api/choices.h"

#include "base/json.h"
#include "base/json_reader.h"

namespace keepstone {
namespace {

constexpr std::string_view kFile = "auto-import.json";

}  // namespace

Result<Choices> load_choices(const Path& home) {
  const Path file = home / kFile;
  Choices choices;
  if (!path_exists(file)) return choices;
  JsonReader reader;
  const JsonValue saved = reader.parse(TRY(read_file(file))).value_or(JsonValue());
  if (!saved.is_object()) {
    return fail(Errc::invalid_settings,
                "{} is not a JSON object. Mend it, or delete it to choose again.", file.string());
  }
  for (const auto& [project, mind] : saved.members()) choices.emplace(project, mind.string());
  return choices;
}

Result<Choices> change_choices(const Path& home,
                               const std::function<Result<void>(Choices&)>& edit) {
  TRY(create_private_folder(home));
  const FileLock turn = TRY(FileLock::acquire(with_suffix(home / kFile, ".lock")));
  const Choices saved = TRY(load_choices(home));
  Choices choices = saved;
  TRY(edit(choices));
  if (choices != saved) TRY(replace_file(home / kFile, Json(choices).dump(2) + "\n"));
  return choices;
}

}  // namespace keepstone
