#include "cli/chat_text.h"

#include "base/text.h"

namespace keepstone {

void ChatText::write(std::string_view piece) {
  // Chinese and Japanese have no spaces to wait for.
  constexpr std::size_t kLongestHeld = 30;
  for (const char byte : piece) {
    if (byte == ' ' && !word_.ends_with(' ')) show_word();
    if (byte != '\n') {
      word_ += byte;
      continue;
    }
    if (word_.ends_with('\r')) word_.pop_back();
    show_word();
    out_->write("\n");
    column_ = 0;
  }
  if (!word_.ends_with('\r') && (out_->width() == 0 || word_.size() > kLongestHeld)) show_word();
}

void ChatText::finish() {
  show_word();
  if (std::exchange(column_, 0) > 0) out_->write("\n");
}

void ChatText::show_word() {
  if (word_.empty()) return;
  std::string painted = out_->paint(std::exchange(word_, {}));
  const bool may_break = column_ > 0 && (painted.starts_with(' ') || !is_ascii(painted));
  if (may_break && out_->width() > 0 && column_ + columns_of(painted) >= out_->width()) {
    painted.erase(0, painted.find_first_not_of(' '));
    out_->write("\n");
    column_ = 0;
  }
  out_->write(painted);
  column_ += columns_of(painted);
}

}  // namespace keepstone
