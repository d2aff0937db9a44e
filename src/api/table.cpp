#include "api/table.h"

namespace keepstone {

std::span<const Operation> operations() {
  static const std::vector<Operation> table = {
      import_operation(),      remember_operation(),  recall_operation(),  context_operation(),
      chat_operation(),        assistant_operation(), plan_operation(),    trace_operation(),
      continuity_operation(),  show_operation(),      list_operation(),    timeline_operation(),
      consolidate_operation(), wiki_operation(),      graph_operation(),   check_operation(),
      fact_operation(),        review_operation(),    entity_operation(),  forget_operation(),
      move_operation(),        classify_operation(),  promote_operation(), unflag_operation(),
      save_operation(),        record_operation(),    upload_operation(),  status_operation(),
      device_operation(),      sync_operation(),      body_operation(),    verify_operation(),
      export_operation(),      backup_operation(),    restore_operation(), prove_operation(),
      anchor_operation(),      rebuild_operation(),   embed_operation(),   models_operation(),
      chatmodel_operation(),   config_operation(),    mind_operation(),    connect_operation(),
      token_operation(),       signin_operation(),    consent_operation(), audit_operation(),
      pause_operation(),       resume_operation(),    service_operation(), observe_operation(),
      identity_operation(),    voice_operation()};
  return table;
}

const Operation* find_operation(std::string_view name) {
  const auto found = std::ranges::find(operations(), name, &Operation::name);
  return found == operations().end() ? nullptr : &*found;
}

}  // namespace keepstone
