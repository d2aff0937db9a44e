#include "api/hooks.h"

#include <future>
#include <thread>

#include "access/bindings.h"
#include "access/jobs.h"
#include "access/pauses.h"
#include "access/sitting.h"
#include "api/attention.h"
#include "api/choices.h"
#include "api/recording.h"
#include "recall/inquiry.h"

namespace keepstone {
namespace {

/// Agents cut what a hook adds at 10,000 bytes, and the cut would take the closing mark.
constexpr std::size_t kLongestInjection = 9500;
constexpr std::size_t kLongestPrompt = 400;
/// A log can lag behind the agent's last words.
constexpr int kMostLooks = 20;
constexpr std::chrono::milliseconds kBetweenLooks(100);

class Hook {
 public:
  Hook(Home& home, Caller caller, Json payload, const std::atomic<bool>& stopping)
      : home_(home),
        caller_(std::move(caller)),
        payload_(std::move(payload)),
        stopping_(stopping) {}

  void run(const HookReply& reply, std::chrono::milliseconds patience) {
    Recording recording(home_, caller_, text_at(payload_, "transcript_path"), stopping_);
    if (event() == "SessionStart" || event() == "UserPromptSubmit") {
      if (const auto done = inject(reply); !done) reply(hook_complaint(done.error().message));
      recording.take_in();
    } else {
      auto storing = std::async(std::launch::async, [&] { recording.take_in(); });
      storing.wait_for(patience);
      reply("{}");
      storing.get();
    }
    const std::string_view last_words = trim(text_at(payload_, "last_assistant_message"));
    for (int look = 0; look < kMostLooks && !stopping_ && recording.awaits(last_words); ++look) {
      std::this_thread::sleep_for(kBetweenLooks);
      recording.take_in();
    }
    recording.finish();
  }

 private:
  [[nodiscard]] std::string_view event() const { return text_at(payload_, "hook_event_name"); }

  /// It has replied unless it fails.
  Result<void> inject(const HookReply& reply) {
    Sitting sitting = TRY(Sitting::load(home_.registry(), text_at(payload_, "session_id")));
    if (text_at(payload_, "source") == "compact") TRY(sitting.note_compaction());
    const Json context = TRY(context_for(sitting));
    std::vector<Id> items;
    for (const Json& id : context["sources"])
      items.push_back(Id::parse(id.get<std::string>()).value_or(Id{}));
    const auto is_told = [&](const std::string& notice) { return sitting.has_told(notice); };
    std::vector<std::string> notices = context["notices"];
    std::vector<std::string> news = TRY(news_for_the_person());
    std::erase_if(notices, is_told);
    std::erase_if(news, is_told);

    Json output = Json::object();
    if (!items.empty() || !notices.empty())
      output["hookSpecificOutput"] = {{"hookEventName", event()},
                                      {"additionalContext", context["text"]}};
    if (!news.empty()) output["systemMessage"] = "Keepstone: " + join(news, " ");
    notices.append_range(news);
    // If this is lost, the model is only told the same again.
    if (reply(to_line(output))) std::ignore = sitting.add(items, notices);
    return {};
  }

  Result<Json> context_for(const Sitting& sitting) {
    Json input = {{"about_me", true}, {"quick", true}, {"without", Json::array()}};
    if (const std::string query =
            abridged(collapse_space(text_at(payload_, "prompt")), kLongestPrompt);
        !query.empty()) {
      input["query"] = query;
      input["about_me"] = false;
    }
    if (const std::string_view session = text_at(payload_, "session_id"); !session.empty())
      input["conversation"] = session;
    if (sitting.compacted_at()) input["conversation_since"] = format_time(*sitting.compacted_at());
    for (const Id& id : sitting.items()) input["without"].push_back(id.text());
    for (std::int64_t budget = home_.settings().injected_tokens;; budget = budget * 3 / 4) {
      input["budget"] = budget;
      Task task{.cancel = &stopping_};
      Json context = TRY(invoke(*find_operation("context"), input, caller_, home_, task));
      if (text_at(context, "text").size() <= kLongestInjection) return context;
    }
  }

  Result<std::vector<std::string>> news_for_the_person() {
    std::vector<std::string> news;
    if (const auto since = TRY(Pauses::load(home_.registry())).since) {
      news.push_back(pause_notice(*since));
    }
    if (const std::string mind = TRY(Bindings::load(home_.registry())).mind_of_path(caller_.folder);
        !mind.empty())
      news.push_back(fmt(
          "This folder is bound to the mind '{}'.{}", mind,
          caller_.may_use(mind)
              ? ""
              : " This agent cannot read it until you add it with `keepstone connect --minds`."));
    const Choices choices = TRY(load_choices(home_.path()));
    if (const auto choice = choices.find(caller_.project());
        choice != choices.end() && choice->second.empty())
      news.emplace_back(
          "This project is not recorded, as you chose. `keepstone import --auto --assign` changes "
          "that.");
    for (const JobRecord& job : TRY(list_jobs(home_.registry()))) {
      if (job.name == Recording::job_of(caller_) && !job.fault.empty())
        news.push_back(failure_notice(job));
    }
    return news;
  }

  Home& home_;
  Caller caller_;
  Json payload_;
  const std::atomic<bool>& stopping_;
};

Result<void> start(Home& home, const HookRequest& request, const HookReply& reply,
                   std::chrono::milliseconds patience, const std::atomic<bool>& stopping) {
  Json payload = parse_json(request.payload).value_or(Json());
  if (text_at(payload, "hook_event_name").empty()) {
    return fail(Errc::usage,
                "The hook's input is not the JSON that Claude Code and Codex send. `keepstone "
                "connect` sets it up.");
  }
  const std::string folder =
      text_at(payload, "cwd").empty() ? request.folder : std::string(text_at(payload, "cwd"));
  Caller caller = TRY(Caller::agent(home.registry(), request.agent, "hook", folder, request.mind));
  Hook(home, std::move(caller), std::move(payload), stopping).run(reply, patience);
  return {};
}

}  // namespace

std::string HookRequest::encode() const {
  std::string bytes;
  for (const std::string* part : {&agent, &mind, &folder, &payload}) put_string(bytes, *part);
  return bytes;
}

HookRequest HookRequest::decode(std::string_view bytes) {
  ByteReader in(bytes);
  HookRequest request;
  for (std::string* part : {&request.agent, &request.mind, &request.folder, &request.payload})
    *part = in.string();
  return request;
}

std::string hook_complaint(std::string_view message) {
  return to_line({{"systemMessage", fmt("Keepstone: {}", message)}});
}

void run_hook(Home& home, const HookRequest& request, const HookReply& reply,
              std::chrono::milliseconds patience, const std::atomic<bool>& stopping) {
  bool has_replied = false;
  const HookReply once = [&](const std::string& text) {
    return !std::exchange(has_replied, true) && reply(text);
  };
  try {
    if (const auto done = start(home, request, once, patience, stopping); !done)
      once(hook_complaint(done.error().message));
  } catch (const std::exception& thrown) {
    once(hook_complaint(error_for(thrown).message));
  }
}

}  // namespace keepstone
