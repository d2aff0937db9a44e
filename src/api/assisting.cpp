#include "api/assisting.h"

#include "api/embedding.h"
#include "api/judging.h"
#include "api/tick.h"
#include "memory/local_state.h"

namespace keepstone {

Assistant assistant_for(Call& call, Mind& mind) {
  return {mind,      call.home.settings(),   judges_of(call),
          call.task, call.home.is_offline(), call.caller.project()};
}

Result<ChatLease> lease_chat_model(Call& call, Mind& mind) {
  ChatLease lease = TRY(call.home.chat_model().lease(reach_in(mind), call.task));
  if (lease.reach() <= Privacy::private_) return lease;
  return fail(
      Errc::forbidden,
      "{} is beyond this machine, and a chat is private. Let it have that with `keepstone consent "
      "grant cloud --for HOST`, or choose a local model with `keepstone chatmodel`.",
      lease->name());
}

Result<Json> change_with_assistant(Call& call, Mind& mind,
                                   const std::function<Result<Json>()>& change) {
  const PassageNumber first = TRY(next_passage(mind));
  Result<Json> reply = change();
  if (const Result<void> told = alert_tick(mind.files()); !told)
    call.task.notice(told.error().message);
  // A stopped turn is embedded too, or every later one would say that vectors are missing.
  const std::atomic<bool>* cancel =
      call.task.cancelled() ? std::exchange(call.task.cancel, nullptr) : call.task.cancel;
  // A count of two passages is no news, however long the answer took.
  auto on_progress = std::exchange(call.task.on_progress, {});
  embed_or_notice(call, mind, {first});
  call.task.cancel = cancel;
  call.task.on_progress = std::move(on_progress);
  return reply;
}

Result<Json> look_at_mind(Call& call, const std::function<Result<Json>(Store&)>& work) {
  Json reply;
  // That there is no mind yet is no news to somebody who is about to chat.
  Task unheard;
  TRY(call.session.read(Mind::exists(call.session.files()) ? call.task : unheard,
                        [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
                          const Transaction snapshot = TRY(mind.read());
                          reply = TRY(work(mind.store()));
                          return {};
                        }));
  return reply;
}

}  // namespace keepstone
