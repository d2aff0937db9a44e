#include "vault/chain/anchor_log.h"

#include <map>

#include "base/text.h"
#include "memory/item.h"

namespace keepstone {
namespace {

std::optional<AnchorRecord> anchor_in(const Event& event) {
  if (!event.body || event.envelope.schema_version != 1) return std::nullopt;
  const Body& body = *event.body;
  const auto chain = parse_integer(body.field("chain"));
  const auto contract = from_0x(body.field("contract")).and_then(to_fixed<20>);
  const auto writer = from_hex(body.field("writer")).and_then(to_fixed<32>);
  const auto size = parse_integer(body.field("size"));
  const auto root = from_hex(body.field("root")).and_then(to_fixed<32>);
  const auto block = parse_integer(body.field("block"));
  if (!chain || !contract || !writer || !size || !root || !block) return std::nullopt;
  return AnchorRecord{.site = {*chain, *contract},
                      .writer = *writer,
                      .checkpoint = {*size, *root},
                      .block = *block,
                      .transaction = std::string(body.field("transaction")),
                      .recorded_at = event.envelope.recorded_at};
}

Result<std::map<PublicKey, std::int64_t>> anchored_sizes(Store& store, const AnchorSite& site) {
  std::map<PublicKey, std::int64_t> sizes;
  for (const AnchorRecord& anchor : TRY(recorded_anchors(store))) {
    if (anchor.site == site)
      sizes[anchor.writer] = std::max(sizes[anchor.writer], anchor.checkpoint.size);
  }
  return sizes;
}

}  // namespace

Result<std::vector<AnchorRecord>> recorded_anchors(Store& store) {
  std::vector<AnchorRecord> anchors;
  for (const Position position : TRY(store.db.integers(
           "SELECT position FROM envelopes WHERE type = ? ORDER BY position", {kAnchorEvent}))) {
    if (auto anchor = anchor_in(TRY(store.log.read(position))))
      anchors.push_back(std::move(*anchor));
  }
  return anchors;
}

Result<void> record_anchor(Recorder& recorder, const AnchorRecord& anchor) {
  Body body;
  body.set("chain", std::to_string(anchor.site.chain_id));
  body.set("contract", to_0x(bytes_of(anchor.site.contract)));
  body.set("writer", to_hex(bytes_of(anchor.writer)));
  body.set("size", std::to_string(anchor.checkpoint.size));
  body.set("root", to_hex(bytes_of(anchor.checkpoint.root)));
  body.set("block", std::to_string(anchor.block));
  body.set("transaction", anchor.transaction);
  TRY(recorder.record({.type = kAnchorEvent, .body = std::move(body)}));
  return {};
}

Result<std::vector<LogPrefix>> queued_runs(Store& store, const AnchorSite& site) {
  std::map<PublicKey, std::int64_t> anchored = TRY(anchored_sizes(store, site));
  const bool is_first = anchored.empty();
  std::vector<LogPrefix> ends;
  for (const PublicKey& writer : TRY(writers_of(store))) {
    std::string last_run;
    for (const Position position : TRY(store.db.integers(
             "SELECT position FROM records CROSS JOIN leaves l USING (position) WHERE type = ?"
             " AND l.writer = (SELECT number FROM writers WHERE key = ?) AND seq >= ? ORDER BY seq",
             {kRunEvent, Blob{bytes_of(writer)}, anchored[writer]}))) {
      const Event step = TRY(store.log.read(position));
      const std::string_view run = step.body ? step.body->field(field::kRun) : "";
      if (run.empty()) continue;
      if (last_run.empty() || (run != last_run && !is_first)) ends.push_back({writer});
      ends.back().size = step.envelope.seq + 1;
      last_run = run;
    }
  }
  return ends;
}

Result<std::vector<LogPrefix>> unanchored_logs(Store& store, const AnchorSite& site) {
  std::map<PublicKey, std::int64_t> anchored = TRY(anchored_sizes(store, site));
  std::vector<LogPrefix> logs;
  for (const PublicKey& writer : TRY(writers_of(store))) {
    const auto size = TRY(store.db.integer(
        "SELECT seq + 1 FROM leaves CROSS JOIN envelopes USING (position) WHERE type != ?"
        " AND writer = (SELECT number FROM writers WHERE key = ?) ORDER BY seq DESC LIMIT 1",
        {kAnchorEvent, Blob{bytes_of(writer)}}));
    if (size && *size > anchored[writer]) logs.push_back({writer, *size});
  }
  return logs;
}

Result<std::vector<PublicKey>> writers_of(Store& store) {
  Rows rows = TRY(store.db.query("SELECT key FROM writers WHERE NOT forks_after ORDER BY number"));
  std::vector<PublicKey> writers;
  while (TRY(rows.next())) writers.push_back(to_fixed<32>(rows.bytes(0)).value_or(PublicKey{}));
  return writers;
}

}  // namespace keepstone
