#include "models/language/streamed_reply.h"

#include "base/text.h"

namespace keepstone {

bool StreamedReply::take(std::string_view bytes) {
  std::size_t end = body_.size();
  body_ += bytes;
  while ((end = body_.find('\n', end)) != std::string::npos) {
    read_line(std::string_view(body_).substr(line_start_, end - line_start_));
    line_start_ = ++end;
  }
  if (has_begun_) body_.erase(0, std::exchange(line_start_, 0));
  return !has_failed_ && !out_->is_stopped();
}

void StreamedReply::finish() {
  take("\n");
  if (has_begun_) return;
  if (const std::optional<ModelAnswer> whole = read_chat_answer(protocol_, body_)) {
    has_begun_ = true;
    out_->write(whole->text);
    end_ = whole->end;
    usage_ = whole->usage.value_or(Usage{});
  }
}

void StreamedReply::read_line(std::string_view line) {
  if (has_failed_) return;
  if (protocol_ != Protocol::ollama) {
    if (!line.starts_with("data:")) return;
    line = trim(line.substr(5));
  }
  if (line == "[DONE]" && has_begun_ && !end_) end_ = ModelAnswer::End::complete;
  const std::optional<AnswerPiece> piece =
      read_answer_piece(protocol_, reader_.parse(line).value_or(JsonValue()));
  if (!piece) return;
  has_begun_ = true;
  has_failed_ = piece->is_error;
  out_->write(piece->text);
  // A refusal is followed by an ordinary end.
  if (has_failed_ || (piece->end && end_ != ModelAnswer::End::declined)) end_ = piece->end;
  usage_ = {std::max(usage_.input_tokens, piece->usage.input_tokens),
            std::max(usage_.output_tokens, piece->usage.output_tokens)};
}

}  // namespace keepstone
