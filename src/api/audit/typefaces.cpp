#include "api/audit/typefaces.h"

#include <hpdf_doc.h>
#include <hpdf_font.h>
#include <unicode/ubidi.h>
#include <unicode/unistr.h>
#include <unicode/ushape.h>

#include <ranges>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::array kSystemFonts = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                     "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                     "/usr/share/fonts/TTF/DejaVuSans.ttf",
                                     "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
                                     "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
                                     "/System/Library/Fonts/Supplemental/Arial Unicode.ttf"};

/// Zero if Windows-1252, which is what Helvetica has, lacks it.
char in_helvetica(char32_t letter) {
  constexpr std::u32string_view kFrom80 = U"€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";
  if ((letter >= 0x20 && letter < 0x7F) || (letter >= 0xA0 && letter <= 0xFF))
    return static_cast<char>(letter);
  const std::size_t at = kFrom80.find(letter);
  return at == std::u32string_view::npos ? '\0' : static_cast<char>(0x80 + at);
}

bool can_draw(HPDF_Font font, char32_t letter) {
  // libharu stops at 16 bits, and the scripts of India and Tibet are wrong unless they are shaped.
  if (letter < 0x20 || letter > 0xFFFF || (letter >= 0x900 && letter <= 0xDFF) ||
      (letter >= 0xF00 && letter <= 0xFFF))
    return false;
  return HPDF_TTFontDef_GetGlyphid(static_cast<HPDF_FontAttr>(font->attr)->fontdef,
                                   static_cast<HPDF_UINT16>(letter)) != 0;
}

/// libharu's own map from codes to characters is malformed, so readers warn or cannot copy the
/// text. The codes are Unicode already.
void map_to_unicode(HPDF_Doc document, HPDF_Font font) {
  std::string map =
      "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
      "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
      "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
      "1 begincodespacerange <0000> <FFFF> endcodespacerange\n";
  for (int row = 0; row <= 0xFF; ++row) {
    if (row < 0xD8 || row > 0xDF)
      map += fmt("1 beginbfrange <{0:02X}00> <{0:02X}FF> <{0:02X}00> endbfrange\n", row);
  }
  map += "endcmap CMapName currentdict /CMap defineresource pop end end\n";
  HPDF_Dict stream = HPDF_DictStream_New(document->mmgr, document->xref);
  if (stream == nullptr) return;
  stream->filter = HPDF_STREAM_FILTER_FLATE_DECODE;
  HPDF_Stream_WriteStr(stream->stream, map.c_str());
  HPDF_Dict_Add(font, "ToUnicode", stream);
}

/// With Arabic joined, and what runs from the right turned round.
std::string in_drawing_order(std::string_view line) {
  if (is_ascii(line)) return std::string(line);
  const icu::UnicodeString typed = icu::UnicodeString::fromUTF8(line);
  const int room = (typed.length() * 2) + 2;
  std::u16string shaped(static_cast<std::size_t>(room), u'\0');
  std::u16string drawn = shaped;
  UErrorCode status = U_ZERO_ERROR;
  int length = u_shapeArabic(typed.getBuffer(), typed.length(), shaped.data(), room,
                             U_SHAPE_LETTERS_SHAPE, &status);
  const icu::LocalUBiDiPointer order(ubidi_open());
  ubidi_setPara(order.getAlias(), shaped.data(), length, UBIDI_LTR, nullptr, &status);
  length = ubidi_writeReordered(order.getAlias(), drawn.data(), room,
                                UBIDI_DO_MIRRORING | UBIDI_REMOVE_BIDI_CONTROLS, &status);
  if (U_FAILURE(status) != 0) return std::string(line);
  std::string text;
  return icu::UnicodeString(drawn.data(), length).toUTF8String(text);
}

}  // namespace

Typefaces::Typefaces(HPDF_Doc document)
    : document_(document),
      regular_(HPDF_GetFont(document, "Helvetica", "WinAnsiEncoding")),
      bold_(HPDF_GetFont(document, "Helvetica-Bold", "WinAnsiEncoding")) {
  HPDF_UseUTFEncodings(document);
}

bool Typefaces::load(const Path& font) {
  if (!path_exists(font) || HPDF_GetError(document_) != HPDF_OK) return false;
  const char* name = HPDF_LoadTTFontFromFile(document_, font.c_str(), HPDF_TRUE);
  HPDF_Font loaded = name == nullptr ? nullptr : HPDF_GetFont(document_, name, "UTF-8");
  HPDF_ResetError(document_);
  if (loaded == nullptr) return false;
  map_to_unicode(document_, loaded);
  loaded_.push_back(loaded);
  return true;
}

Result<void> Typefaces::prefer(const Path& font) {
  if (load(font)) return {};
  return fail(Errc::invalid_input,
              "{} is not a TrueType font that may be embedded. Name a .ttf file, or leave --font "
              "out.",
              font.string());
}

HPDF_Font Typefaces::font_for(std::u32string_view letters) {
  for (std::size_t i = 0;; ++i) {
    while (i == loaded_.size() && system_fonts_tried_ < kSystemFonts.size())
      load(kSystemFonts[system_fonts_tried_++]);
    if (i == loaded_.size()) return nullptr;
    if (std::ranges::all_of(letters, [&](char32_t each) { return can_draw(loaded_[i], each); }))
      return loaded_[i];
  }
}

std::vector<TypeRun> Typefaces::set(std::string_view line, bool is_bold) {
  std::vector<TypeRun> runs;
  const auto bytes_in = [&](HPDF_Font font) -> std::string& {
    if (runs.empty() || runs.back().font != font) runs.push_back({font});
    return runs.back().bytes;
  };
  HPDF_Font plain = is_bold ? bold_ : regular_;
  const std::string text = in_drawing_order(line);
  for (std::size_t at = 0; at < text.size();) {
    std::u32string word(1, next_character(text, at));
    while (word != U" " && at < text.size() && text[at] != ' ') word += next_character(text, at);
    // A word looks best in one font.
    HPDF_Font whole = std::ranges::all_of(word, in_helvetica) ? nullptr : font_for(word);
    for (const char32_t letter : word) {
      if (whole == nullptr && in_helvetica(letter) != '\0') {
        bytes_in(plain) += in_helvetica(letter);
      } else if (HPDF_Font font = whole != nullptr ? whole : font_for({&letter, 1})) {
        append_character(bytes_in(font), letter);
      } else {
        bytes_in(plain) += fmt("[U+{:04X}]", static_cast<std::uint32_t>(letter));
        lacks_letters_ = true;
      }
    }
  }
  return runs;
}

}  // namespace keepstone
