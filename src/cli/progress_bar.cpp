#include "cli/progress_bar.h"

#include "api/nightly.h"
#include "base/places.h"
#include "base/text.h"

namespace keepstone {
namespace {

using namespace std::chrono_literals;

std::string time_left(double seconds) {
  const auto whole = static_cast<std::int64_t>(seconds) + 1;
  if (whole < 90) return fmt("{} s left", whole);
  if (whole < 5400) return fmt("{} min left", (whole + 30) / 60);
  return fmt("{} h {} min left", whole / 3600, whole % 3600 / 60);
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (; count > 0; --count) text += piece;
  return text;
}

}  // namespace

ProgressBar::ProgressBar(const Terminal& terminal)
    : terminal_(&terminal), is_for_a_parent_(environment(kProgressAsJson).has_value()) {}

void ProgressBar::tell_parent(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (progress.stage == stage_ && now - drawn_ < 250ms) return;
  stage_ = progress.stage;
  drawn_ = now;
  terminal_->write(to_line({{"stage", stage_},
                            {"done", progress.done},
                            {"total", progress.total},
                            {"in_bytes", progress.in_bytes}}) +
                   "\n");
}

void ProgressBar::update(const Progress& progress) {
  if (is_for_a_parent_) {
    tell_parent(progress);
    return;
  }
  const Clock::time_point now = Clock::now();
  if (progress.stage != stage_) {
    clear();
    stage_ = progress.stage;
    started_ = now;
    drawn_ = now + 100ms;
    done_at_start_ = progress.done;
  }
  if (now - drawn_ < (terminal_->is_interactive() ? 100ms : 15s) || progress.total <= 0) return;
  drawn_ = now;

  const auto amount = progress.in_bytes ? format_size : with_commas;
  const std::int64_t done = std::min(progress.done, progress.total);
  std::string figures = fmt("{} of {}", amount(done), amount(progress.total));
  if (done > done_at_start_) {
    const double elapsed = std::chrono::duration<double>(now - started_).count();
    figures += ", " + time_left(elapsed * static_cast<double>(progress.total - done) /
                                static_cast<double>(done - done_at_start_));
  }
  if (!terminal_->is_interactive()) {
    terminal_->write(fmt("{}: {}\n", stage_, figures));
    return;
  }
  // A line that wrapped could not be drawn over.
  const std::size_t room = terminal_->width() - std::min(terminal_->width(), stage_.size() + 42);
  const std::size_t cells = std::min<std::size_t>(room, 30);
  const auto filled =
      static_cast<std::size_t>(done * static_cast<std::int64_t>(cells) / progress.total);
  figures.resize(
      std::min(figures.size(),
               terminal_->width() - std::min(terminal_->width(), stage_.size() + cells + 3)));
  terminal_->write(fmt("\r{} {}{} {}\x1B[K", stage_,
                       terminal_->paint(repeated("━", filled), Tone::good),
                       terminal_->paint(repeated("─", cells - filled), Tone::faint), figures));
  is_showing_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(is_showing_, false)) terminal_->write("\r\x1B[K");
}

}  // namespace keepstone
