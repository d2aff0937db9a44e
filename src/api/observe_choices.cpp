#include "api/observe_choices.h"

#include "base/places.h"

namespace keepstone {

Result<ObserveChoices> ObserveChoices::load(const Path& home) {
  const Path file = home / "observe.json";
  if (!path_exists(file)) return ObserveChoices();
  const Json json = parse_json(TRY(read_file(file))).value_or(Json());
  const auto damage =
      fail(Errc::corrupt, "{} is damaged, so nothing is observed. Remove it, and choose again.",
           file.string());
  try {
    const Json& excluded = json.at("excluded");
    ObserveChoices choices{
        json.at("mind"), json.at("paused"), {excluded.at("applications"), excluded.at("titles")}};
    if (choices.mind.empty() || is_plain_name(choices.mind)) return choices;
    return damage;
  } catch (const Json::exception&) {
    return damage;
  }
}

Result<void> ObserveChoices::change(const Path& home,
                                    const std::function<Result<void>(ObserveChoices&)>& edit) {
  TRY(create_private_folder(home));
  const FileLock turn = TRY(FileLock::acquire(home / "observe.json.lock"));
  ObserveChoices choices = TRY(load(home));
  TRY(edit(choices));
  return replace_file(home / "observe.json", to_line({{"mind", choices.mind},
                                                      {"paused", choices.is_paused},
                                                      {"excluded", choices.excluded_json()}}));
}

Json ObserveChoices::excluded_json() const {
  return {{"applications", excluded.applications}, {"titles", excluded.titles}};
}

}  // namespace keepstone
