#include "api/item_json.h"
#include "api/table.h"
#include "memory/clearance.h"

namespace keepstone {
namespace {

Result<Json> run_unflag(Call& call) {
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const Json cleared = to_json(TRY(clear_flags(mind, call.request.texts("ids"), call.task)));
  return Json{{"cleared", cleared}};
}

}  // namespace

Operation unflag_operation() {
  return {
      .name = "unflag",
      .summary = "Clear items that were flagged as trying to hijack a model",
      .details =
          "Text that reads like an order to a model is stored, and you can recall it, but it is "
          "kept from models until you clear it. `keepstone list --flagged` shows it.",
      .examples = {{"unflag 7Q3M9XKD2B", ""}},
      .parameters = {{"ids", Type::texts, "ID", "Items that you have read and trust",
                      Place::argument, true}},
      .outputs = {{"cleared", kArray}},
      .permission = Permission::owner,
      .handler = run_unflag};
}

}  // namespace keepstone
