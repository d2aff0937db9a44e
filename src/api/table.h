#pragma once

#include "api/operation.h"

namespace keepstone {

// Each is defined, with its handler, in a file under operations/.
Operation import_operation();
Operation remember_operation();
Operation recall_operation();
Operation context_operation();
Operation show_operation();
Operation list_operation();
Operation timeline_operation();
Operation forget_operation();
Operation unflag_operation();
Operation save_operation();
Operation status_operation();
Operation verify_operation();
Operation rebuild_operation();
Operation embed_operation();
Operation models_operation();
Operation chat_operation();
Operation trace_operation();
Operation plan_operation();
Operation assistant_operation();
Operation continuity_operation();
Operation chatmodel_operation();
Operation voice_operation();
Operation config_operation();
Operation wiki_operation();
Operation fact_operation();
Operation review_operation();
Operation graph_operation();
Operation entity_operation();
Operation check_operation();
Operation consolidate_operation();
Operation record_operation();
Operation upload_operation();
Operation move_operation();
Operation classify_operation();
Operation promote_operation();
Operation mind_operation();
Operation token_operation();
Operation signin_operation();
Operation consent_operation();
Operation audit_operation();
Operation pause_operation();
Operation resume_operation();
Operation connect_operation();
Operation service_operation();
Operation export_operation();
Operation backup_operation();
Operation restore_operation();
Operation prove_operation();
Operation anchor_operation();
Operation device_operation();
Operation sync_operation();
Operation body_operation();
Operation observe_operation();
Operation identity_operation();

/// Short names for declarations.
using Type = Parameter::Type;
using Place = Parameter::Place;
inline constexpr auto kString = Json::value_t::string;
inline constexpr auto kNumber = Json::value_t::number_integer;
inline constexpr auto kBoolean = Json::value_t::boolean;
inline constexpr auto kArray = Json::value_t::array;
inline constexpr auto kObject = Json::value_t::object;

}  // namespace keepstone
