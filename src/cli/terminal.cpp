#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unicode/uchar.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/places.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::size_t kWidestText = 110;

// Indexed by Tone.
constexpr std::array<std::string_view, 8> kCodes = {"", "1", "2", "36", "1;33", "32", "33", "1;31"};

/// Includes the characters that make text display in another order than it is stored.
bool is_dangerous(char32_t c) {
  return (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7F && c < 0xA0) ||
         (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::size_t columns_of(std::string_view painted) {
  std::size_t columns = 0;
  for (std::size_t at = 0; at < painted.size();) {
    const auto c = static_cast<UChar32>(next_character(painted, at));
    const std::int32_t width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
    if (c == '\x1B') {
      at = std::min(painted.find('m', at), painted.size() - 1) + 1;
    } else if (u_charType(c) != U_NON_SPACING_MARK) {
      columns += width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
    }
  }
  return columns;
}

Terminal::Terminal(std::FILE* stream, std::string_view color)
    : stream_(stream),
      is_interactive_(isatty(fileno(stream)) == 1 && environment("TERM") != "dumb"),
      has_color_(color == "always" ||
                 (color == "auto" && is_interactive_ && !environment("NO_COLOR"))) {
  winsize size{};
  if (!is_interactive_) return;
  const bool is_known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  width_ = std::min<std::size_t>(is_known ? size.ws_col : 80, kWidestText);
}

std::string Terminal::paint(std::string_view text, Tone tone) const {
  constexpr char32_t kControlPictures = 0x2400;
  std::string safe;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (c == '\r' && text.substr(at).starts_with('\n')) continue;
    if (c == '\f') {
      safe += '\n';
      continue;
    }
    const char32_t symbol = c < 0x20 ? kControlPictures + c : kReplacementCharacter;
    append_character(safe, is_dangerous(c) ? symbol : c);
  }
  if (!has_color_ || tone == Tone::plain || safe.empty()) return safe;
  return fmt("\x1B[{}m{}\x1B[0m", kCodes[std::to_underlying(tone)], safe);
}

bool Terminal::write(std::string_view painted) const {
  return std::fwrite(painted.data(), 1, painted.size(), stream_) == painted.size() &&
         std::fflush(stream_) == 0;
}

void Terminal::note(std::string_view notice) const {
  write(wrap(paint("Note: ", Tone::warning) + paint(notice), 0, width_));
}

void Terminal::complain(std::string_view message) const {
  write(wrap(paint("Error: ", Tone::bad) + paint(message), 0, width_));
}

std::string wrap(std::string_view painted, std::size_t indent, std::size_t width) {
  const std::string margin(indent, ' ');
  std::string out = margin;
  std::size_t column = indent;
  while (!painted.empty()) {
    const std::size_t end = std::min(painted.find_first_of(" \n"), painted.size());
    const std::size_t columns = width == 0 ? 0 : columns_of(painted.substr(0, end));
    if (width != 0 && column > indent && column + columns >= width) {
      if (out.ends_with(' ')) out.pop_back();
      out += "\n" + margin;
      column = indent;
    }
    out += painted.substr(0, end + 1);
    column += columns + 1;
    painted.remove_prefix(std::min(end + 1, painted.size()));
    if (out.ends_with('\n')) {
      if (!painted.starts_with('\n')) out += margin;
      column = indent;
    }
  }
  return out + "\n";
}

}  // namespace keepstone
