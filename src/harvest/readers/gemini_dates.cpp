#include <algorithm>
#include <array>

#include "base/regex.h"
#include "harvest/readers/gemini.h"

namespace keepstone {
namespace {

/// How each month starts, without accents, in English, German, French, Spanish, Portuguese,
/// Italian, Dutch, Polish, Turkish, Indonesian, Russian and the Nordic languages.
constexpr std::array<std::string_view, 12> kMonths = {" jan ene gen sty oca янв ",
                                                      " feb fev lut sub фев ",
                                                      " mar mrz mrt maa мар ",
                                                      " apr avr abr kwi nis апр ",
                                                      " may mai mag mei maj мая маи ",
                                                      " jun juin giu cze haz июн ",
                                                      " jul juil lug lip tem июл ",
                                                      " aug aou ago sie agu авг ",
                                                      " sep set wrz eyl сен ",
                                                      " oct okt out ott paz eki окт ",
                                                      " nov lis kas ноя ",
                                                      " dec dez dic gru ara des дек "};

/// What Google means by the abbreviations that are ambiguous in general, or translated.
constexpr auto kZones = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"cst", "-06:00"},  {"ist", "+05:30"},  {"akst", "-09:00"}, {"akdt", "-08:00"},
     {"hst", "-10:00"},  {"ast", "-04:00"},  {"adt", "-03:00"},  {"awst", "+08:00"},
     {"acst", "+09:30"}, {"acdt", "+10:30"}, {"wib", "+07:00"},  {"pht", "+08:00"},
     {"myt", "+08:00"},  {"ict", "+07:00"},  {"sast", "+02:00"}, {"trt", "+03:00"},
     {"art", "-03:00"},  {"cot", "-05:00"},  {"oez", "+02:00"},  {"oesz", "+03:00"}});

int month_named(std::string_view word) {
  for (const int letters : {4, 3}) {
    std::size_t end = 0;
    for (int i = 0; i < letters && end < word.size(); ++i) next_character(word, end);
    const std::string start = fmt(" {} ", word.substr(0, end));
    const auto* month = std::ranges::find_if(
        kMonths, [&](std::string_view names) { return names.contains(start); });
    if (month != kMonths.end()) return static_cast<int>(month - kMonths.begin()) + 1;
  }
  return 0;
}

/// "2026-1-5" from the part of the line that is not the time of day.
std::string date_in(std::string_view text) {
  static const Regex kPart(R"([0-9]+|(?u:\p{L}+))");
  std::vector<std::string_view> numbers;
  int month = 0;
  for (const ByteRange& range : kPart.find_all(text)) {
    const std::string_view part = range.of(text);
    if (parse_integer(part)) numbers.push_back(part);
    month = std::max(month, month_named(part));
  }
  const bool year_first = !numbers.empty() && numbers.front().size() == 4;
  if (year_first) std::ranges::reverse(numbers);
  if (numbers.size() == 2 && month != 0) return fmt("{}-{}-{}", numbers[1], month, numbers[0]);
  // English spells its months here, so numbers alone have the month in the middle.
  return numbers.size() == 3 ? fmt("{}-{}-{}", numbers[2], numbers[1], numbers[0]) : "";
}

}  // namespace

std::optional<Time> parse_activity_date(std::string_view line) {
  static const Regex kClock(R"((?:^|[^0-9.])([0-9]{1,2}[:.][0-9]{2}[:.][0-9]{2})(?:[^0-9]|$))");
  static const Regex kAfternoon(R"(\bp\.? ?m\b|下午|晚上|午後|오후)");
  static const Regex kMorning(R"(\ba\.? ?m\b|上午|凌晨|午前|오전)");
  const std::string text = collapse_space(fold_accents(line));
  const auto clock = kClock.find(text);
  const std::size_t last_space = text.rfind(' ');
  if (!clock || last_space == std::string::npos || last_space < clock->end) return std::nullopt;

  std::string time(clock->of(text));
  std::ranges::replace(time, '.', ':');
  if (kAfternoon.find(text)) time += " pm";
  if (kMorning.find(text)) time += " am";
  std::string zone = text.substr(last_space + 1);
  if (const std::size_t minus = zone.find("−"); minus != std::string::npos)
    zone.replace(minus, 3, "-");
  if (const auto* named =
          std::ranges::find(kZones, zone, [](const auto& entry) { return entry.first; });
      named != kZones.end()) {
    zone = named->second;
  }
  const std::string date =
      date_in(text.substr(0, clock->begin).append(ByteRange{clock->end, last_space}.of(text)));
  const auto parsed = parse_time(fmt("{} {} {}", date, time, zone), DateOrder::day_first);
  return parsed && parsed->offset ? std::optional(parsed->instant()) : std::nullopt;
}

}  // namespace keepstone
