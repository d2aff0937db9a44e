#include "api/auto_import.h"

#include "access/bindings.h"
#include "api/choices.h"
#include "api/embedding.h"
#include "harvest/agent_histories.h"
#include "memory/decisions.h"

namespace keepstone {
namespace {

using Histories = std::map<std::string, ProjectHistory>;

Result<void> choose(const Call& call, const Histories& found, Choices& choices) {
  const auto set = [&](const std::string& project, const std::string& mind) -> Result<void> {
    if (!found.contains(project) && !choices.contains(project)) {
      return fail(
          Errc::not_found,
          "No history is of the project '{}'. `keepstone import --auto --dry-run` lists them.",
          project);
    }
    choices[project] = mind;
    return {};
  };
  for (const std::string& project : call.request.texts("skip")) TRY(set(project, ""));
  for (const std::string& assignment : call.request.texts("assign")) {
    const std::size_t equals = assignment.rfind('=');
    if (equals == std::string::npos) return fail(Errc::usage, "--assign takes PROJECT=MIND.");
    TRY(set(assignment.substr(0, equals),
            TRY(MindFiles::in({}, assignment.substr(equals + 1))).name));
  }
  if (call.request.flag("yes")) {
    for (const auto& [project, history] : found)
      choices.try_emplace(project, call.session.files().name);
  }
  return {};
}

Result<void> import_into(const std::string& name, bool has_existed,
                         const std::vector<HistoryFile>& files, Call& call,
                         const ImportRequest& wanted, ImportTotals& totals) {
  Session session(call.home, TRY(MindFiles::in({}, name)).name, Lane::writing);
  const bool is_dry_run = wanted.filing.is_dry_run;
  std::vector<HistoryFile> unread = files;
  if (Mind::exists(session.files()) && !wanted.filing.readmit && !wanted.reading.keep_attachments) {
    Mind& mind = *TRY(session.existing_mind(call.task));
    unread = TRY(unread_among(files, mind));
    if (unread.empty() && !is_dry_run) totals.embedded += TRY(embed_after_write(call, mind));
    session.release(call.task);
  }
  if (unread.empty()) return {};
  std::vector<Path> paths(unread.size());
  std::ranges::transform(unread, paths.begin(), &HistoryFile::path);
  std::vector<Source> sources = {Source::of_files("the agents' histories", paths)};
  const Import prepared = TRY(Import::prepare(std::move(sources), wanted.reading, call.task));
  // The owner has removed it since this began, and it must not come back.
  if (has_existed && !std::ranges::contains(call.home.mind_names(), name)) return {};
  TRY(store_import(call, prepared, name, wanted.filing, totals));
  if (is_dry_run) return {};
  std::erase_if(unread,
                [&](const HistoryFile& file) { return prepared.failed_to_read(file.path); });
  return note_as_read(unread, *TRY(session.existing_mind(call.task)), call.task);
}

Json describe(const std::string& project, const ProjectHistory& history, const Choices& choices) {
  const auto chosen = choices.find(project);
  Json json = {{"project", project},
               {"agents", history.agents},
               {"files", std::ssize(history.files)},
               {"choice", "undecided"},
               {"mind", nullptr}};
  if (chosen != choices.end()) json["choice"] = chosen->second.empty() ? "skip" : "mind";
  if (json["choice"] == "mind") json["mind"] = chosen->second;
  return json;
}

}  // namespace

Result<Json> import_agent_histories(Call& call, const ImportRequest& wanted) {
  const Histories found = TRY(find_agent_histories(call.task));
  if (found.empty()) {
    return fail(
        Errc::not_found,
        "Found no history of Claude Code (~/.claude), Codex (~/.codex) or Hermes (~/.hermes). If "
        "one is elsewhere, set CLAUDE_CONFIG_DIR, CODEX_HOME or HERMES_HOME.");
  }
  const std::vector<std::string> minds = call.home.mind_names();
  const auto edit = [&](Choices& each) { return choose(call, found, each); };
  const Choices saved = TRY(load_choices(call.home.path()));
  Choices choices = saved;
  TRY(edit(choices));
  if (choices != saved && !wanted.filing.is_dry_run)
    choices = TRY(change_choices(call.home.path(), edit));
  const Bindings bindings = TRY(Bindings::load(call.home.registry()));
  for (const auto& [project, history] : found) {
    const std::string bound = bindings.mind_of_project(project);
    if (bound.empty() || call.request.flag("personal")) continue;
    std::string& choice = choices.try_emplace(project, bound).first->second;
    if (choice == kPersonalMind) choice = bound;
  }

  Json projects = Json::array();
  std::map<std::string, std::vector<HistoryFile>> by_mind;
  std::int64_t undecided = 0;
  for (const auto& [project, history] : found) {
    projects.push_back(describe(project, history, choices));
    const auto chosen = choices.find(project);
    if (chosen == choices.end()) ++undecided;
    if (chosen != choices.end() && !chosen->second.empty())
      by_mind[chosen->second].append_range(history.files);
  }
  ImportTotals totals;
  for (const auto& [mind, files] : by_mind)
    TRY(import_into(mind, std::ranges::contains(minds, mind), files, call, wanted, totals));
  if (undecided > 0) {
    call.task.notice(
        fmt("Left out {} with no mind chosen. Run this on a terminal to be asked, or add --assign "
            "PROJECT=MIND, --skip PROJECT or --yes.",
            counted(undecided, "project")));
  }
  Json reply = totals.reply(call);
  reply["projects"] = std::move(projects);
  return reply;
}

}  // namespace keepstone
