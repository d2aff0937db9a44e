#include "api/embedding.h"
#include "api/filters.h"
#include "api/import_request.h"
#include "api/item_json.h"
#include "api/table.h"
#include "harvest/capture.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestTurn = 4'000'000;
constexpr std::size_t kLongestLabel = 500;

Result<Json> run_record(Call& call) {
  const Request& request = call.request;
  const Exchange exchange{request.text("conversation"), request.integer("turn"),
                          request.text("user"), request.text("assistant"), request.text("model")};
  if (trim(exchange.user).empty() && trim(exchange.assistant).empty())
    return fail(Errc::usage, "There is no text to record. Give --user, --assistant or both.");
  if (exchange.user.size() + exchange.assistant.size() > kLongestTurn ||
      std::max(exchange.conversation.size(), exchange.model.size()) > kLongestLabel) {
    return fail(Errc::too_large,
                "A turn may be up to {}, and a name up to {}. Use `import` for long text.",
                format_size(kLongestTurn), format_size(kLongestLabel));
  }
  const Filing filing = TRY(ImportRequest::from(call)).filing;
  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  const Captured captured = TRY(capture_exchange(mind, exchange, filing, call.task));
  notice_door(captured.counts.door, call.task);
  if (captured.counts.held_back > 0)
    call.task.notice("What the owner has forgotten was not stored again.");
  if (captured.counts.added > 0) embed_or_notice(call, mind, captured.passages);
  return Json{{"added", captured.counts.added},
              {"unchanged", captured.counts.unchanged},
              {"items", to_json(captured.items)},
              {"mind", mind.files().name}};
}

}  // namespace

Operation record_operation() {
  return {
      .name = "record",
      .summary = "Store one turn of a chat, as it happens",
      .details =
          "For programs that hold a chat. Memory that Keepstone injected is left out, and sending "
          "a turn again adds nothing.",
      .examples = {{"record --conversation c1 --turn 1 --user Hello --assistant Hi", ""}},
      .parameters =
          {{"conversation", Type::text, "ID", "Your own unique id for the chat", Place::option,
            true},
           {"turn", Type::integer, "N",
            "Its place there; without it, repeated words are stored once"},
           {.name = "user",
            .placeholder = "TEXT",
            .about = "What the person said",
            .may_be_empty = true},
           {.name = "assistant", .placeholder = "TEXT", .about = "The reply", .may_be_empty = true},
           {.name = "model",
            .placeholder = "NAME",
            .about = "The model that replied",
            .may_be_empty = true},
           {"project", Type::text, "NAME", "File it under this project"},
           kPrivacy,
           kNoEmbed},
      .outputs = {{"added", kNumber}, {"unchanged", kNumber}, {"items", kArray}, {"mind", kString}},
      .permission = Permission::write,
      .target = Target::filing,
      .takes_batches = true,
      .handler = run_record};
}

}  // namespace keepstone
