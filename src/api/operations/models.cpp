#include "api/table.h"
#include "models/chat_offers.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 3> kModelsActions = {"list", "pull", "remove"};

const CatalogModel* model_named(const std::string& name) {
  for (const PinnedChatModel& pinned : pinned_chat_models()) {
    if (pinned.model.name == name || pinned.model.name.ends_with("/" + name)) return &pinned.model;
  }
  return find_in_catalog(name);
}

Result<void> change_model(Call& call, const std::string& action) {
  if (action == "remove" && !call.request.has("name")) {
    return fail(Errc::usage, "Name the model to remove.");
  }
  const std::string name =
      call.request.has("name") ? call.request.text("name") : call.home.model().name();
  const CatalogModel* model = model_named(name);
  if (model == nullptr) {
    return fail(
        Errc::not_found,
        "'{}' is not one that `keepstone models` lists. To use another, download its folder "
        "and run `keepstone config set embedding_model FOLDER`.",
        name);
  }
  const ModelStore& store = call.home.model_store();
  if (action == "remove") {
    if (!path_exists(store.folder_of(*model))) {
      return fail(Errc::not_found, "{} is not downloaded, so there is nothing to remove.",
                  model->name);
    }
    return store.remove(*model);
  }
  return store.download(*model, call.task).transform_error([&](const Error& cause) {
    return Error{cause.code == Errc::io ? Errc::model_unavailable : cause.code,
                 fmt("{} is not fully downloaded: {} Run this again to go on from there.",
                     model->name, cause.message)};
  });
}

Result<Json> run_models(Call& call) {
  if (const std::string action = call.request.text("action"); !action.empty() && action != "list") {
    TRY(change_model(call, action));
  }
  const ModelStore& store = call.home.model_store();
  Json models = Json::array();
  const auto list = [&](const CatalogModel& model, std::string_view job) {
    models.push_back({{"name", model.name},
                      {"job", job},
                      {"about", model.about},
                      {"revision", model.revision},
                      {"bytes", model.size()},
                      {"downloaded", store.has(model)}});
  };
  for (const CatalogModel& model : catalog()) list(model, name_of(model.job));
  // `chatmodel` offers these. They are listed once they take up room, so that they can be removed.
  for (const PinnedChatModel& pinned : pinned_chat_models()) {
    if (path_exists(store.folder_of(pinned.model))) list(pinned.model, "chat");
  }
  return Json{{"models", models},
              {"embedding", call.home.model().name()},
              {"reranking", call.home.reranker().name()},
              {"folder", store.root().string()}};
}

}  // namespace

Operation models_operation() {
  return {
      .name = "models",
      .summary = "List, download or remove models",
      .details =
          "Each is pinned by hash, and a download resumes where it stopped. pull also checks and "
          "mends a model that is there. The settings embedding_model and reranking_model choose.",
      .examples = {{"models pull", "Fetch the chosen model before going offline"},
                   {"models remove all-MiniLM-L6-v2", ""}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .choices = kModelsActions},
                     {"name", Type::text, "NAME", "The model", Place::argument}},
      .outputs = {{"models", kArray},
                  {"embedding", kString},
                  {"reranking", kString},
                  {"folder", kString}},
      .permission = Permission::owner,
      .target = Target::none,
      .is_local_only = true,
      .handler = run_models};
}

}  // namespace keepstone
