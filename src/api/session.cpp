#include "api/session.h"

namespace keepstone {
namespace {

bool is_unreadable(const Error& error) {
  return error.code == Errc::corrupt || error.code == Errc::io || error.code == Errc::disk_full;
}

}  // namespace

Session::Session(Home& home, std::string name, Lane lane)
    : home_(&home), files_{home.path(), std::move(name)}, lane_(lane) {
  invariant(is_plain_name(files_.name));
}

std::string Session::no_mind_yet() const {
  return fmt(
      "There is no mind '{}' in {} yet. `keepstone import` or `keepstone remember` makes it.",
      files_.name, files_.home.string());
}

Result<Mind*> Session::open(Task& task) {
  if (!loan_) loan_ = home_->minds().borrow(files_.name, lane_);
  if (!*loan_) loan_->emplace(TRY(Mind::open_or_create(files_, home_->effects(), task)));
  return &**loan_;
}

Result<void> Session::read(Task& task, const Reader& work) {
  if (!Mind::exists(files_)) {
    task.notice(no_mind_yet());
    Mind empty = TRY(Mind::empty(files_, home_->effects()));
    return work(empty, false);
  }
  const std::vector<std::string> notices_before = task.notices;
  Result<void> done = open(task).and_then([&](Mind* mind) { return work(*mind, false); });
  if (done || !is_unreadable(done.error())) return done;
  // The next request opens the file afresh, in case it has been mended.
  *loan_ = std::nullopt;
  if (!path_exists(files_.spare())) return done;

  task.notices = notices_before;
  task.notice(
      fmt("{} Meanwhile, answers come from the spare copy, which holds facts only and is "
          "searched by keyword. Nothing can be stored until the mind is mended or restored.",
          done.error().message));
  Result<Mind> spare = Mind::from_spare(files_, home_->effects(), task);
  Result<void> from_spare = spare ? work(*spare, true) : done;
  const bool is_own_fault = !from_spare && (from_spare.error().code == Errc::usage ||
                                            from_spare.error().code == Errc::invalid_input);
  if (from_spare || is_own_fault) return from_spare;
  task.notices = notices_before;
  return done;
}

Result<Mind*> Session::mind_or_new(Task& task) {
  return open(task).transform_error([&](Error cause) {
    if (cause.code != Errc::corrupt) return cause;
    cause.message +=
        fmt(" Nothing was written. Run `keepstone verify --repair` or `keepstone restore PATH`; or "
            "to start afresh, move every {}.* file out of {}.",
            files_.name, files_.home.string());
    return cause;
  });
}

Result<Mind*> Session::existing_mind(Task& task) {
  if (!Mind::exists(files_)) return fail(Errc::not_found, "{}", no_mind_yet());
  return mind_or_new(task);
}

void Session::release(Task& task) {
  if (loan_ && *loan_) {
    if (const auto& obstacle = (*loan_)->unfinished_erasure()) task.notice(obstacle->message);
  }
  loan_ = nullptr;
}

}  // namespace keepstone
