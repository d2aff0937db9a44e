#include "support/syncing.h"

#include "sync/membership.h"
#include "sync/witness.h"

namespace keepstone {

Result<PublicKey> key_of(TestMind& home) {
  return TRY(sign_for_everything(home.mind(), home.task)).public_key();
}

Result<SyncSide> side_of(TestMind& home, TestMind& other, std::size_t batch_bytes) {
  Replica replica{TRY(key_of(home)), {TRY(key_of(other)), /*is_introduced=*/true}, batch_bytes};
  return [&home, replica](SyncStep step, std::string_view request) mutable {
    return replica.answer(home.mind(), step, request, home.task);
  };
}

Result<Exchanged> sync(TestMind& near, TestMind& far) {
  const SyncSide near_side = TRY(side_of(near, far));
  return exchange_events(near_side, TRY(side_of(far, near)), near.task);
}

void pair(TestMind& host, TestMind& guest, const std::string& name, const Holding& holding) {
  must(enrol_self(host.mind(), "desk", host.task));
  const Entry genesis = must(next_batch(host.store(), {}, 0, {}, 1)).entries.front();
  must(Mind::create_replica(
      guest.files, [&](Database& db) { return receive_genesis(db, genesis); }, guest.effects,
      guest.task));
  must(admit_device(host.mind(), {must(key_of(guest)), name, holding}, host.task));
  must(sync(guest, host));
}

std::string views_of(TestMind& home) {
  constexpr std::string_view kItems =
      "SELECT 'item', id, passages, kind, status, valid_to, privacy, occurred_at, sort_time,"
      " conversation, import, project, source, wording, flagged, speaker, role, importance, links,"
      " hex(traits) FROM items JOIN envelopes USING (position)";
  constexpr auto kQueries = std::to_array<std::string_view>({
      "SELECT 'event', id, salt IS NULL FROM envelopes JOIN bodies USING (position)",
      kItems,
      "SELECT 'ref', id, r.type, hex(target) FROM refs r JOIN envelopes USING (position)",
      "SELECT 'record', id, is_open FROM records JOIN envelopes USING (position)",
      "SELECT 'title', id, privacy FROM titles JOIN envelopes USING (position)",
      "SELECT 'name', id, name, naming FROM names JOIN envelopes USING (position)",
      "SELECT 'layout', id, page FROM layouts JOIN envelopes USING (position)",
      "SELECT 'class', id, privacy FROM reclassified JOIN envelopes USING (position)",
      "SELECT 'read', id FROM readings JOIN envelopes USING (position)",
      "SELECT 'decision', id FROM decisions JOIN envelopes USING (position)",
      "SELECT 'aside', id, reason FROM set_aside JOIN envelopes USING (position)",
      "SELECT 'copy', hex(c.id), e.id, privacy FROM copies c JOIN envelopes e ON e.position = "
      "shown",
      "SELECT 'group', * FROM groups",
      "SELECT 'tally', * FROM tallies WHERE items OR passages",
  });
  std::vector<std::string> lines;
  const Transaction snapshot = must(home.mind().read());
  for (const std::string_view query : kQueries) {
    Rows rows = must(home.store().db.query(query));
    while (must(rows.next())) {
      std::string& line = lines.emplace_back();
      for (int column = 0; column < rows.columns(); ++column)
        line += fmt("{} ", rows.bytes(column));
    }
  }
  std::ranges::sort(lines);
  return join(lines, "\n");
}

}  // namespace keepstone
