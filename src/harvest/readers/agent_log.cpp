#include "harvest/readers/agent_log.h"

#include <algorithm>
#include <ranges>

#include "base/regex.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestCommand = 4000;
constexpr std::size_t kLongestExcerpt = 1000;

/// Cuts between words, so that half of a secret is not left too short to be recognised.
std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  const std::size_t space = text.find_last_of(" \n", most);
  return std::string(text.substr(
             0, space == std::string_view::npos ? character_start(text, most) : space)) +
         " …";
}

Record tool_record(Record context, std::string_view call_id, std::string text) {
  context.kind = Kind::tool;
  context.role.clear();
  context.id = call_id;
  // Without the outcome, which may not have been written when a live log is first read.
  context.identity =
      fmt("{} {} {}", context.time.value_or(WrittenTime{}).portable(), call_id, text);
  context.text = std::move(text);
  return context;
}

/// From the first line that speaks of an error, or else the end of the output.
std::string error_excerpt(std::string_view output) {
  static const Regex kTrouble(
      R"((?im)^.*\b(?:\w*error|fail(?:ed|ure)?|fatal|panic(?:ked)?|\w*exception|denied|not found)\b)");
  static const Regex kColour(R"(\x1b\[[0-9;]*[A-Za-z])");
  constexpr std::size_t kMostSearched = 200'000;
  std::string plain(output.substr(
      character_start(output, output.size() - std::min(output.size(), kMostSearched))));
  for (const ByteRange& code : std::views::reverse(kColour.find_all(plain)))
    plain.erase(code.begin, code.end - code.begin);

  std::size_t begin = 0;
  if (plain.size() > kLongestExcerpt) {
    const auto trouble = kTrouble.find(plain);
    begin = trouble ? trouble->begin
                    : std::min(plain.find_first_of(" \n", plain.size() - kLongestExcerpt),
                               plain.size());
  }
  return shortened(trim(std::string_view(plain).substr(begin)), kLongestExcerpt);
}

}  // namespace

Record command_record(Record context, std::string_view call_id, std::string_view command) {
  command = trim(command);
  return tool_record(std::move(context), call_id,
                     command.empty() ? "" : "$ " + shortened(command, kLongestCommand));
}

Record edit_record(Record context, std::string_view call_id,
                   const std::vector<std::string>& paths) {
  const std::string list = shortened(join(paths, ", "), kLongestCommand);
  return tool_record(std::move(context), call_id, list.empty() ? "" : "Edited " + list);
}

void add_outcome(Record& tool, std::string_view output, bool has_failed) {
  static const Regex kCommit(R"((?m)^\[[^\]\n]+ ([0-9a-f]{7,40}\] .*)$)");
  if (tool.text.empty()) return;
  if (tool.text.contains("git ")) {
    for (const ByteRange& line : kCommit.find_all(output)) {
      std::string commit = shortened(trim(line.of(output)), kLongestExcerpt);
      if (const std::size_t bracket = commit.find(']'); bracket != std::string::npos)
        commit[bracket] = ':';
      tool.text += "\nCommit " + commit;
    }
  }
  if (has_failed) tool.text += fmt("\nFailed: {}", error_excerpt(output));
}

std::vector<std::string> patched_paths(std::string_view patch) {
  static const Regex kFile(R"((?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$)");
  std::vector<std::string> paths;
  for (const ByteRange& path : kFile.find_all(patch)) paths.emplace_back(trim(path.of(patch)));
  return paths;
}

Record inline_image(Record context, std::string_view media_type, std::string_view base64) {
  const std::string name = "image." + std::string(media_type.substr(media_type.find('/') + 1));
  return attached_file(std::move(context), name, from_base64(base64).value_or(""));
}

bool Echoes::is_echo(std::size_t stream, std::string_view text) {
  auto& counts = seen_[collapse_space(text)];
  const int most = std::ranges::max(counts);
  return ++counts.at(stream) <= most;
}

}  // namespace keepstone
