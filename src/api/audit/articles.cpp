#include "api/audit/articles.h"

#include "api/audit/points.h"

namespace keepstone {

std::string utc_day(Time time) { return format_time(time).substr(0, 10); }

std::string cost_of(const Spending& spending) {
  if (!spending.cost) return "not priced";
  return *spending.cost == 0 ? "0" : fmt("{:.4f}", *spending.cost);
}

std::vector<Article> map_to_articles(const AuditEvidence& evidence) {
  const auto outside = [](std::string_view topic, const char* text) {
    return ArticlePoint{topic, Showing::outside_the_log, text};
  };
  // "Nothing was erased" must not seem to speak for a mind that is locked.
  const auto of_minds = [&](ArticlePoint point) {
    if (!evidence.minds.unreadable.empty())
      point.text += " This leaves out the minds that could not be read.";
    return point;
  };
  return {
      {"AI Act",
       12,
       "Record-keeping",
       "A high-risk system must allow events to be recorded automatically over its lifetime.",
       {point_on_logging(evidence), point_on_coverage(evidence), point_on_chain(evidence),
        of_minds(point_on_model_calls(evidence))}},
      {"AI Act",
       14,
       "Human oversight",
       "People must be able to understand and monitor a high-risk system, override its output, and "
       "stop it.",
       {of_minds(point_on_gate(evidence)), point_on_monitoring(evidence),
        of_minds(point_on_overrides(evidence)), point_on_stopping(evidence)}},
      {"AI Act",
       19,
       "Automatically generated logs",
       "The provider of a high-risk system keeps the logs under its control for at least six "
       "months, subject to data-protection law.",
       {point_on_retention(evidence), point_on_span(evidence), point_on_backups(evidence)}},
      {"AI Act",
       26,
       "Obligations of deployers",
       "Whoever uses a high-risk system professionally follows its instructions, assigns "
       "oversight, monitors it, informs the people affected, and keeps its logs for at least six "
       "months (see Article 19 above).",
       {point_on_grants(evidence), of_minds(point_on_remote_models(evidence)),
        outside("Assigned oversight",
                "The log calls whoever runs the program \"owner\". It cannot show which person "
                "that was, or their competence and authority."),
        outside("Instructions and notices",
                "Whether the instructions were followed, and whether the people affected were "
                "told, must be shown by your own records.")}},
      {"AI Act",
       50,
       "Transparency",
       "Whatever the risk class, and with some exceptions, people are told when they deal with an "
       "AI system, and synthetic content is marked in a form that a machine can read.",
       {of_minds(point_on_marks(evidence)), of_minds(point_on_copied_text(evidence)),
        outside("Telling people",
                "An agent or an application speaks to people, and Keepstone does not see what it "
                "tells them about itself.")}},
      {"GDPR",
       17,
       "Right to erasure",
       "On the grounds that it lists, and with exceptions, a controller erases personal data "
       "without undue delay. Household use is outside the GDPR.",
       {of_minds(point_on_erasures(evidence)), of_minds(point_on_completion(evidence)),
        point_on_names(evidence),
        outside("Requests and other copies",
                "The log does not have when a request arrived, or its ground. Source files, copies "
                "made by hand, disk snapshots and what a provider received are beyond its reach. "
                "Ids, times and hashes outlive erasure, and may be personal data if they can be "
                "linked to a person.")}}};
}

}  // namespace keepstone
