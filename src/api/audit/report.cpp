#include "api/audit/report.h"

#include <ranges>

#include "api/audit/points.h"
#include "api/audit/sheet.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostRowsInATable = 40;
constexpr std::size_t kLongestPrintedName = 80;
constexpr Ink kGapInk{0.70F, 0.20F, 0.10F};

SheetCell cell_for(Showing showing) {
  const std::array<SheetCell, 4> cells = {{{"Evidence", true, {0.10F, 0.44F, 0.30F}},
                                           {"Gap", true, kGapInk},
                                           {"Nothing yet", false, kFaintInk},
                                           {"Outside the log", false, kFaintInk}}};
  return cells[std::to_underlying(showing)];
}

SheetCell cell_for(std::int64_t count) {
  return {with_commas(count), false, count == 0 ? kFaintInk : kTextInk};
}

std::string shortened(std::string_view name) {
  std::size_t end = 0;
  for (std::size_t letters = 0; letters < kLongestPrintedName && end < name.size(); ++letters)
    next_character(name, end);
  return fmt("{}{}", name.substr(0, end), end < name.size() ? "…" : "");
}

std::string label_of(const std::string& who) {
  if (who == kUnknownCaller) return "No valid token";
  return who.empty() ? "The owner" : who;
}

std::string minute_of(Time time) { return format_time(time).substr(0, 16).replace(10, 1, " "); }

std::string period_of(const AuditEvidence& evidence) {
  const std::string end = minute_of(std::min(evidence.until.value_or(INT64_MAX), evidence.made_at));
  if (evidence.since == 0) return fmt("Everything on record, up to {} UTC", end);
  return fmt("{} to {} UTC", minute_of(evidence.since), end);
}

void print_particulars(Sheet& sheet, const AuditEvidence& evidence) {
  const LogEvidence& log = evidence.log;
  std::vector<SheetRow> rows;
  const auto add = [&](const char* label, std::string value) {
    if (!value.empty()) rows.push_back({{label, false, kFaintInk}, {std::move(value)}});
  };
  std::vector<std::string> minds = evidence.minds.read;
  minds.append_range(evidence.minds.unreadable);
  add("Owner", shortened(evidence.owner_name));
  add("Period", period_of(evidence));
  add("Minds", minds.empty() ? "None" : some_of(minds));
  add("Made", fmt("{} UTC, by Keepstone " KEEPSTONE_VERSION, minute_of(evidence.made_at)));
  if (log.ends.last > 0)
    add("Newest entry", fmt("No. {}, hash {}", with_commas(log.ends.last), to_hex(log.ends.head)));
  sheet.table({{"", 1}, {"", 6}}, rows);
}

void print_summary(Sheet& sheet, const AuditEvidence& evidence,
                   const std::vector<Article>& articles) {
  std::vector<SheetRow> overview;
  std::vector<SheetRow> gaps;
  for (const Article& article : articles) {
    SheetRow& row =
        overview.emplace_back(SheetRow{{article.label(), true}, {std::string(article.title)}});
    for (const Showing showing :
         {Showing::evidence, Showing::gap, Showing::no_activity, Showing::outside_the_log}) {
      const std::int64_t count =
          std::ranges::count(article.points, showing, &ArticlePoint::showing);
      row.push_back(count == 0 ? SheetCell{"–", false, kFaintInk} : cell_for(showing));
      if (count > 0) row.back().text = with_commas(count);
    }
    for (const ArticlePoint& point : article.points) {
      if (point.showing == Showing::gap)
        gaps.push_back({{article.label(), true}, {std::string(point.topic)}, {point.text}});
    }
  }
  std::int64_t calls = evidence.models.erased_calls;
  for (const InventoriedModel& model : evidence.models.models) calls += model.calls;
  sheet.figures({{with_commas(evidence.log.entries), "Log entries"},
                 {with_commas(calls), "Model calls"},
                 {with_commas(count_in(evidence.log.decisions, "refused")), "Refused calls"},
                 {with_commas(evidence.minds.erasures), "Erasures"},
                 {with_commas(std::ssize(gaps)), "Gaps"}});
  sheet.heading("Points examined");
  sheet.table({{"Article", 18},
               {"Subject", 32},
               {"Evidence", 13, true},
               {"Gaps", 10, true},
               {"Nothing yet", 15, true},
               {"Outside the log", 19, true}},
              overview);
  if (gaps.empty()) {
    sheet.heading("Gaps",
                  "None of the checks found a gap. Points marked \"Nothing yet\" or "
                  "\"Outside the log\" have no evidence either way.");
    return;
  }
  sheet.heading("Gaps");
  sheet.table({{"Article", 16}, {"Point", 21}, {"What is missing, and what to do", 63}}, gaps);
}

void print_article(Sheet& sheet, const Article& article) {
  const std::vector<SheetColumn> columns = {
      {"Point", 24}, {"Status", 15}, {"What the records show", 61}};
  std::vector<SheetRow> rows;
  rows.reserve(article.points.size());
  for (const ArticlePoint& point : article.points)
    rows.push_back({{std::string(point.topic), true}, cell_for(point.showing), {point.text}});
  sheet.make_room_for(columns, rows);
  sheet.heading(fmt("{} Article {}: {}", article.law == "GDPR" ? "GDPR" : "EU AI Act",
                    article.number, article.title),
                article.asks);
  sheet.table(columns, rows);
}

void print_listing(Sheet& sheet, const std::vector<SheetColumn>& columns,
                   std::vector<SheetRow> rows, std::string_view command) {
  const std::size_t more = rows.size() - std::min(rows.size(), kMostRowsInATable);
  rows.resize(rows.size() - more);
  sheet.table(columns, rows);
  if (rows.empty()) sheet.paragraph("None in this period.");
  if (more > 0)
    sheet.paragraph(fmt("And {} more: see \"keepstone {}\".", more, command), kFaintInk);
}

void print_callers(Sheet& sheet, const LogEvidence& log) {
  sheet.heading("Who read and wrote",
                "Calls that succeeded, by their effect, and calls that were refused. \"Managed\" "
                "counts changes to rights and settings. A caller whose name was erased appears as "
                "a pseudonym.");
  std::vector<SheetRow> rows;
  for (const auto& [who, caller] : log.callers) {
    SheetRow& row = rows.emplace_back(SheetRow{{label_of(who)}});
    for (const char* effect : {"read", "write", "erase", "manage"})
      row.push_back(cell_for(count_in(caller.done, effect)));
    row.push_back(cell_for(caller.refused));
    row.push_back({utc_day(caller.last), false, kTextInk});
  }
  print_listing(sheet,
                {{"Caller", 31},
                 {"Read", 11, true},
                 {"Wrote", 11, true},
                 {"Erased", 10, true},
                 {"Managed", 11, true},
                 {"Refused", 11, true},
                 {"Last call", 15, true}},
                std::move(rows), "audit");
}

void print_inventory(Sheet& sheet, const ModelInventory& inventory) {
  sheet.heading("Model inventory",
                "The models that the settings name now, and any other language model that was "
                "called in this period. Consolidation's and the assistant's calls to language "
                "models are logged one by one, and erased calls are not counted here. Cost is in "
                "the currency of the setting token_prices.");
  std::vector<SheetRow> rows;
  for (const InventoriedModel& model : inventory.models) {
    const SheetCell none{"–", false, kFaintInk};
    const bool was_called = model.calls > 0;
    rows.push_back(
        {{shortened(model.name) +
          (model.revision.empty() ? "" : fmt(" (rev.\u00A0{})", model.revision.substr(0, 8)))},
         {model.jobs.empty() ? "no longer set" : join(model.jobs, ", ")},
         {model.provider.empty() ? "this machine" : shortened(model.provider)},
         was_called ? cell_for(model.calls) : none,
         was_called ? cell_for(model.spent.input_tokens + model.spent.output_tokens) : none,
         was_called ? SheetCell{cost_of(model.spent)} : none});
  }
  print_listing(sheet,
                {{"Model", 34},
                 {"Used for", 16},
                 {"Runs on", 17},
                 {"Calls", 9, true},
                 {"Tokens", 13, true},
                 {"Cost", 11, true}},
                std::move(rows), "audit models");
}

void print_decisions(Sheet& sheet, const LogEvidence& log) {
  std::int64_t total = 0;
  for (const auto& [decision, count] : log.decisions) total += count;
  sheet.heading("Approvals and refusals",
                total > std::ssize(log.latest_decisions)
                    ? fmt("The newest {} of {}. \"keepstone audit --decisions\" lists them all.",
                          log.latest_decisions.size(), with_commas(total))
                    : "");
  std::vector<SheetRow> rows;
  for (const AuditEntry& entry : log.latest_decisions) {
    const Access& access = entry.access;
    std::string command(trim(fmt("{} {}", command_of(access), access.detail("kind"))));
    if (!access.about.empty()) command += ": " + shortened(access.about);
    const std::string_view decision = decision_of(access);
    rows.push_back(
        {cell_for(entry.number),
         {minute_of(access.at)},
         {label_of(access.who)},
         {command},
         {decision == "refused" ? fmt("refused ({})", access.outcome) : std::string(decision)}});
  }
  print_listing(
      sheet,
      {{"Entry", 9, true}, {"Time (UTC)", 17}, {"Caller", 19}, {"Call", 32}, {"Decision", 23}},
      std::move(rows), "audit --decisions");
}

}  // namespace

Result<PrintedReport> print_report(const AuditEvidence& evidence,
                                   const std::vector<Article>& articles, const Path& font,
                                   Task& task) {
  Canvas canvas = TRY(Canvas::open("Keepstone audit report", evidence.made_at, font));
  Sheet sheet(canvas);
  sheet.title("Audit report",
              "What Keepstone's records show, set against the EU AI Act and the GDPR");
  print_particulars(sheet, evidence);
  sheet.callout(
      "This report is evidence. It makes no claim of legal compliance, and is not legal advice.",
      "It was computed from the audit log and the minds' own events, and nobody independent has "
      "checked them. Articles 12, 14, 19 and 26 of the AI Act (Regulation (EU) 2024/1689) bind "
      "high-risk systems only, which a personal memory ordinarily is not. Whether they, Article 50 "
      "or the GDPR (Regulation (EU) 2016/679) apply depends on how it is used. Each article is "
      "summarised in plain words, not quoted.");
  print_summary(sheet, evidence, articles);
  if (canvas.pages() == 1) sheet.new_page();
  for (const Article& article : articles) print_article(sheet, article);
  if (evidence.log.entries > 0) sheet.new_page();
  print_callers(sheet, evidence.log);
  print_inventory(sheet, evidence.models);
  print_decisions(sheet, evidence.log);
  if (canvas.lacks_letters()) {
    sheet.paragraph(
        "A character that no available font could draw is shown as its Unicode "
        "number, in square brackets.",
        kFaintInk);
    task.notice(
        "Some characters of a name are printed as their Unicode numbers. --font FILE takes a "
        "TrueType font that has them.");
  }
  sheet.add_footers(fmt("Keepstone audit report, {}. Not a statement of legal compliance.",
                        utc_day(evidence.made_at)));
  return PrintedReport{TRY(canvas.finish()), static_cast<std::int64_t>(canvas.pages())};
}

}  // namespace keepstone
