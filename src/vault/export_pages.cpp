#include "vault/export_pages.h"

#include "base/text.h"
#include "vault/export_schemas.h"
#include "wiki/markup.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestTitleInAName = 80;

std::string plain_words(std::string_view text) { return escape_markdown(one_line(text)); }

/// Word for word, in a fence longer than any run of backticks in it, so that it stays text.
std::string fenced_text(std::string_view text) {
  std::string fence = "```";
  while (text.contains(fence)) fence += fence;
  return fmt("{0}text\n{1}{2}{0}\n", fence, well_formed(text), text.ends_with('\n') ? "" : "\n");
}

std::string particulars(const Item& item) {
  std::vector<std::string> parts = {item.id().text()};
  if (const auto time = item.body.occurred_at) parts.push_back(format_time(*time));
  if (item.row.status != Status::current)
    parts.emplace_back(kStatusNames[std::to_underlying(item.row.status)]);
  if (item.row.privacy != Privacy::private_) parts.emplace_back(name_of(item.row.privacy));
  if (item.row.is_flagged) parts.emplace_back("flagged");
  if (!item.body.project.empty()) parts.push_back("project " + plain_words(item.body.project));
  for (const Id& source : item.envelope.targets(RefType::derived_from))
    parts.push_back("from " + source.text());
  return join(parts, " · ");
}

std::string file_name_for(std::string_view title, std::string_view id) {
  const std::string line = one_line(title);
  const std::size_t end = line.size() > kLongestTitleInAName
                              ? character_start(line, kLongestTitleInAName)
                              : line.size();
  return line.empty() ? std::string(id) : fmt("{} {}", safe_page_name(line.substr(0, end)), id);
}

Result<void> add_under(ExportFolder& folder, const std::string& file, std::string_view heading,
                       std::string_view text) {
  if (!folder.has(file)) TRY(folder.append(file, fmt("# {}\n", heading)));
  return folder.append(file, fmt("\n{}", text));
}

Result<void> add_evidence(ExportFolder& folder, const std::string& place, const Item& item) {
  const std::string month = Path(place).parent_path().string();
  const auto conversation = Id::parse(item.body.field(field::kConversation));
  const bool stands_alone = item.row.kind == Kind::document || !conversation;
  const std::string name =
      file_name_for(item.title, (stands_alone ? item.id() : *conversation).brief());
  std::string_view who = speaker_of(item.body);
  if (who.empty()) who = item.body.field(field::kRole);
  if (who.empty()) who = name_of(item.row.kind);
  std::string text = fmt("## {}\n\n{}\n", plain_words(who), particulars(item));
  if (!item.text().empty()) text += "\n" + fenced_text(item.text());
  if (const std::string_view data = item.body.field(field::kData); !data.empty()) {
    // The ending comes last, so that the file opens in the right program.
    const std::string ending = Path(one_line(item.title)).extension().string();
    const bool is_plain =
        ending.size() > 1 && is_plain_name(ending.substr(1)) && !ending.starts_with(".json");
    const std::string file = fmt("attachments/{}{}", item.id().text(), is_plain ? ending : "");
    TRY(folder.append(fmt("{}/{}", month, file), data));
    text += fmt("\n[The file]({})\n", file);
  }
  const std::string_view untitled = stands_alone ? "Untitled" : "A conversation";
  return add_under(folder, fmt("{}/{}.md", month, name),
                   item.title.empty() ? untitled : plain_words(item.title), text);
}

constexpr std::string_view kExportReadme =
    R"md(Each event is one line of one `.jsonl` file. The Markdown beside those says the same for people.
No program is needed to read either. A folder with nothing to hold is left out.

| Folder | Holds |
|---|---|
| `governance` | The charter, consents and privacy classes |
| `identity` | Facts about who the owner is, and the mind's first event |
| `evidence` | Conversations and documents, word for word, by year and month in UTC |
| `memory` | Facts about events (`episodic`), the world (`semantic`), work, goals and habits, with the wiki (`autobiographical`) and feelings (`affective`); and how things are done (`procedural`) |
| `relationship` | Facts about other people, and which names mean the same one |
| `runtime` | Consolidations, calls to models, and how often items were opened |
| `embodiment` | The devices that have written to the mind |
| `preservation` | Schemas, signed checkpoints, erasures and anchors |
| `evaluation` | Claims that were rejected for lack of support |

`manifest.json` lists every file with its SHA-256, and `manifest.sig` is an Ed25519 signature of it.
To check both:

    openssl pkeyutl -verify -pubin -inkey preservation/signer.pem -rawin -in manifest.json -sigfile manifest.sig
    jq -r '.files[] | "\(.sha256)  \(.path)"' manifest.json | sha256sum --check --quiet

That shows that nothing has changed since that key signed. To know whose key it is, compare it with
a checkpoint that you trust.
)md";

constexpr std::string_view kExportCharter =
    R"(- The owner alone decides who may read this mind, and what it keeps.
- Evidence is kept word for word and never edited. A correction is a new event that cites the old.
- A distilled fact cites the evidence that it rests on, and is erased with it.
- The owner may erase anything. What stays is an envelope: that something was stored, and when.
- Every event is signed by the device that wrote it, so that a change can be found.
- This export is the owner's own copy. Forgetting something in Keepstone does not reach it.
)";

/// Indexed by `Privacy`.
constexpr std::array<std::string_view, kPrivacyNames.size()> kClassMeanings = {
    "Only the owner, on asking for it", "The owner and their agents",
    "Also those whom the owner shares with", "Anybody who is let in, and any provider's model"};

}  // namespace

Result<void> add_to_pages(ExportFolder& folder, const std::string& place, const Item& item) {
  if (!is_knowledge(item.row.kind)) return add_evidence(folder, place, item);
  if (item.row.kind == Kind::fact) {
    const std::string_view speaker = speaker_of(item.body);
    return add_under(folder, place + ".md", "Facts",
                     fmt("- {}{}\\\n  {}\n", speaker.empty() ? "" : plain_words(speaker) + ": ",
                         plain_words(item.text()), particulars(item)));
  }
  const bool is_page = item.row.kind == Kind::page;
  const std::string_view name = item.body.field(is_page ? field::kTitle : field::kTrigger);
  return add_under(folder, place + ".md", is_page ? "The owner's pages" : "Procedures",
                   fmt("## {}\n\n{}\n\n{}", name.empty() ? item.id().brief() : plain_words(name),
                       particulars(item), fenced_text(item.text())));
}

Result<void> add_to_pages(ExportFolder& folder, const std::string& place, const Event& event) {
  if (!event.body) return {};
  const auto said = [&](std::string_view name) { return plain_words(event.body->field(name)); };
  const std::string when = format_time(event.envelope.recorded_at);
  if (event.envelope.type == kConsentEvent) {
    return add_under(folder, place + ".md", "Consents",
                     fmt("- {}: {} consent {} for {}{}\n", when, said("kind"), said("decision"),
                         event.body->field("subject") == "*" ? "everybody" : said("subject"),
                         said("purpose").empty() ? "" : ". Purpose: " + said("purpose")));
  }
  if (event.envelope.type == kRejectionEvent)
    return add_under(folder, place + ".md", "Rejected claims",
                     fmt("- {}\\\n  {} · {}\n", said(field::kText), when, said("reason")));
  if (event.envelope.seq != 0) return {};
  return add_under(folder, "embodiment/devices.md", "The keys that have written to this mind",
                   fmt("- `{}`, since {}\n", to_hex(bytes_of(event.envelope.writer)), when));
}

Result<void> add_front_pages(ExportFolder& folder, const ExportSummary& summary) {
  TRY(folder.append(
      "README.md",
      fmt("# {} the mind '{}'\n\nExported by Keepstone on {}. {}\n\n{}",
          summary.is_whole ? "All of" : "Part of", summary.name, format_time(summary.made_at),
          summary.is_whole ? "`keepstone restore THIS-FOLDER` brings it back."
                           : "Only a whole export can be restored.",
          kExportReadme)));
  TRY(folder.append("governance/charter.md",
                    fmt("# Charter\n\nThe mind '{}' has the id {} and the scope {}.\n\n{}",
                        summary.name, summary.mind.text(), summary.scope, kExportCharter)));
  std::string classes =
      "# Privacy classes\n\n| Class | Who may read it | Items here |\n|---|---|---|\n";
  for (std::size_t i = 0; i < kPrivacyNames.size(); ++i)
    classes += fmt("| {} | {} | {} |\n", kPrivacyNames[i], kClassMeanings[i],
                   with_commas(summary.items[i]));
  TRY(folder.append("governance/privacy-classes.md", classes));
  TRY(folder.append("preservation/schemas/event.schema.json", event_schema().dump(2) + "\n"));
  return folder.append("preservation/schemas/manifest.schema.json",
                       export_manifest_schema().dump(2) + "\n");
}

}  // namespace keepstone
