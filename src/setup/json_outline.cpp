#include "setup/json_outline.h"

#include <charconv>

namespace keepstone {
namespace {

using Kind = Outline::Kind;

bool is_json_number(std::string_view word) {
  const auto take = [&](std::string_view choices) {
    const bool is_there = !word.empty() && choices.contains(word.front());
    if (is_there) word.remove_prefix(1);
    return is_there;
  };
  const auto take_digits = [&] {
    bool any = false;
    while (take("0123456789")) any = true;
    return any;
  };
  take("-");
  if (!take("0") && !take_digits()) return false;
  if (take(".") && !take_digits()) return false;
  if (take("eE")) {
    take("+-");
    if (!take_digits()) return false;
  }
  return word.empty();
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), at_(content_start(text)) {}

  Result<Outline> parse() {
    skip_gap();
    if (at_ == text_.size()) return Outline{};
    bool is_valid = read_entry();
    while (is_valid && !open_.empty()) {
      skip_gap();
      Outline::Node& container = outline_.nodes[open_.back()];
      const bool has_comma = container.children.empty() || last_child().comma;
      if (take(container.kind == Kind::mapping ? "}" : "]")) {
        container.tail = space_start_;
        container.value.end = at_;
        open_.pop_back();
      } else if (has_comma) {
        is_valid = open_.size() < Outline::kDeepest && read_entry();
      } else {
        last_child().comma = at_;
        is_valid = take(",");
      }
    }
    if (is_valid) skip_gap();
    if (is_valid && at_ == text_.size()) return std::move(outline_);
    return refuse_at(text_, at_, "this is not valid JSON. Mend the line and try again.");
  }

 private:
  Outline::Node& last_child() { return outline_.nodes[outline_[open_.back()].children.back()]; }

  bool take(std::string_view expected) {
    const bool is_there = text_.substr(at_).starts_with(expected);
    if (is_there) at_ += expected.size();
    return is_there;
  }

  /// Skips white space and comments.
  void skip_gap() {
    follows_line_comment_ = false;
    while (true) {
      space_start_ = at_;
      at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("//")) {
        at_ = end_of_line(text_, at_);
      } else if (rest.starts_with("/*") && rest.substr(2).contains("*/")) {
        at_ += rest.find("*/", 2) + 2;
      } else {
        return;
      }
      follows_line_comment_ = rest.starts_with("//");
    }
  }

  std::optional<char32_t> read_code_unit() {
    const std::string_view digits = text_.substr(at_, 4);
    std::uint32_t unit = 0;
    const char* const first = std::to_address(digits.begin());
    if (std::from_chars(first, first + digits.size(), unit, 16).ptr - first != 4) return {};
    at_ += 4;
    return unit;
  }

  bool read_escape(std::string& into) {
    if (!take("u")) {
      const std::size_t which = std::string_view("\"\\/bfnrt").find(text_.substr(at_, 1));
      if (at_ == text_.size() || which == std::string_view::npos) return false;
      into += std::string_view("\"\\/\b\f\n\r\t")[which];
      ++at_;
      return true;
    }
    std::optional<char32_t> unit = read_code_unit();
    if (!unit) return false;
    if (const std::size_t after = at_; *unit >> 10 == 0x36 && take("\\u")) {
      if (const auto low = read_code_unit(); low && *low >> 10 == 0x37) {
        unit = 0x10000 + ((*unit & 0x3FF) << 10) + (*low & 0x3FF);
      } else {
        at_ = after;
      }
    }
    // JavaScript writes half a surrogate pair when it cuts a string short.
    append_character(into, *unit >> 11 == 0x1B ? kReplacementCharacter : *unit);
    return true;
  }

  bool read_string(std::string& into) {
    if (!take("\"")) return false;
    while (at_ < text_.size() && static_cast<unsigned char>(text_[at_]) >= ' ') {
      const char c = text_[at_++];
      if (c == '"') return true;
      if (c != '\\') {
        into += c;
      } else if (!read_escape(into)) {
        return false;
      }
    }
    return false;
  }

  /// Reads any key, then a scalar or an opening bracket.
  bool read_entry() {
    Outline::Node node{
        .begin = at_, .lead = space_start_, .follows_line_comment = follows_line_comment_};
    if (!open_.empty() && outline_[open_.back()].kind == Kind::mapping) {
      if (!read_string(node.key)) return false;
      skip_gap();
      if (!take(":")) return false;
      skip_gap();
    }
    node.value.begin = at_;
    if (take("{")) {
      node.kind = Kind::mapping;
    } else if (take("[")) {
      node.kind = Kind::list;
    } else if (take("null")) {
      node.kind = Kind::null;
    } else if (text_.substr(at_).starts_with('"')) {
      node.kind = Kind::string;
      if (!read_string(node.scalar)) return false;
    } else {
      node.scalar = text_.substr(at_, text_.find_first_of(",]}/ \t\r\n", at_) - at_);
      if (node.scalar != "true" && node.scalar != "false" && !is_json_number(node.scalar)) {
        return false;
      }
      at_ += node.scalar.size();
    }
    node.value.end = at_;
    const bool opens = node.kind == Kind::mapping || node.kind == Kind::list;
    const std::size_t index = outline_.add(std::move(node), open_);
    if (opens) open_.push_back(index);
    return true;
  }

  std::string_view text_;
  std::size_t at_;
  std::size_t space_start_ = 0;
  bool follows_line_comment_ = false;
  Outline outline_;
  std::vector<std::size_t> open_;
};

}  // namespace

Result<Outline> outline_json(std::string_view text) { return Parser(text).parse(); }

}  // namespace keepstone
