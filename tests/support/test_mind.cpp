#include "support/test_mind.h"

#include "memory/verification.h"

namespace keepstone {

Draft message(std::string text, std::string conversation) {
  Draft draft{.type = "message"};
  draft.body.set(field::kText, std::move(text));
  draft.body.set(field::kRole, "user");
  draft.body.set(field::kConversation, std::move(conversation));
  return draft;
}

Draft turn(std::string text, const Said& said) {
  Draft draft = message(std::move(text), said.conversation);
  draft.body.set(field::kRole, said.role);
  if (!said.speaker.empty()) draft.body.actors.push_back(said.speaker);
  if (!said.on.empty()) draft.body.occurred_at = noon_on(said.on);
  draft.body.project = said.project;
  draft.body.privacy = said.privacy;
  return draft;
}

TestMind::TestMind(Effects with) : effects(std::move(with)) {}

Mind TestMind::open_again() { return must(Mind::open_or_create(files, effects, task)); }

Mind& TestMind::mind() {
  if (!mind_) return mind_.emplace(open_again());
  return *mind_;
}

std::vector<Id> TestMind::say(const std::vector<std::string>& texts,
                              const std::string& conversation) {
  std::vector<Id> ids;
  must(mind().write(task, [&](Recorder& recorder) -> Result<void> {
    for (const std::string& text : texts) {
      ids.push_back(TRY(recorder.record(message(text, conversation))).envelope.id);
    }
    return {};
  }));
  return ids;
}

Id TestMind::record(Draft draft) {
  Id id;
  must(mind().write(task, [&](Recorder& recorder) -> Result<void> {
    id = TRY(recorder.record(std::move(draft))).envelope.id;
    return {};
  }));
  return id;
}

Id TestMind::remember(const Statement& statement) {
  return must(keepstone::remember(mind(), statement, task)).id;
}

Receipt TestMind::forget(const std::vector<Id>& ids) {
  ErasureRequest request;
  for (const Id& id : ids) request.selection.ids.push_back(id.text());
  return must(keepstone::forget(mind(), request, task));
}

void TestMind::rebuild() {
  must(mind().write_views(task, [&] { return rebuild_views(store(), task); }));
}

Item TestMind::item(const Id& id) {
  return must(Items(store(), Scope::everything()).get(id.text()));
}

std::vector<Item> TestMind::items(const Filter& filter) {
  const Items all(store(), Scope::everything());
  return must(all.load_all(must(all.list(filter)), task));
}

std::vector<std::string> TestMind::texts(const Filter& filter) {
  std::vector<std::string> found;
  for (const Item& each : items(filter)) found.emplace_back(each.text());
  return found;
}

Inquiry TestMind::inquire(const std::string& query) {
  return must(keepstone::inquire(mind(), query, now, model, task));
}

Answer TestMind::ask(const std::string& query, const Wish& wish, Scope scope) {
  return must(keepstone::recall(mind(), scope, inquire(query), wish, task));
}

std::vector<std::string> TestMind::recall(const std::string& query, const Filter& filter) {
  std::vector<std::string> found;
  for (const Hit& hit : ask(query, {.filter = filter}).hits) found.emplace_back(hit.item.text());
  return found;
}

std::vector<std::string> TestMind::problems() {
  return must(verify_mind(files, effects, task)).problems;
}

void TestMind::tamper(const std::string& sql) {
  close();
  Database db = must(Database::open(files.mind(), Database::Mode::read_write, ""));
  must(db.script(
      "DROP TRIGGER IF EXISTS envelopes_never_change; DROP TRIGGER IF EXISTS envelopes_stay;"
      "DROP TRIGGER IF EXISTS bodies_never_change; DROP TRIGGER IF EXISTS bodies_stay;" +
      sql));
}

}  // namespace keepstone
