#include "api/proof_json.h"

#include "api/item_json.h"
#include "base/text.h"

namespace keepstone {
namespace {

Json disclosed_json(const Body& body) {
  Json fields = Json::object();
  for (const auto& [name, value] : body.content) {
    if (name != field::kData) fields[well_formed(name)] = well_formed(value);
  }
  const std::string_view data = body.field(field::kData);
  return {{"fields", fields},
          {"attachment_sha256", data.empty() ? Json() : Json(to_hex(bytes_of(sha256({data}))))},
          {"occurred_at", body.occurred_at ? Json(format_time(*body.occurred_at)) : Json()},
          {"actors", body.actors},
          {"agent", body.agent_id},
          {"project", body.project},
          {"source_ref", body.source_ref},
          {"privacy", name_of(body.privacy)}};
}

}  // namespace

Json to_json(const ProofFile& file, const CheckedProof& checked) {
  Json json = {{"sort", file.growth.empty() ? "checkpoint" : "consistency"},
               {"mind_id", file.heads.front().mind.text()},
               {"signers", Json::array()}};
  for (std::size_t i = 0; i < file.heads.size(); ++i) {
    const SavedCheckpoint& head = file.heads[i];
    Json signer = {{"key", head.signer()},
                   {"size", head.checkpoint.size},
                   {"root", to_hex(bytes_of(head.checkpoint.root))}};
    if (!file.growth.empty()) {
      const std::optional<SavedCheckpoint>& earlier = file.growth[i].earlier;
      signer["earlier_size"] = earlier ? earlier->checkpoint.size : 0;
    }
    json["signers"].push_back(std::move(signer));
  }
  if (const std::optional<Envelope>& envelope = checked.envelope) {
    json["sort"] = "inclusion";
    json["event"] = {{"id", envelope->id.text()},
                     {"type", envelope->type},
                     {"index", envelope->seq},
                     {"recorded_at", format_time(envelope->recorded_at)},
                     {"erases", to_json(envelope->targets(RefType::erases))},
                     {"content", checked.body ? disclosed_json(*checked.body) : Json()}};
  }
  return json;
}

}  // namespace keepstone
