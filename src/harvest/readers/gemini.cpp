#include "harvest/readers/gemini.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace keepstone {
namespace {

/// Prompts without a link are one conversation until a pause this long.
constexpr Time kLongestPause = 30 * kMinute;

/// Each is followed by a space, which may be a no-break one.
constexpr auto kPromptPrefixes = std::to_array<std::string_view>(
    {"Prompted", "Asked", "Live Prompt",
     "Eingegebener Prompt:", "Prompt :", "Prompt\u00A0:", "Prompt:", "送信したメッセージ:"});
constexpr auto kNotPrompts = std::to_array<std::string_view>(
    {"Gave feedback", "Selected preferred draft", "Used an Assistant feature", "Used Gemini Apps",
     "Created Gemini Canvas", "Feedback gegeben", "Bevorzugten Entwurf", "Gemini Canvas"});

std::string_view prompt_in(std::string_view title) {
  for (const std::string_view prefix : kPromptPrefixes) {
    if (!title.starts_with(prefix)) continue;
    const std::string_view rest = title.substr(prefix.size());
    if (rest.empty() || rest.starts_with(' ') || rest.starts_with("\u00A0")) return trim(rest);
  }
  return title;
}

}  // namespace

std::unexpected<Error> no_gemini_chats() {
  return fail(Errc::not_found,
              "it holds no Gemini chats. In Google Takeout they are under \"My Activity\", then "
              "\"Gemini Apps\", and not under \"Gemini\".");
}

Result<void> GeminiHistory::add(const GeminiActivity& activity) {
  if (std::ranges::any_of(kNotPrompts,
                          [&](auto start) { return activity.title.starts_with(start); }))
    return {};
  if (!spool_) spool_ = TRY(File::temporary());
  std::string bytes;
  put_string(bytes, prompt_in(trim(activity.title)));
  put_string(bytes, activity.answer);
  put_string(bytes, activity.link.substr(activity.link.rfind('/') + 1));
  for (const std::string& file : activity.files) put_string(bytes, file);
  entries_.push_back({activity.time, spooled_, bytes.size()});
  spooled_ += std::ssize(bytes);
  return spool_->write(bytes);
}

Result<void> GeminiHistory::finish() {
  if (!spool_) return no_gemini_chats();
  std::ranges::reverse(entries_);
  std::ranges::stable_sort(entries_, {}, &Entry::time);
  std::string unlinked = "undated";
  std::optional<Time> last;
  for (const Entry& entry : entries_) {
    std::string bytes(entry.size, '\0');
    TRY(spool_->read_at(entry.offset, bytes));
    ByteReader in(bytes);
    Record prompt{.text = std::string(in.string()), .role = "user"};
    const std::string_view answer = in.string();
    prompt.conversation_id = in.string();
    if (entry.time) prompt.time = WrittenTime{.wall_clock = *entry.time, .offset = 0};
    if (prompt.conversation_id.empty()) {
      if (entry.time && (!last || *entry.time - *last > kLongestPause))
        unlinked = format_time(*entry.time);
      prompt.conversation_id = unlinked;
      last = entry.time;
    }
    Record reply = prompt;
    reply.role = "assistant";
    reply.text = answer;
    if (entry.time) {
      // To the second and without spacing, which is what the two forms agree on.
      prompt.identity = fmt("{} {}", *entry.time / kSecond, collapse_space(prompt.text));
      reply.identity = "answer " + prompt.identity;
    }
    while (!in.at_end()) prompt.assets.emplace_back(in.string());
    TRY(reading_->add(std::move(prompt), "a prompt"));
    TRY(reading_->add(std::move(reply), "an answer"));
  }
  return {};
}

}  // namespace keepstone
