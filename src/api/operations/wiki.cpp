#include "wiki/wiki.h"

#include "api/embedding.h"
#include "api/filters.h"
#include "api/import_request.h"
#include "api/table.h"
#include "api/wiki_json.h"
#include "live/rooms.h"
#include "memory/local_state.h"
#include "wiki/adoption.h"
#include "wiki/edit.h"
#include "wiki/export.h"

namespace keepstone {
namespace {

enum class Action : std::uint8_t { list, show, history, health, edit, export_, import };

constexpr std::array<std::string_view, 7> kWikiActions = {"list", "show",   "history", "health",
                                                          "edit", "export", "import"};

Result<void> check_usage(const Call& call, Action action) {
  const Request& request = call.request;
  const bool takes_a_path = action == Action::export_ || action == Action::import;
  if (takes_a_path && !call.caller.is_local)
    return fail(Errc::forbidden, "That names a folder, so it runs only on the command line.");
  if ((takes_a_path || action == Action::edit) && !call.caller.is_owner())
    return fail(Errc::forbidden, "Only the owner may do that.");
  const std::string_view word = kWikiActions[std::to_underlying(action)];
  const bool takes_a_name = action != Action::list && action != Action::health;
  if (takes_a_name != request.has("name")) {
    const std::string_view argument = takes_a_path ? " DIR" : " NAME";
    return fail(Errc::usage, "Use `wiki {}{}`.", word, takes_a_name ? argument : "");
  }
  const bool writes = action == Action::edit || action == Action::import;
  for (const auto& [option, applies] :
       {std::pair("text", action == Action::edit),
        std::pair("version", action == Action::show || action == Action::edit),
        std::pair("privacy", action == Action::import),
        std::pair("readmit", action == Action::import), std::pair("keep_secrets", writes),
        std::pair("no_embed", writes)}) {
    if (request.has(option) && !applies)
      return fail(Errc::usage, "{} does not go with `wiki {}`.",
                  Parameter{.name = option}.spelling(), word);
  }
  if (action == Action::edit && !request.has("text"))
    return fail(Errc::usage, "Give the page's new text, with --text or on standard input.");
  return {};
}

Result<Json> export_to(const Wiki& wiki, Call& call) {
  const std::string folder = call.request.text("name");
  const WikiExported done = TRY(export_wiki(wiki, folder, call.task));
  if (done.left_alone > 0) {
    call.task.notice(
        fmt("{} not written, because a file that you made or changed is in the place. Move that "
            "away to get the page.",
            counted(done.left_alone, "page") + (done.left_alone == 1 ? " was" : " were")));
  }
  call.task.notice("`forget` does not reach these files. Export again afterwards.");
  return Json{{"folder", folder},
              {"exported", done.pages},
              {"sources", done.sources},
              {"removed", done.removed},
              {"left_alone", done.left_alone}};
}

Result<Json> answer(const Wiki& wiki, Action action, Call& call) {
  if (action == Action::export_) return export_to(wiki, call);
  if (action == Action::health)
    return health_json(wiki, TRY(examine_wiki(wiki, call.scope, call.task)));
  if (action == Action::list) {
    if (wiki.pages().empty()) {
      call.task.notice(
          "There are no wiki pages yet. `keepstone consolidate` writes them, and `recall` searches "
          "all that the mind holds.");
    }
    return pages_json(wiki, call.caller.is_owner());
  }
  const WikiPage& page = *TRY(wiki.get(call.request.text("name")));
  return action == Action::history ? history_json(wiki, page)
                                   : page_json(wiki, page, call.request.integer("version"));
}

/// Runs a change on a connection of the writing lane, and then embeds what it stored.
Result<Json> change_pages(Call& call, const std::function<Result<Json>(Mind&)>& work) {
  const std::string name = call.session.files().name;
  call.session.release(call.task);
  call.session = Session(call.home, name, Lane::writing);
  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  const PassageNumber first = TRY(next_passage(mind));
  Json reply = TRY(work(mind));
  embed_or_notice(call, mind, {first});
  return reply;
}

Result<Json> edit(Call& call) {
  const Request& request = call.request;
  const PageEdit wanted{.name = request.text("name"),
                        .text = request.text("text"),
                        .version = request.integer("version"),
                        .owner_name = call.home.settings().my_name,
                        .keep_secrets = request.flag("keep_secrets"),
                        .with_restricted = request.flag("restricted")};
  return change_pages(call, [&](Mind& mind) -> Result<Json> {
    const PageEdited done = TRY(call.home.rooms().save(mind, wanted, call.task));
    notice_door(done.door, call.task);
    return Json{{"name", done.name},
                {"struck", done.struck},
                {"restored", done.restored},
                {"corrected", done.corrected},
                {"notes_changed", done.has_new_notes}};
  });
}

Result<Json> adopt(Call& call) {
  const AdoptionOptions options{TRY(privacy_to_file(call)), call.request.flag("keep_secrets"),
                                call.request.flag("readmit")};
  const Adoption adoption = TRY(Adoption::read(call.request.text("name"), call.task));
  return change_pages(call, [&](Mind& mind) -> Result<Json> {
    const Adopted done = TRY(adoption.store(mind, options, call.task));
    notice_door(done.door, call.task);
    return Json{{"added", done.added},
                {"updated", done.updated},
                {"unchanged", done.unchanged},
                {"skipped", done.skipped},
                {"warnings", done.warnings}};
  });
}

Result<Json> run_wiki(Call& call) {
  const Action action = call.request.choice<Action>("action", kWikiActions).value_or(Action::list);
  TRY(check_usage(call, action));
  if (action == Action::edit) return edit(call);
  if (action == Action::import) return adopt(call);
  // With no mind, or only its spare copy, an export would remove every page of the one before.
  if (action == Action::export_) TRY(call.session.existing_mind(call.task));
  Json reply;
  TRY(call.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
    if (is_fallback && action == Action::export_)
      return fail(Errc::corrupt, "The mind cannot be read. Run `keepstone verify`.");
    const Transaction snapshot = TRY(mind.read());
    const Wiki wiki =
        TRY(Wiki::open(mind.store(), call.scope, call.home.settings().my_name, call.task));
    reply = TRY(answer(wiki, action, call));
    return {};
  }));
  return reply;
}

}  // namespace

Operation wiki_operation() {
  return {.name = "wiki",
          .summary = "Read, edit, export or adopt wiki pages",
          .details =
              "`consolidate` writes the pages, and every sentence ends with the id of its fact. In "
              "an edit, a sentence that you remove stays off that page, one that you reword "
              "corrects its fact, and lines that you add become your notes.",
          .examples = {{"wiki list", ""},
                       {"wiki show Profile", ""},
                       {"wiki edit Profile", "Open it in $EDITOR"},
                       {"wiki history Profile", "Its versions, for `wiki show --version`"},
                       {"wiki health", "Coverage, freshness, gaps and broken links"},
                       {"wiki export ~/Wiki", "A folder that Obsidian opens"},
                       {"wiki import ~/Notes", "Adopt Markdown files as your own pages"}},
          .parameters = {{.name = "action",
                          .placeholder = "ACTION",
                          .about = "What to do; list unless given",
                          .place = Place::argument,
                          .choices = kWikiActions},
                         {"name", Type::text, "NAME", "The page, or a folder", Place::sentence},
                         {"version", Type::integer, "N",
                          "The version to show, or that an edit started from"},
                         {"text", Type::text, "TEXT", "The edited page, or a note to add to it"},
                         {"readmit", Type::flag, "", "Adopt again pages that you had forgotten"},
                         kPrivacy,
                         kRestricted,
                         kKeepSecrets,
                         kNoEmbed},
          .handler = run_wiki};
}

}  // namespace keepstone
