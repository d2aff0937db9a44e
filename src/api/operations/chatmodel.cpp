#include "api/table.h"
#include "base/text.h"
#include "models/chat_model.h"
#include "models/chat_offers.h"
#include "models/language/generator.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 3> kChatModelActions = {"show", "use", "download"};

Result<void> download_offer(Call& call, const Settings& settings, const CatalogModel& model) {
  // Better heard before a download of gigabytes than after it.
  TRY(find_llama_module(settings));
  return call.home.model_store().download(model, call.task).transform_error([&](const Error& why) {
    return Error{why.code == Errc::io ? Errc::model_unavailable : why.code,
                 fmt("{} is not fully downloaded: {} Run `keepstone chatmodel download {}` to go "
                     "on from there.",
                     model.name, why.message, model.name)};
  });
}

Result<void> take_offer(Call& call, const Settings& settings, std::span<const ChatOffer> offers) {
  const std::string name = call.request.text("name");
  const auto offer = std::ranges::find_if(offers, [&](const ChatOffer& one) {
    return one.name == name || one.name == name + ":latest" ||
           (one.download != nullptr && one.name.ends_with("/" + name));
  });
  if (offer == offers.end()) {
    return fail(Errc::not_found,
                "That is not among the models that `keepstone chatmodel` offers. For any other, "
                "run `keepstone config set chat_model MODEL`.");
  }
  if (offer->download != nullptr && call.request.text("action") == "download")
    TRY(download_offer(call, settings, *offer->download));
  if (offer->download != nullptr && !call.home.model_store().has(*offer->download)) {
    return fail(Errc::model_unavailable,
                "{0} is not downloaded. `keepstone chatmodel download {0}` fetches its {1}.",
                offer->name, format_size(offer->bytes));
  }
  if (environment(kChatModelVariable))
    call.task.notice(fmt("{} overrides this choice until it is unset.", kChatModelVariable));
  return change_setting(call.home.settings_file(), "chat_model", offer->setting);
}

Result<Json> run_chatmodel(Call& call) {
  const bool changes = call.request.has("action") && call.request.text("action") != "show";
  if (changes != call.request.has("name"))
    return fail(Errc::usage, "Use `chatmodel`, `chatmodel use NAME` or `chatmodel download NAME`.");
  const Settings settings = TRY(Settings::load(call.home.settings_file()));
  const ModelStore& store = call.home.model_store();
  const std::vector<ChatOffer> offers =
      chat_offers(pinned_chat_models(), settings, store, call.home.network(), call.task);
  if (changes) TRY(take_offer(call, settings, offers));

  const std::string chosen = TRY(call.home.chat_model().name(call.task));
  Json reply = {{"chosen", chosen.empty() ? Json() : Json(chosen)}, {"offers", Json::array()}};
  const std::string setting =
      environment(kChatModelVariable)
          .value_or(TRY(Settings::load(call.home.settings_file())).chat_model);
  for (const ChatOffer& offer : offers) {
    reply["offers"].push_back({{"kind", offer.download != nullptr ? "download" : "ollama"},
                               {"name", offer.name},
                               {"about", offer.about},
                               {"bytes", offer.bytes > 0 ? Json(offer.bytes) : Json()},
                               {"is_here", offer.download == nullptr || store.has(*offer.download)},
                               {"is_chosen", offer.setting == setting},
                               {"is_recommended", offer.is_recommended}});
  }
  return reply;
}

}  // namespace

Operation chatmodel_operation() {
  return {.name = "chatmodel",
          .summary = "Choose the model that chat speaks with",
          .details =
              "It offers the models of an Ollama that runs on this machine, and downloads that fit "
              "in its memory, each pinned by hash. Only download fetches anything. For any other "
              "model, set chat_model.",
          .examples = {{"chatmodel", "What is chosen, and what is on offer"},
                       {"chatmodel use ollama:qwen3:4b", ""},
                       {"chatmodel download Qwen3-4B-GGUF", "Fetch it, and choose it"}},
          .parameters = {{.name = "action",
                          .placeholder = "ACTION",
                          .about = "What to do",
                          .place = Place::argument,
                          .choices = kChatModelActions},
                         {"name", Type::text, "NAME", "One of the offers", Place::argument}},
          .outputs = {{"offers", kArray}},
          .permission = Permission::owner,
          .target = Target::none,
          .handler = run_chatmodel};
}

}  // namespace keepstone
