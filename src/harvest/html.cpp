#include "harvest/html.h"

#include <libxml/HTMLparser.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kUnseen =
    " script style noscript template svg nav iframe button select textarea dialog ";
constexpr std::string_view kParagraphs =
    " p blockquote table section article header main aside figure hr dl details h1 h2 h3 h4 h5 h6 ";
constexpr std::string_view kLines = " div tr dt dd caption figcaption summary footer li ul ol ";

bool is_among(std::string_view names, std::string_view name) {
  return names.contains(" " + std::string(name) + " ");
}

std::string_view view_of(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::optional<std::string_view> attribute(const xmlChar** attributes, std::string_view name) {
  for (; attributes != nullptr && *attributes != nullptr; attributes += 2) {
    if (view_of(attributes[0]) == name) return view_of(attributes[1]);
  }
  return std::nullopt;
}

bool is_unseen(std::string_view name, const xmlChar** attributes) {
  std::string style = fold_case(attribute(attributes, "style").value_or(""));
  std::erase(style, ' ');
  return is_among(kUnseen, name) || attribute(attributes, "hidden") ||
         attribute(attributes, "role") == "navigation" || style.contains("display:none") ||
         style.contains("visibility:hidden");
}

/// Takes the parser's events. A tree would limit the depth, and drop the text below it.
class TextBuilder {
 public:
  void open(std::string_view name, const xmlChar** attributes) {
    if (name == "input" && attribute(attributes, "type") == "password")
      page_.asks_for_password = true;
    // A quotation's footer names its author. A page's is boilerplate.
    if (unseen_depth_ > 0 || is_unseen(name, attributes) ||
        (name == "footer" && quote_depth_ == 0)) {
      ++unseen_depth_;
      return;
    }
    break_around(name);
    if (name == "title") in_title_ = true;
    if (name == "main" && main_.begin == main_.end) main_ = {text_.size(), text_.size()};
    if (name == "br") text_ += '\n';
    if (name == "sup") text_ += '^';
    if (name == "blockquote") ++quote_depth_;
    if (name == "tr") cells_in_row_ = 0;
    if (name == "ul") lists_.push_back(0);
    if (name == "ol")
      lists_.push_back(std::clamp<std::int64_t>(
          attribute(attributes, "start").and_then(parse_integer).value_or(1), 1, INT32_MAX));
    if (name == "li") marker_ = list_marker();
    if (name.size() == 2 && name[0] == 'h' && name[1] >= '1' && name[1] <= '6') {
      marker_ = std::string(static_cast<std::size_t>(name[1] - '0'), '#') + " ";
    }
    if ((name == "td" || name == "th") && cells_in_row_++ > 0) text_ += " | ";
    if (name == "pre" && code_depth_++ == 0) {
      end_lines(2);
      text_ += "```\n";
    }
  }

  void close(std::string_view name) {
    if (unseen_depth_ > 0) {
      --unseen_depth_;
      return;
    }
    if (name == "title") in_title_ = false;
    if (name == "blockquote" && quote_depth_ > 0) --quote_depth_;
    if (name == "main") main_.end = text_.size();
    if ((name == "ul" || name == "ol") && !lists_.empty()) lists_.pop_back();
    const bool ends_code = name == "pre" && code_depth_ == 1;
    if (name == "pre" && code_depth_ > 0) --code_depth_;
    if (ends_code) {
      end_lines(1);
      text_ += "```\n\n";
    }
    if (name == "li" || name.starts_with('h')) marker_.clear();
    break_around(name);
  }

  void add(std::string_view characters) {
    if (unseen_depth_ > 0) return;
    if (in_title_ || code_depth_ > 0) {
      (in_title_ ? page_.title : text_) += characters;
      return;
    }
    for (const char c : characters) {
      if (c != ' ' && (c < '\t' || c > '\r')) {
        if (!marker_.empty()) text_ += std::exchange(marker_, {});
        text_ += c;
      } else if (!at_line_start() && !text_.ends_with(' ')) {
        text_ += ' ';
      }
    }
  }

  HtmlText finish() && {
    const std::string_view main =
        trim(std::string_view(text_)
                 .substr(0, main_.end)
                 .substr(std::min({main_.begin, main_.end, text_.size()})));
    page_.text = well_formed(main.empty() ? trim(text_) : main);
    page_.title = collapse_space(well_formed(page_.title));
    return std::move(page_);
  }

 private:
  [[nodiscard]] bool at_line_start() const { return text_.empty() || text_.ends_with('\n'); }

  std::string list_marker() {
    constexpr std::size_t kDeepestIndent = 8;
    if (lists_.empty()) return "- ";
    const std::string indent(2 * std::min(lists_.size() - 1, kDeepestIndent), ' ');
    return lists_.back() == 0 ? indent + "- " : fmt("{}{}. ", indent, lists_.back()++);
  }

  void break_around(std::string_view name) {
    if (is_among(kParagraphs, name)) end_lines(lists_.empty() ? 2 : 1);
    if (is_among(kLines, name)) end_lines(1);
  }

  void end_lines(std::size_t count) {
    if (text_.ends_with(' ')) text_.pop_back();
    while (!text_.empty() && !text_.ends_with(std::string_view("\n\n", count))) text_ += '\n';
  }

  HtmlText page_;
  std::string text_;
  /// Written before the next character, so that an empty item or heading leaves nothing.
  std::string marker_;
  ByteRange main_;
  /// The next number of each open list, or 0 for bullets.
  std::vector<std::int64_t> lists_;
  int cells_in_row_ = 0;
  int quote_depth_ = 0;
  int unseen_depth_ = 0;
  int code_depth_ = 0;
  bool in_title_ = false;
};

}  // namespace

HtmlText html_to_text(std::string_view html) {
  if (html.empty()) return {};
  htmlSAXHandler events{};
  events.startElement = [](void* builder, const xmlChar* name, const xmlChar** attributes) {
    static_cast<TextBuilder*>(builder)->open(view_of(name), attributes);
  };
  events.endElement = [](void* builder, const xmlChar* name) {
    static_cast<TextBuilder*>(builder)->close(view_of(name));
  };
  events.characters =
      events.ignorableWhitespace = [](void* builder, const xmlChar* text, int length) {
        static_cast<TextBuilder*>(builder)->add(
            {reinterpret_cast<const char*>(text), static_cast<std::size_t>(length)});
      };
  TextBuilder builder;
  const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser(
      htmlNewSAXParserCtxt(&events, &builder), htmlFreeParserCtxt);
  htmlCtxtReadMemory(parser.get(), html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
                     HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                         HTML_PARSE_HUGE | HTML_PARSE_IGNORE_ENC);
  return std::move(builder).finish();
}

bool looks_like_html(std::string_view start) {
  const std::string opening = fold_case(well_formed(trim(start).substr(0, 2000)));
  return opening.starts_with('<') &&
         (opening.contains("<!doctype html") || opening.contains("<html") ||
          opening.contains("<head>") || opening.contains("<body"));
}

std::string declared_charset(std::string_view text) {
  const std::string folded = fold_case(well_formed(text.substr(0, 2000)));
  const std::size_t key = folded.find("charset=");
  const std::size_t begin =
      key == std::string::npos ? key : folded.find_first_not_of("\"' ", key + 8);
  if (begin == std::string::npos) return {};
  const std::string name = folded.substr(begin, folded.find_first_of("\"'; />", begin) - begin);
  // Browsers read these two labels as Windows-1252, and so do the pages' authors.
  return name == "iso-8859-1" || name == "us-ascii" ? "windows-1252" : name;
}

}  // namespace keepstone
