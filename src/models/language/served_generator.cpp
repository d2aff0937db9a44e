#include "models/language/endpoint.h"
#include "models/language/generator.h"
#include "models/language/protocols.h"
#include "models/language/streamed_reply.h"

namespace keepstone {
namespace {

class ServedGenerator final : public Generator {
 public:
  ServedGenerator(const ModelChoice& choice, Network network, const Effects& effects)
      : choice_(choice), endpoint_(choice, std::move(network), effects) {}

  Result<std::string> generate(const Prompt& prompt, Usage& usage, Task& task) override {
    const std::string body = TRY(ask(prompt, {}, task));
    std::optional<ModelAnswer> answer = read_chat_answer(choice_.protocol, body);
    usage = {guess_tokens(prompt), answer ? guess_tokens(answer->text) : 0};
    if (!answer) return not_an_answer();
    usage = answer->usage.value_or(usage);
    TRY(check(answer->end));
    return std::move(answer->text);
  }

  Result<void> stream(const Prompt& prompt, AnswerStream& out, Usage& usage, Task& task) override {
    StreamedReply reply(choice_.protocol, out);
    const Result<std::string> sent =
        ask(prompt, [&](std::string_view bytes) { return reply.take(bytes); }, task);
    if (sent) reply.finish();
    if (sent || reply.has_begun()) {
      // Counts come last, so an answer that was stopped has none, or that of its first token.
      const Usage& counts = reply.usage();
      usage = {counts.input_tokens > 0 ? counts.input_tokens : guess_tokens(prompt),
               reply.end() && counts.output_tokens > 0 ? counts.output_tokens
                                                       : guess_tokens(out.text())};
    }
    if (const std::optional<ModelAnswer::End> end = reply.end()) return check(*end);
    if (!sent) return std::unexpected(sent.error());
    if (!reply.has_begun()) return not_an_answer();
    return fail(Errc::unreachable, "{} broke off. Try again, or see the log of its server.",
                choice_.name());
  }

  [[nodiscard]] bool is_down() const override { return endpoint_.is_down(); }

  /// Nothing is known of the server, so these are a laptop's rates and a data centre's.
  [[nodiscard]] double seconds_for(const Usage& usage) const override {
    const bool is_local = choice_.provider().empty();
    return (static_cast<double>(usage.input_tokens) / (is_local ? 300 : 2000)) +
           (static_cast<double>(usage.output_tokens) / (is_local ? 20 : 60));
  }

 private:
  [[nodiscard]] std::unexpected<Error> not_an_answer() const {
    return fail(Errc::model_unavailable,
                "What {} sent is not an answer from {}. Check the address and the protocol.",
                choice_.url, choice_.name());
  }

  [[nodiscard]] Result<void> check(ModelAnswer::End end) const {
    if (end == ModelAnswer::End::cut_off) return std::unexpected(answer_was_cut_off(choice_));
    if (end == ModelAnswer::End::declined) {
      return fail(Errc::invalid_input, "{} declined a prompt. Another model may take it.",
                  choice_.name());
    }
    return {};
  }

  /// Models differ in the fields that they take, and say which they refuse.
  Result<std::string> ask(const Prompt& prompt, const BodyReader& on_body, Task& task) {
    while (true) {
      const ProviderRequest request = TRY(chat_request(choice_, prompt, refused_fields_));
      ServerAnswer answer = TRY(endpoint_.post(request.path, request.body, task, on_body));
      if (answer.is_ok()) return std::move(answer.body);
      const auto refused =
          std::ranges::find_if(request.optional_fields,
                               [&](std::string_view field) { return answer.body.contains(field); });
      if (refused == request.optional_fields.end() || answer.says_too_long())
        return std::unexpected(endpoint_.error_for(answer));
      refused_fields_.push_back(*refused);
      if (carries_the_schema(*refused)) {
        task.notice(
            fmt("{} cannot be held to a schema, so more of its answers may be unusable. A "
                "newer model or server would do better.",
                choice_.name()));
      }
    }
  }

  ModelChoice choice_;
  ModelEndpoint endpoint_;
  std::vector<std::string_view> refused_fields_;
};

}  // namespace

std::unique_ptr<Generator> served_generator(const ModelChoice& choice, Network network,
                                            const Effects& effects) {
  return std::make_unique<ServedGenerator>(choice, std::move(network), effects);
}

}  // namespace keepstone
