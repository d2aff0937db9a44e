#include <keepstone/memory.h>

#include <tuple>

#include "api/home.h"
#include "api/library/replies.h"
#include "api/operation.h"
#include "base/places.h"

namespace keepstone {
namespace {

/// An operation takes null for "not given", and refuses empty text.
Json if_given(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json if_given(std::optional<std::int64_t> number) { return number ? Json(*number) : Json(); }

Json statement_of(std::string_view text, const Memory::RememberOptions& options) {
  return {{"text", text},
          {"at", if_given(options.at)},
          {"project", if_given(options.project)},
          {"privacy", if_given(options.privacy)},
          {"importance", if_given(options.importance)},
          {"source", if_given(options.source)},
          {"from", options.from},
          {"supersedes", options.supersedes}};
}

/// Turns what `work` returns or throws into a reply.
template <class T, class Work>
Memory::Reply<T> reply_of(const Work& work) {
  Task task;
  Result<T> result = [&]() -> Result<T> {
    try {
      return work(task);
    } catch (const std::exception& thrown) {
      return std::unexpected(error_for(thrown));
    }
  }();
  Memory::Reply<T> reply{.notices = std::move(task.notices)};
  if (result) {
    reply.value.emplace(*std::move(result));
  } else {
    reply.failure = {std::string(name_of(result.error().code)), result.error().message};
  }
  return reply;
}

}  // namespace

struct Memory::State {
  std::unique_ptr<Home> home;
  std::string mind;

  /// `state` is null once its `Memory` has been moved from.
  [[nodiscard]] static Result<Json> run(const State* state, std::string_view name,
                                        const Json& input, Task& task) {
    if (state == nullptr) return fail(Errc::usage, "This Memory was moved from. Open another.");
    const Operation* operation = find_operation(name);
    if (operation == nullptr) {
      return fail(Errc::usage, "There is no operation of that name. `keepstone help` lists them.");
    }
    Caller caller = Caller::owner(state->mind);
    caller.transport = "library";
    Result<Json> reply = invoke(*operation, input, caller, *state->home, task);
    // What this fails to write is kept, and the next call tries again.
    std::ignore = state->home->catch_breath();
    return reply;
  }

  template <class T>
  static Reply<T> ask(const State* state, std::string_view name, const Json& input,
                      T (*convert)(const Json&)) {
    return reply_of<T>(
        [&](Task& task) { return run(state, name, input, task).transform(convert); });
  }
};

Memory::Memory(std::unique_ptr<State> state) : state_(std::move(state)) {}
Memory::Memory(Memory&& other) noexcept = default;
Memory& Memory::operator=(Memory&& other) noexcept = default;
Memory::~Memory() = default;

Memory::Reply<Memory> Memory::open(const OpenOptions& options) {
  return reply_of<Memory>([&](Task& /*task*/) -> Result<Memory> {
    HomeOptions wanted{.offline = options.offline};
    if (!options.home.empty()) wanted.home = options.home;
    std::unique_ptr<Home> home = TRY(Home::start(wanted, Effects::real()));
    if (const auto& fault = home->settings_fault()) return std::unexpected(*fault);
    std::string mind =
        options.mind.empty() ? environment("KEEPSTONE_MIND").value_or("") : options.mind;
    return Memory(std::make_unique<State>(std::move(home), std::move(mind)));
  });
}

Memory::Reply<Memory::Stored> Memory::remember(std::string_view text,
                                               const RememberOptions& options) {
  return State::ask(state_.get(), "remember", statement_of(text, options), stored_from);
}

Memory::Reply<Memory::Stored> Memory::remember_procedure(std::string_view trigger,
                                                         std::string_view text,
                                                         const RememberOptions& options) {
  Json input = statement_of(text, options);
  input["kind"] = "procedure";
  input["trigger"] = if_given(trigger);
  return State::ask(state_.get(), "remember", input, stored_from);
}

Memory::Reply<Memory::Matches> Memory::recall(std::string_view query,
                                              const RecallOptions& options) {
  const Json input{{"query", query},
                   {"k", if_given(options.count)},
                   {"kind", if_given(options.kind)},
                   {"project", if_given(options.project)},
                   {"since", if_given(options.since)},
                   {"until", if_given(options.until)},
                   {"as_of", if_given(options.as_of)},
                   {"across", options.across}};
  return State::ask(state_.get(), "recall", input, matches_from);
}

Memory::Reply<Memory::Briefing> Memory::context(std::string_view prompt,
                                                const ContextOptions& options) {
  const Json input{{"query", if_given(prompt)},
                   {"budget", if_given(options.budget)},
                   {"project", if_given(options.project)},
                   {"about_me", options.about_me},
                   {"across", options.across}};
  return State::ask(state_.get(), "context", input, briefing_from);
}

Memory::Reply<Memory::Entry> Memory::show(std::string_view id) {
  return State::ask(state_.get(), "show", Json{{"id", id}}, entry_from);
}

Memory::Reply<Memory::Procedure> Memory::procedure(
    std::string_view id, const std::map<std::string, std::string>& values) {
  Json input{{"id", id}};
  for (const auto& [name, value] : values) input["fill"].push_back(fmt("{}={}", name, value));
  return reply_of<Procedure>([&](Task& task) -> Result<Procedure> {
    const Json item = TRY(State::run(state_.get(), "show", input, task));
    if (text_at(item, "kind") != "procedure")
      return fail(Errc::usage, "{} is not a procedure. Read it with `show`.", text_at(item, "id"));
    return procedure_from(item);
  });
}

Memory::Reply<Memory::Erased> Memory::forget(const std::vector<std::string>& ids) {
  return State::ask(state_.get(), "forget", Json{{"ids", ids}, {"yes", true}}, erased_from);
}

Memory::Reply<Memory::Imported> Memory::import(const std::vector<std::string>& paths,
                                               const ImportOptions& options) {
  const Json input{{"paths", paths},
                   {"project", if_given(options.project)},
                   {"privacy", if_given(options.privacy)},
                   {"no_embed", !options.embed}};
  return State::ask(state_.get(), "import", input, imported_from);
}

Memory::Reply<std::string> Memory::call(std::string_view operation, std::string_view json) {
  return reply_of<std::string>([&](Task& task) -> Result<std::string> {
    const Json input = TRY(parse_request(json));
    return to_line(TRY(State::run(state_.get(), operation, input, task)));
  });
}

}  // namespace keepstone
