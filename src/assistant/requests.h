#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the owner asks to have done. Only their own words of this turn are ever read for that, so
// nothing recalled, imported or written by a model can start a tool.

namespace keepstone {

enum class ToolName : std::uint8_t {
  remember,
  remind,
  read_file,
  git_log,
  report,
  notify,
  command
};

/// Indexed by `ToolName`. They are stored.
inline constexpr std::array<std::string_view, 7> kToolNames = {
    "remember", "remind", "read_file", "git_log", "report", "notify", "command"};

[[nodiscard]] constexpr std::string_view name_of(ToolName tool) {
  return kToolNames[std::to_underlying(tool)];
}
[[nodiscard]] std::optional<ToolName> tool_named(std::string_view name);

struct ToolCall {
  ToolName tool = ToolName::remember;
  std::string argument;
  /// Of a command: the owner has asked that it may use the network.
  bool wants_network = false;
};

/// One thing asked for.
struct Errand {
  std::string text;
  /// What the rules read in it.
  std::vector<ToolCall> calls;
  /// Failing that, the tools among which a model may choose. With neither, no tool can do it.
  std::vector<ToolName> cued;
  /// The owner also wants something said about what it finds, or instead if no tool fits.
  bool wants_comment = false;
};

/// In order. Empty unless the text opens with a request to act.
[[nodiscard]] std::vector<Errand> errands_in(std::string_view text);

/// Whether it is a question that a git log bears on, such as "did we finish the parser?"
[[nodiscard]] bool asks_about_work(std::string_view text);
[[nodiscard]] bool speaks_of_software(std::string_view text);

/// A sentence for an owner who wants something that can be had, but not by these words. Else empty.
[[nodiscard]] std::string_view way_to_ask_for(std::string_view text,
                                              std::span<const Errand> errands);

}  // namespace keepstone
