#include "api/audit/inventory.h"

#include "api/session.h"
#include "consolidate/model_calls.h"
#include "models/language/choice.h"

namespace keepstone {
namespace {

InventoriedModel& listed(ModelInventory& inventory, const std::string& name,
                         const std::string& provider) {
  for (InventoriedModel& model : inventory.models) {
    if (model.name == name && model.provider == provider) return model;
  }
  return inventory.models.emplace_back(InventoriedModel{.name = name, .provider = provider});
}

Result<void> list_encoder(ModelInventory& inventory, const std::string& choice, const char* job) {
  if (choice == "none") return {};
  if (names_a_server(choice)) {
    const ModelChoice served = TRY(ModelChoice::parse(choice));
    listed(inventory, served.name(), served.provider()).jobs.emplace_back(job);
    return {};
  }
  const CatalogModel* known = find_in_catalog(choice);
  InventoriedModel& model =
      listed(inventory, known != nullptr ? std::string(known->name) : choice, "");
  model.jobs.emplace_back(job);
  if (known != nullptr) model.revision = known->revision;
  return {};
}

}  // namespace

Result<ModelInventory> ModelInventory::of_settings(Home& home) {
  const Settings& settings = home.settings();
  ModelInventory inventory;
  TRY(list_encoder(inventory, settings.embedding_model, "embedding"));
  TRY(list_encoder(inventory, settings.reranking_model, "reranking"));
  TRY(list_encoder(inventory, settings.entailment_model, "checking claims"));
  for (const auto& [setting, job] : {std::pair(&settings.language_model, "writing facts"),
                                     std::pair(&settings.classifying_model, "choosing turns"),
                                     std::pair(&settings.chat_model, "chat")}) {
    for (const ModelChoice& choice : TRY(parse_model_choices(*setting)))
      listed(inventory, choice.name(), choice.provider()).jobs.emplace_back(job);
  }
  if (const std::string host = host_of(settings.chat_upstream); !host.empty())
    listed(inventory, "The chat upstream's", is_loopback(host) ? "" : host).jobs = {"proxied chat"};
  return inventory;
}

Result<void> ModelInventory::add_calls(Store& store, Time since, Time until) {
  erased_calls += TRY(scan_model_calls(store, since, until, [&](const CallRecord& record) {
    const ModelCall& call = record.call;
    InventoriedModel& model = listed(*this, call.model, call.provider);
    if (call.outcome == "forbidden" || call.outcome == "over_limit") {
      ++model.refused;
      return true;
    }
    ++model.calls;
    add_spending(call.spent, model.spent);
    model.last_called = std::max(model.last_called, call.at);
    return true;
  }));
  return {};
}

void add_spending(const Spending& more, Spending& sum) {
  sum.input_tokens += more.input_tokens;
  sum.output_tokens += more.output_tokens;
  sum.remote_tokens += more.remote_tokens;
  if (sum.cost && more.remote_tokens > 0)
    sum.cost = more.cost.transform([&](double cost) { return cost + *sum.cost; });
}

Result<std::vector<std::string>> visit_minds(Home& home, const std::vector<std::string>& names,
                                             Task& task,
                                             const std::function<Result<void>(Mind&)>& work) {
  std::vector<std::string> unreadable;
  for (const std::string& name : names) {
    Session session(home, name, Lane::reading);
    const Result<void> done =
        session.existing_mind(task).and_then([&](Mind* mind) { return work(*mind); });
    TRY(task.keep_going());
    if (done) continue;
    task.notice(fmt("The mind '{}' is left out. {}", name, done.error().message));
    unreadable.push_back(name);
  }
  return unreadable;
}

}  // namespace keepstone
