#include "cli/runner.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/chat_loop.h"
#include "cli/help.h"
#include "cli/page_editor.h"
#include "cli/programs.h"
#include "cli/progress_bar.h"
#include "cli/questions.h"
#include "cli/render.h"
#include "cli/render_item.h"
#include "harvest/decoding.h"

namespace keepstone {
namespace {

constexpr int kDone = 0;
constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;
constexpr std::size_t kLongestBatchLine = 4'000'000;

class Runner {
 public:
  Runner(const CommandLine& line, const std::atomic<bool>& interrupted)
      : line_(line), interrupted_(interrupted) {}

  int run() {
    if (line_.version)
      return print(
          line_.json ? to_line({{"version", KEEPSTONE_VERSION}, {"notices", Json::array()}}) + "\n"
                     : "keepstone " KEEPSTONE_VERSION "\n");
    if (line_.help && line_.operation != nullptr) return print(help_for(*line_.operation, out_));
    // To an agent, the status for wrong usage means "block the prompt".
    if (line_.operation != nullptr && line_.operation->name == "hook") {
      run_hook_command(line_, out_, interrupted_);
      return kDone;
    }
    if (line_.fault) return report(*line_.fault);
    if (line_.help) return print(general_help(out_));
    if (line_.operation == nullptr) {
      if (line_.json) return report({Errc::usage, "Name a command. `keepstone help` lists them."});
      err_.write(general_help(err_));
      return kWrongUsage;
    }
    const Result<std::optional<std::string>> text = text_to_print(line_);
    if (!text) return report(text.error());
    if (const auto& found = *text)
      return print(line_.json ? to_line({{"text", *found}, {"notices", Json::array()}}) + "\n"
                              : *found);
    const Result<int> status =
        Home::start(line_.home, Effects::real()).and_then([&](const auto& home) {
          if (line_.operation->handler == nullptr)
            return run_server(line_, *home, out_, err_, interrupted_).transform([] {
              return kDone;
            });
          if (is_live_chat(line_))
            return run_live_chat(line_, *home, out_, err_).transform([](bool is_well) {
              return is_well ? kDone : kFailed;
            });
          return line_.batch ? run_batch(*home, *line_.batch) : run_once(*home);
        });
    return status ? *status : report(status.error());
  }

 private:
  Result<Json> call(Home& home, const Json& input) {
    Task task{[this](const Progress& progress) { bar_.update(progress); }, &interrupted_};
    // A command that asks before it goes ahead runs again, and must not ask for these again.
    auto earlier = std::exchange(secrets_, {});
    if (isatty(STDIN_FILENO) == 1 && line_.batch != "-") {
      task.ask_secret = [&](std::string_view question) -> Result<std::string> {
        bar_.clear();
        auto known = earlier.extract(std::string(question));
        return secrets_[std::string(question)] =
                   known ? known.mapped() : TRY(ask_secret(err_, question));
      };
    }
    Result<Json> reply = invoke(*line_.operation, input, Caller::owner(line_.mind), home, task);
    bar_.clear();
    notices_ = std::move(task.notices);
    if (!reply && reply.error().code == Errc::forbidden) secrets_.clear();
    return reply;
  }

  Result<int> run_once(Home& home) {
    Json input = line_.input;
    if (input.contains("serve")) {
      std::vector<std::string> words = input["serve"];
      words.insert(words.begin(), "serve");
      if (const auto fault = parse_command_line(words).fault)
        return std::unexpected(fault->during("--serve"));
    }
    const bool can_ask = isatty(STDIN_FILENO) == 1;
    if (can_ask && input.contains("auto") && !input.contains("yes") && !input.contains("dry_run")) {
      const Json found = TRY(call(home, dry_run_of(input)));
      TRY(ask_for_minds(err_, found["projects"], line_.mind.empty() ? "personal" : line_.mind,
                        input));
    }
    const bool is_by_hand = line_.operation->name == "wiki" && text_at(input, "action") == "edit" &&
                            input.contains("name") && !input.contains("text");
    const auto call_home = [&](const Json& given) { return call(home, given); };
    const bool is_beside_others = would_add_a_mind(home);
    Result<Json> reply = is_by_hand ? edit_by_hand(input, call_home, err_) : call_home(input);
    if (!reply && reply.error().code == Errc::needs_confirmation && can_ask)
      reply = call_if_confirmed(home, input);
    const Json answer = TRY(std::move(reply));
    if (is_beside_others && !would_add_a_mind(home)) {
      notices_.push_back(
          fmt("This made a new mind, '{}'. If you meant another, see `keepstone mind list`.",
              line_.mind));
    }
    const int status =
        print(line_.json ? to_line(answer) + "\n" : render(line_.operation->name, answer, out_));
    if (!line_.json) {
      print_notices();
      if (answer.contains("error")) err_.complain(text_at(answer["error"], "message"));
    }
    if (const auto caught = home.catch_breath(); !caught) {
      notices_ = {caught.error().message};
      print_notices();
    }
    return answer.contains("error") ? kFailed : status;
  }

  /// A first write makes its mind, so a mistyped name would go unnoticed.
  [[nodiscard]] bool would_add_a_mind(const Home& home) const {
    const std::string_view name = line_.operation->name;
    if (line_.mind.empty() || (name != "remember" && name != "import")) return false;
    const std::vector<std::string> minds = home.mind_names();
    return !minds.empty() && !std::ranges::contains(minds, line_.mind);
  }

  static Json dry_run_of(Json input) {
    input["dry_run"] = true;
    return input;
  }

  Result<Json> call_if_confirmed(Home& home, Json input) {
    const Json preview = TRY(call(home, dry_run_of(input)));
    err_.write(render(line_.operation->name, preview, err_));
    print_notices();
    const std::string answer = TRY(ask(err_, "Go ahead? [y/N] "));
    if (!is_yes(answer)) {
      home.audit().note({home.effects().now(), "", "terminal", std::string(line_.operation->name),
                         "", "declined"});
      return fail(Errc::needs_confirmation, "Nothing was changed.");
    }
    input["yes"] = true;
    // Another process may have added a match while the question waited.
    if (preview.contains("plan") && !input.contains("plan")) input["plan"] = preview["plan"];
    return call(home, input);
  }

  /// A bad line gets an error as its reply, and the rest still run.
  Result<int> run_batch(Home& home, const std::string& path) {
    if (const auto& fault = home.settings_fault()) return std::unexpected(*fault);
    std::vector<Parameter> defaults = line_.operation->parameters;
    for (Parameter& parameter : defaults) parameter.is_required = false;
    TRY(Request::check(line_.input, defaults));

    const File file = TRY(path == "-" ? File::standard_input() : File::open(path, O_RDONLY));
    Stream raw(source_of(file));
    // Finding an encoding takes look-ahead, which would stall a caller that waits for each reply.
    Reading unused({}, {}, {});
    Stream requests(path == "-" || size_on_disk(path) == 0 ? source_of(file)
                                                           : TRY(decode(raw, unused)));
    int status = kDone;
    for (std::int64_t number = 1;; ++number) {
      TRY(Task{.cancel = &interrupted_}.keep_going());
      const auto text =
          TRY(requests.read_line(kLongestBatchLine).transform_error([&](const Error& cause) {
            if (cause.code != Errc::too_large) return cause;
            return Error{cause.code, fmt("line {}: a request may be up to {}.", number,
                                         format_size(kLongestBatchLine))};
          }));
      if (!text) return status;
      if (trim(*text).empty()) continue;
      const Result<Json> reply = answer_line(home, *text);
      if (!reply) status = kFailed;
      const Json printed = reply ? *reply : failure(reply.error().during(fmt("line {}", number)));
      if (print(to_line(printed) + "\n") != kDone) return kFailed;
    }
  }

  Result<Json> answer_line(Home& home, std::string_view text) {
    notices_.clear();
    Json input = line_.input;
    input.update(TRY(parse_request(text)));
    return call(home, input);
  }

  [[nodiscard]] Json failure(const Error& error) const {
    Json json = to_json(error);
    json["notices"] = notices_;
    return json;
  }

  [[nodiscard]] int print(std::string_view text) const {
    if (out_.write(text)) return kDone;
    err_.complain("The output could not be written. Check where it is sent.");
    return kFailed;
  }

  void print_notices() const {
    for (const std::string& notice : notices_) err_.note(notice);
  }

  [[nodiscard]] int report(Error error) const {
    const bool is_usage = error.code == Errc::usage;
    if (is_usage && line_.operation != nullptr) {
      error.message += fmt(" See `keepstone help {}`.", line_.operation->name);
    }
    if (line_.json && (line_.operation == nullptr || line_.operation->name != "mcp")) {
      out_.write(to_line(failure(error)) + "\n");
    } else {
      print_notices();
      err_.complain(error.message);
    }
    return is_usage ? kWrongUsage : kFailed;
  }

  const CommandLine& line_;
  const std::atomic<bool>& interrupted_;
  Terminal out_{stdout, line_.color};
  Terminal err_{stderr, line_.color};
  ProgressBar bar_{err_};
  /// Of the last call.
  std::vector<std::string> notices_;
  std::map<std::string, std::string> secrets_;
};

}  // namespace

int run_command(const CommandLine& line, const std::atomic<bool>& interrupted) {
  return Runner(line, interrupted).run();
}

}  // namespace keepstone
