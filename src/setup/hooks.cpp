#include "setup/hooks.h"

#include <algorithm>
#include <array>

#include "setup/json_edit.h"

namespace keepstone {
namespace {

struct HookEvent {
  std::string_view name;
  int timeout_seconds;
};

constexpr auto kEvents = std::to_array<HookEvent>({{"SessionStart", 10},
                                                   {"UserPromptSubmit", 10},
                                                   {"Stop", 10},
                                                   {"PreCompact", 10},
                                                   {"SessionEnd", 3}});

/// One of our hooks, by its indexes in the outline.
struct FoundHook {
  std::string event;
  std::size_t group;
  std::size_t handler;
  std::size_t command;
};

std::string shell_word(const Path& path) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
  const std::string& word = path.native();
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

/// The part of the command that stays the same when the program or the home moves.
std::string marker_for(std::string_view agent) { return fmt(" hook --agent {} --home ", agent); }

Result<std::vector<FoundHook>> find_hooks(const JsonText& json, std::string_view agent) {
  const Outline& outline = json.outline();
  std::vector<FoundHook> found;
  const auto events = TRY(outline.member(json.text(), 0, "hooks"));
  if (!events) return found;
  for (const std::size_t event : outline[*events].children) {
    for (const std::size_t group : outline[event].children) {
      const auto handlers = TRY(outline.member(json.text(), group, "hooks"));
      if (!handlers) continue;
      for (const std::size_t handler : outline[*handlers].children) {
        const auto command = TRY(outline.member(json.text(), handler, "command"));
        if (command && outline[*command].scalar.contains(marker_for(agent))) {
          found.push_back({outline[event].key, group, handler, *command});
        }
      }
    }
  }
  return found;
}

/// Removes our hooks, but for the first of each event in `kept`.
Result<void> remove_hooks(JsonText& json, std::string_view agent, std::span<const HookEvent> kept) {
  // From the last to the first, which keeps the indexes of those still to come.
  for (auto hooks = TRY(find_hooks(json, agent)); !hooks.empty();) {
    const FoundHook hook = std::move(hooks.back());
    hooks.pop_back();
    if (std::ranges::contains(kept, hook.event, &HookEvent::name) &&
        !std::ranges::contains(hooks, hook.event, &FoundHook::event)) {
      continue;
    }
    // A matcher is no reason to keep a group that has no hooks.
    const bool is_alone = json.with_wrappers(hook.handler) != hook.handler;
    TRY(json.remove(json.with_wrappers(is_alone ? hook.group : hook.handler)));
  }
  return {};
}

Result<void> add_hook(JsonText& json, const HookEvent& event, std::string_view command) {
  const std::string group = fmt(R"({{"hooks":[{{"type":"command","command":{},"timeout":{}}}]}})",
                                string_literal(command), event.timeout_seconds);
  const KeyPath path = {"hooks", std::string(event.name)};
  const std::vector<std::size_t> trail = TRY(json.outline().follow(json.text(), path));
  const Outline::Node& node = json.outline()[trail.back()];
  if (trail.size() <= path.size() || node.kind == Outline::Kind::null) {
    return json.set(path, fmt("[{}]", group));
  }
  if (node.kind == Outline::Kind::list) return json.append(trail.back(), group);
  return refuse_at(json.text(), node.begin,
                   "this should be a list of hooks. Mend or delete it and try again.");
}

}  // namespace

Result<std::string> add_hooks_to(const std::string& text, std::string_view agent,
                                 const Launch& launch) {
  std::string command =
      launch.models ? fmt("KEEPSTONE_MODELS={} ", shell_word(*launch.models)) : "";
  command += shell_word(launch.program) + marker_for(agent) + shell_word(launch.home);

  JsonText json = TRY(JsonText::parse(text));
  // Tried on the untouched text first, so that a refusal gives the line as the person sees it.
  for (const HookEvent& event : kEvents) {
    JsonText trial = json;
    TRY(add_hook(trial, event, command));
  }
  TRY(remove_hooks(json, agent, kEvents));
  for (const HookEvent& event : kEvents) {
    const std::vector<FoundHook> hooks = TRY(find_hooks(json, agent));
    const auto hook = std::ranges::find(hooks, event.name, &FoundHook::event);
    if (hook == hooks.end()) {
      TRY(add_hook(json, event, command));
    } else if (json.outline()[hook->command].scalar != command) {
      TRY(json.replace(hook->command, string_literal(command)));
    }
  }
  return json.text();
}

Result<std::string> remove_hooks_from(const std::string& text, std::string_view agent) {
  JsonText json = TRY(JsonText::parse(text));
  if (TRY(find_hooks(json, agent)).empty()) return text;
  TRY(remove_hooks(json, agent, {}));
  return json.text();
}

}  // namespace keepstone
