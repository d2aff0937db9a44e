#include "harvest/decoding.h"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <memory>

namespace keepstone {
namespace {

using namespace std::string_view_literals;
using Converter = std::shared_ptr<UConverter>;

constexpr std::size_t kEncodingSample = 4096;
constexpr std::size_t kLongestCharacter = 4;

struct Mark {
  std::string_view bytes;
  const char* encoding;
};
constexpr auto kMarks = std::to_array<Mark>({{"\xEF\xBB\xBF"sv, ""},
                                             {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                             {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                             {"\xFF\xFE"sv, "UTF-16LE"},
                                             {"\xFE\xFF"sv, "UTF-16BE"}});

/// UTF-16 without a mark shows as a NUL in most bytes on one side, and almost none on the other.
std::optional<Mark> mark_of(std::string_view start) {
  for (const Mark& mark : kMarks) {
    if (start.starts_with(mark.bytes)) return mark;
  }
  start = start.substr(0, kEncodingSample);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == '\0' ? 1U : 0U;
  const auto [few, many] = std::ranges::minmax(zeros);
  if (many * 5 <= start.size() || few * 10 >= many) return std::nullopt;
  return Mark{"", zeros[1] == many ? "UTF-16LE" : "UTF-16BE"};
}

Converter open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  return {ucnv_open(name.c_str(), &status), ucnv_close};
}

/// Converts with ICU, which replaces what it cannot read.
class Transcoder {
 public:
  Transcoder(Stream& raw, Converter from) : raw_(&raw), from_(std::move(from)) {}

  Result<std::size_t> operator()(std::span<char> into) {
    char* out = into.data();
    while (out == into.data() && !has_ended_) {
      const std::string_view bytes = TRY(raw_->peek(1));
      const char* const start = bytes.empty() ? "" : bytes.data();
      const char* in = start;
      UChar* source = pivot_.data() + pivot_source_;
      UChar* target = pivot_.data() + pivot_target_;
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.get(), from_.get(), &out, into.data() + into.size(), &in,
                     start + bytes.size(), pivot_.data(), &source, &target,
                     pivot_.data() + pivot_.size(), 0, static_cast<UBool>(bytes.empty()), &status);
      pivot_source_ = source - pivot_.data();
      pivot_target_ = target - pivot_.data();
      raw_->consume(static_cast<std::size_t>(in - start));
      if (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR) {
        return fail(Errc::invalid_input, "its text cannot be decoded. Save it as UTF-8.");
      }
      has_ended_ = bytes.empty() && status != U_BUFFER_OVERFLOW_ERROR;
    }
    return static_cast<std::size_t>(out - into.data());
  }

 private:
  Stream* raw_;
  Converter from_;
  Converter to_ = open_converter("UTF-8");
  std::array<UChar, 1024> pivot_{};
  std::ptrdiff_t pivot_source_ = 0;
  std::ptrdiff_t pivot_target_ = 0;
  bool has_ended_ = false;
};

/// Passes UTF-8 through, and reads each other byte as Windows-1252. One stray byte thus does not
/// spoil a UTF-8 file, and a Windows file needs no look-ahead.
class Mender {
 public:
  Mender(Stream& raw, Reading& reading) : raw_(&raw), reading_(&reading) {}

  Result<std::size_t> operator()(std::span<char> into) {
    std::string_view bytes = TRY(raw_->peek(kLongestCharacter));
    // A byte may grow to three, and the last character may not have arrived whole.
    const bool is_last = bytes.size() < kLongestCharacter;
    const std::size_t limit =
        std::min(into.size() / 4, is_last ? bytes.size() : bytes.size() - kLongestCharacter + 1);
    if (const std::string_view part = bytes.substr(0, limit); is_ascii(part)) {
      run_ = 0;
      raw_->consume(part.size());
      return part.copy(into.data(), into.size());
    }
    std::string text;
    std::size_t at = 0;
    std::int64_t lines = 0;
    while (at < limit) {
      const std::size_t start = at;
      if (bytes[at] == '\n') ++lines;
      if (next_character(bytes, at) != kReplacementCharacter ||
          bytes.substr(start).starts_with("\uFFFD")) {
        text += bytes.substr(start, at - start);
        run_ = 0;
      } else if (at == bytes.size() && at - start > 1) {
        // The file was cut inside a character.
        append_character(text, kReplacementCharacter);
      } else {
        at = start + 1;
        TRY(read_as_windows(bytes[start], lines, text));
      }
    }
    raw_->consume(at);
    return text.copy(into.data(), into.size());
  }

 private:
  Result<void> read_as_windows(char byte, std::int64_t lines_ahead, std::string& text) {
    // Western text has an accent here and there. Other scripts have whole words of high bytes.
    constexpr int kWordLength = 4;
    constexpr int kMostWords = 2;
    const std::string place = fmt("line {}", raw_->line() + lines_ahead);
    if (++run_ == kWordLength && ++words_ > kMostWords) {
      return fail(Errc::invalid_input,
                  "{}: the text is neither UTF-8 nor Windows-1252. Save it as UTF-8, or name its "
                  "encoding, as in `--encoding shift_jis` or `--encoding windows-1251`.",
                  place);
    }
    if (!windows_) {
      windows_ = open_converter("windows-1252");
      reading_->warn(place, "not UTF-8, so it was read as Windows-1252; --encoding names another");
    }
    const char* in = &byte;
    UErrorCode status = U_ZERO_ERROR;
    append_character(
        text, static_cast<char32_t>(ucnv_getNextUChar(windows_.get(), &in, in + 1, &status)));
    return {};
  }

  Stream* raw_;
  Reading* reading_;
  Converter windows_;
  int run_ = 0;
  int words_ = 0;
};

}  // namespace

bool looks_like_text(std::string_view start) {
  if (mark_of(start)) return true;
  start = start.substr(0, kEncodingSample);
  // A crash can leave a run of NULs in a log of JSON lines.
  const std::size_t first = start.find_first_not_of(" \t\r\n\0"sv);
  if (first != std::string_view::npos && start.substr(first).starts_with("{\"")) return true;
  const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1A); };
  return static_cast<std::size_t>(std::ranges::count_if(start, is_control)) <=
         1 + (start.size() / 100);
}

Result<void> check_encoding(const std::string& name) {
  if (name.empty() || open_converter(name)) return {};
  return fail(Errc::usage,
              "--encoding is not one that Keepstone knows. Try a name such as windows-1251, "
              "shift_jis or gb18030.");
}

Result<ByteSource> decode(Stream& raw, Reading& reading) {
  const std::optional<Mark> mark = mark_of(TRY(raw.peek(kEncodingSample)));
  if (mark) raw.consume(mark->bytes.size());
  const std::string encoding = mark ? mark->encoding : reading.options.encoding;
  if (encoding.empty()) return Mender(raw, reading);
  TRY(check_encoding(encoding));
  return Transcoder(raw, open_converter(encoding));
}

}  // namespace keepstone
