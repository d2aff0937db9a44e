#include "cli/render_wiki.h"

#include "base/regex.h"
#include "base/text.h"
#include "cli/render_item.h"
#include "cli/render_parts.h"
#include "wiki/markup.h"
#include "wiki/subjects.h"

namespace keepstone {
namespace {

/// Indexed by `PageSort`.
constexpr std::array<std::string_view, kPageSortNames.size()> kGroups = {
    "You",    "Patterns", "Months",    "Weeks", "Days", "People and things",
    "Topics", "Other",    "Your pages"};

std::string page_list(const Json& pages, const Terminal& out) {
  std::string text;
  if (!out.is_interactive()) {
    for (const Json& page : pages) text += out.paint(text_at(page, "name")) + "\n";
    return text;
  }
  for (std::size_t sort = 0; sort < kGroups.size(); ++sort) {
    std::vector<std::string_view> names;
    for (const Json& page : pages) {
      if (text_at(page, "sort") == kPageSortNames[sort]) names.push_back(text_at(page, "name"));
    }
    if (names.empty()) continue;
    text += paragraph(kGroups[sort], out, Tone::strong) +
            wrap(out.paint(join(names, " · ")), 2, out.width());
  }
  return text;
}

std::string painted_line(std::string_view line, const Terminal& out) {
  static const Regex kMarkup(R"(\\[[:punct:]]|\*\*|\[\[[^\[\]]+\]\]|\[[0-9A-Z]{10}\])");
  std::string text;
  std::size_t done = 0;
  for (const ByteRange& range : kMarkup.find_all(line)) {
    const std::string_view markup = range.of(line);
    text += out.paint(ByteRange{done, range.begin}.of(line));
    done = range.end;
    if (markup.starts_with("[[")) {
      text += out.paint(unescape_markdown(markup), Tone::id);
    } else if (markup != "**") {
      text += out.paint(unescape_markdown(markup), markup[0] == '[' ? Tone::faint : Tone::plain);
    }
  }
  return text + out.paint(line.substr(done));
}

std::string whole_page(const Json& page, const Terminal& out) {
  const std::string_view markdown = text_at(page, "markdown");
  if (!out.is_interactive()) return out.paint(markdown) + "\n";
  std::string text;
  for (const std::string_view line : lines_of(markdown)) {
    if (line.starts_with("# ") || line.starts_with("## ")) {
      text += paragraph(unescape_markdown(line.substr(line.find(' ') + 1)), out, Tone::strong);
    } else if (line.starts_with("- ") && !trim(line.substr(2)).empty()) {
      text += wrap(painted_line(line.substr(2), out), 2, out.width()).replace(0, 1, "-");
    } else {
      text += line.empty() ? "\n" : wrap(painted_line(line, out), 0, out.width());
    }
  }
  return text;
}

/// Such as "2 sentences added", for each count that is not zero.
std::vector<std::string> changes_in(const Json& reply, std::initializer_list<const char*> keys) {
  std::vector<std::string> changes;
  for (const char* key : keys) {
    if (const std::int64_t count = number_at(reply, key); count > 0)
      changes.push_back(fmt("{} {}", counted(count, "sentence"), key));
  }
  if (reply.value("notes_changed", false)) changes.emplace_back("your text saved");
  return changes;
}

std::string history(const Json& versions, const Terminal& out) {
  std::string text;
  for (const Json& version : versions) {
    const std::vector<std::string> changes = changes_in(version, {"added", "removed"});
    text += fmt("{}  {}  {:<13}  {}\n",
                out.paint(fmt("{:>3}", number_at(version, "version")), Tone::id),
                local_time(text_at(version, "at")),
                text_at(version, "by") == "owner" ? "you" : "consolidation",
                changes.empty() ? "rearranged" : join(changes, ", "));
  }
  return text;
}

std::string health(const Json& reply, const Terminal& out) {
  const Json& coverage = reply["coverage"];
  const Json& freshness = reply["freshness"];
  const Json& gaps = reply["gaps"];
  const auto if_any = [](std::int64_t count, std::string_view noun, std::string_view rest) {
    return count == 0 ? "" : fmt("{}{}", counted(count, noun), rest);
  };
  const std::string_view rewritten = text_at(freshness, "rewritten_at");
  std::string text =
      row("Pages", with_commas(number_at(reply, "page_count")), out) +
      row("Coverage",
          fmt("{} of {} on a page", with_commas(number_at(coverage, "on_a_page")),
              counted(number_at(coverage, "facts"), "fact")),
          out) +
      row("Struck out", if_any(number_at(coverage, "struck"), "fact", ""), out) +
      row("Rewritten", rewritten.empty() ? "never" : local_time(rewritten), out) +
      row("Not read yet",
          if_any(number_at(freshness, "unread"), "item", ". Run `keepstone consolidate`."), out) +
      row("On no page",
          if_any(number_at(gaps, "on_no_page"), "fact", ". Run `keepstone consolidate`."), out) +
      row("Contested", if_any(number_at(gaps, "contested"), "fact", ". See `keepstone review`."),
          out) +
      row("Nothing on", join(gaps.value("silent_topics", std::vector<std::string>()), ", "), out) +
      row("Broken links", with_commas(number_at(gaps, "broken_links")), out);
  for (const Json& link : reply["broken_links"])
    text += out.paint(fmt("  {}: [[{}]]\n", text_at(link, "page"), text_at(link, "link")));
  return text;
}

}  // namespace

std::string render_wiki(const Json& reply, const Terminal& out) {
  if (reply.contains("markdown")) return whole_page(reply, out);
  if (reply.contains("pages")) return page_list(reply["pages"], out);
  if (reply.contains("versions")) return history(reply["versions"], out);
  if (reply.contains("coverage")) return health(reply, out);
  if (reply.contains("exported")) {
    const std::int64_t removed = number_at(reply, "removed");
    return paragraph(
        fmt("Exported {} and {} to {}.{}", counted(number_at(reply, "exported"), "page"),
            counted(number_at(reply, "sources"), "source"), text_at(reply, "folder"),
            removed == 0 ? "" : fmt(" Removed {} of the export before.", counted(removed, "file"))),
        out);
  }
  if (reply.contains("warnings")) {
    return paragraph(fmt("Adopted {} ({} updated), {} unchanged, {} skipped.",
                         counted(number_at(reply, "added"), "page"),
                         with_commas(number_at(reply, "updated")),
                         with_commas(number_at(reply, "unchanged")),
                         with_commas(number_at(reply, "skipped"))),
                     out) +
           bullets(reply["warnings"], out);
  }
  const std::vector<std::string> changes = changes_in(reply, {"struck", "restored", "corrected"});
  return paragraph(
      fmt("{}: {}.", text_at(reply, "name"), changes.empty() ? "no change" : join(changes, ", ")),
      out);
}

}  // namespace keepstone
