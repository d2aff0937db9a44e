#include "api/filters.h"
#include "api/new_file.h"
#include "api/table.h"

namespace keepstone {
namespace {

Result<Json> run_save(Call& call) {
  Item item;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    item = TRY(Items(mind.store(), call.scope).get(call.request.text("id")));
    return {};
  }));
  const Path path = absolute_path(call.request.text("path"));
  if (path_exists(path))
    return fail(Errc::invalid_input, "{} exists. Name a new file.", path.string());
  const std::string_view bytes =
      item.body.field(field::kData).empty() ? item.text() : item.body.field(field::kData);
  TRY(write_new_file(path, bytes));
  return Json{{"id", item.id().text()}, {"path", path.string()}, {"bytes", std::ssize(bytes)}};
}

}  // namespace

Operation save_operation() {
  return {.name = "save",
          .summary = "Write an attachment, or an item's text, to a file",
          .details = "The file is yours: forgetting the item later does not remove it.",
          .examples = {{"save 7Q3M9XKD2B photo.png", ""}},
          .parameters = {{"id", Type::text, "ID", "The item", Place::argument, true},
                         {"path", Type::text, "FILE", "A file that does not exist yet",
                          Place::argument, true},
                         kRestricted},
          .outputs = {{"id", kString}, {"path", kString}, {"bytes", kNumber}},
          .is_local_only = true,
          .handler = run_save};
}

}  // namespace keepstone
