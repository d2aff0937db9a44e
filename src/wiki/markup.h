#pragma once

#include <string>
#include <string_view>
#include <vector>

// The little of Markdown that pages need.

namespace keepstone {

/// On one line, without control characters or those that change the direction of writing.
[[nodiscard]] std::string one_line(std::string_view text);

/// Reads as `line`, and can be no link, heading, citation, tag or HTML. A reader may still make a
/// link of an e-mail address.
[[nodiscard]] std::string escape_markdown(std::string_view line);

/// A line as it reads: its links as their labels, and without escapes.
[[nodiscard]] std::string unescape_markdown(std::string_view line);

/// Never empty, and safe in a `[[link]]` and as a file's name on any system.
[[nodiscard]] std::string safe_page_name(std::string_view name);

/// `[[name|label]]`. The label is left out if it adds nothing, and the link comes after a label
/// that it could not hold.
[[nodiscard]] std::string wiki_link(std::string_view name, std::string_view label);

/// The pages that a text links to, outside code: without labels, headings or ".md", and without
/// the other kinds of file that Obsidian opens.
[[nodiscard]] std::vector<std::string> links_in(std::string_view markdown);

[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace keepstone
