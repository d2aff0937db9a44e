#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/passages.h"
#include "log/event_log.h"

namespace keepstone {

enum class Kind : std::uint8_t { message, tool, document, fact, procedure, page };

/// Indexed by `Kind`. Each is also the type of the event that holds such an item.
inline constexpr std::array<std::string_view, 6> kKindNames = {"message", "tool",      "document",
                                                               "fact",    "procedure", "page"};

[[nodiscard]] constexpr std::string_view name_of(Kind kind) {
  return kKindNames[std::to_underlying(kind)];
}

enum class Status : std::uint8_t { current, superseded, contested };

inline constexpr std::array<std::string_view, 3> kStatusNames = {"current", "superseded",
                                                                 "contested"};

enum class Role : std::uint8_t { other, user, assistant };

/// Of a fact. Other items are `normal`.
enum class Importance : std::uint8_t { critical, important, normal, temporary, deprecated };

inline constexpr std::array<std::string_view, 5> kImportanceNames = {
    "critical", "important", "normal", "temporary", "deprecated"};

/// A conversation's title is an event of its own, so that it can be erased apart from its messages.
inline constexpr std::string_view kTitleEvent = "title";
inline constexpr std::string_view kErasureEvent = "erasure";
inline constexpr std::string_view kReadmissionEvent = "readmission";
inline constexpr std::string_view kClearanceEvent = "clearance";
/// Gives the items that it links a new privacy class: its own.
inline constexpr std::string_view kClassificationEvent = "classification";
/// Says that another mind was given the items that it links, or something that rests on them.
inline constexpr std::string_view kCopyEvent = "copy";
/// What the owner has decided about the whole mind.
inline constexpr std::string_view kConsentEvent = "consent";
inline constexpr std::string_view kScopeEvent = "scope";
/// Says that a forgotten document was found in a new place, so that it stays held back there.
inline constexpr std::string_view kSightingEvent = "sighting";
/// Merges, splits or renames an entity.
inline constexpr std::string_view kEntityEvent = "entity";
/// One step of a consolidation, and a claim that the gate stopped in it.
inline constexpr std::string_view kRunEvent = "run";
inline constexpr std::string_view kRejectionEvent = "rejection";
/// A version of a generated page. It holds no text, so erasing a fact takes it off every version.
inline constexpr std::string_view kLayoutEvent = "layout";
/// A model's sentence about several facts, for a page.
inline constexpr std::string_view kSummaryEvent = "summary";
/// What a language model was asked, what it answered, and what that cost.
inline constexpr std::string_view kModelCallEvent = "model_call";
/// A checkpoint has been written to a chain.
inline constexpr std::string_view kAnchorEvent = "anchor";
/// A device is paired, is revoked, or is made the merger.
inline constexpr std::string_view kDeviceEvent = "device";
inline constexpr std::string_view kRevocationEvent = "revocation";
inline constexpr std::string_view kLeaseEvent = "lease";
/// Signs for the last events of a writer whose key was gone before it could.
inline constexpr std::string_view kWitnessEvent = "witness";
/// Asks the merger to consolidate.
inline constexpr std::string_view kSubmissionEvent = "submission";
/// What a device can sense and move, and what the owner has validated of that.
inline constexpr std::string_view kBodyEvent = "body";
/// One stage of the assistant's turn.
inline constexpr std::string_view kStageEvent = "stage";
/// The root of a tree of goals, a goal under it, and a change in where either stands.
inline constexpr std::string_view kPlanEvent = "plan";
inline constexpr std::string_view kGoalEvent = "goal";
inline constexpr std::string_view kProgressEvent = "progress";
/// A change to who the assistant is, to how it speaks, and one that waits for the owner.
inline constexpr std::string_view kPersonaEvent = "persona";
inline constexpr std::string_view kMannerEvent = "manner";
inline constexpr std::string_view kProposalEvent = "proposal";
/// Something owed between the owner and the assistant, and anything else in their record.
inline constexpr std::string_view kCommitmentEvent = "commitment";
inline constexpr std::string_view kBondEvent = "bond";
/// A question of a continuity test, with the answer that it first got.
inline constexpr std::string_view kProbeEvent = "probe";

/// Those of the assistant's that are looked up by type, and may hold text.
inline constexpr std::array kAssistantRecords = {kPlanEvent,   kGoalEvent,     kPersonaEvent,
                                                 kMannerEvent, kProposalEvent, kCommitmentEvent,
                                                 kBondEvent,   kProbeEvent};

/// A document's envelope has two more names for it, in extensions: keyed hashes of its place and
/// of its content. They outlive erasure, so that a forgotten file is held back under any name.
inline constexpr std::string_view kPlaceAlias = "place";
inline constexpr std::string_view kContentAlias = "content";
/// Marks an erasure that does not reach the copies that were moved from its events.
inline constexpr std::string_view kKeepsCopies = "keeps_copies";
/// The type under which the view of refs lists aliases. No envelope's ref has it.
inline constexpr auto kAliasRef = RefType::none;
/// The type under which it lists the sources of an event that is set aside, for erasure alone.
inline constexpr auto kAsideSourceRef = RefType{UINT32_MAX};

void set_alias(Fields& extensions, std::string_view name, const Origin& alias);
[[nodiscard]] std::optional<Origin> alias_of(const Envelope& envelope, std::string_view name);

/// The names of a body's content fields. They are stored.
namespace field {
inline constexpr std::string_view kText = "text";
inline constexpr std::string_view kRole = "role";
inline constexpr std::string_view kConversation = "conversation";
inline constexpr std::string_view kSource = "source";
inline constexpr std::string_view kSourceId = "source_id";
inline constexpr std::string_view kSourceConversation = "source_conversation";
inline constexpr std::string_view kImport = "import";
inline constexpr std::string_view kModel = "model";
inline constexpr std::string_view kImportance = "importance";
inline constexpr std::string_view kFlag = "flag";
inline constexpr std::string_view kTitle = "title";
inline constexpr std::string_view kLocator = "locator";
inline constexpr std::string_view kFrontMatter = "front_matter";
inline constexpr std::string_view kFirstLine = "first_line";
inline constexpr std::string_view kTags = "tags";
inline constexpr std::string_view kAliases = "aliases";
inline constexpr std::string_view kLinks = "links";
inline constexpr std::string_view kData = "data";
inline constexpr std::string_view kTrigger = "trigger";
inline constexpr std::string_view kMind = "mind";
/// Of a distilled fact: the bytes of its first source that it rests on, as "BEGIN-END", and its
/// run.
inline constexpr std::string_view kCited = "cited";
inline constexpr std::string_view kRun = "run";
/// Of a layout: the tag that all versions of its page share, in decimal.
inline constexpr std::string_view kPage = "page";

/// Those that hold what somebody wrote.
inline constexpr std::array kWritten = {kText, kTitle,   kLocator, kFrontMatter,
                                        kTags, kAliases, kLinks,   kTrigger};
}  // namespace field

/// Passages `first` to `last`. All of them, unless given.
struct PassageRange {
  PassageNumber first = 1;
  PassageNumber last = INT32_MAX;
};

/// Where the views keep an item. Its first passage is also its key.
struct ItemRow {
  PassageNumber first_passage = 0;
  std::int64_t passages = 0;
  Position position = 0;
  Kind kind = Kind::message;
  Status status = Status::current;
  std::optional<Time> valid_to;
  /// For trying to hijack a model, and not cleared since.
  bool is_flagged = false;
  Privacy privacy = Privacy::restricted;
};

/// Something remembered: an event, and what the views know of it.
struct Item {
  ItemRow row;
  Envelope envelope;
  /// With the privacy class that it has now.
  Body body;
  /// A document's own, or else its conversation's. Empty when there is none.
  std::string title;
  /// Set where items of several minds are given together.
  std::string mind;

  [[nodiscard]] const Id& id() const { return envelope.id; }
  [[nodiscard]] std::string_view text() const { return body.field(field::kText); }
};

[[nodiscard]] std::string_view speaker_of(const Body& body);
[[nodiscard]] Role role_of(const Body& body);
[[nodiscard]] Importance importance_of(const Body& body);

/// Whether consolidation found it, rather than somebody stating it.
[[nodiscard]] inline bool is_distilled(const Body& fact) {
  return !fact.field(field::kRun).empty();
}
/// Whether it is its speaker's own words, taken from its source.
[[nodiscard]] inline bool is_quote(const Body& fact) {
  return is_distilled(fact) && fact.field(field::kModel).empty();
}

/// Whether it was stated or distilled, rather than said or found. These are in the spare copy.
[[nodiscard]] constexpr bool is_knowledge(Kind kind) {
  return kind == Kind::fact || kind == Kind::procedure || kind == Kind::page;
}

/// Whether a ref connects two things that are known, rather than keeping the books.
[[nodiscard]] constexpr bool is_connection(RefType type) {
  return type == RefType::derived_from || type == RefType::also_supported_by ||
         type == RefType::links;
}

/// What the indexes see of one passage: its text, after the speaker's name or the document's title.
/// A note's front matter goes with its first.
[[nodiscard]] std::string searchable_text(const Body& body, ByteRange passage);

/// The kind of item that an event holds. Nothing for other events, and for those of a type or
/// schema version that this program does not know.
[[nodiscard]] std::optional<Kind> kind_of(const Envelope& envelope);

[[nodiscard]] bool is_understood(const EventKind& kind);

}  // namespace keepstone
