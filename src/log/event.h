#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/crypto.h"
#include "base/id.h"
#include "base/scope.h"
#include "base/time.h"

// The two parts of an event and their byte forms. docs/format.md is the specification; every
// number and name here is stored, and so can never change.

namespace keepstone {

/// An envelope may carry a type that is not listed. It is kept as it came.
enum class RefType : std::uint32_t {
  none = 0,
  derived_from = 1,
  also_supported_by = 2,
  supersedes = 3,
  contests = 4,
  links = 5,
  erases = 6,
  readmitted_by = 7,
  /// Of a fact that was learned late: the target had replaced it already.
  precedes = 8,
  /// The target says the same, and stands for both for as long as it is there.
  restates = 9,
  /// Begins a group anew from the target, its last frame.
  compacts = 10,
  /// A step of consolidation has read the target.
  read = 11,
  /// A version of a page has the target on it; or would, had the owner not struck it out.
  shows = 12,
  strikes = 13,
  /// Of a copy that took the target's place when that was moved within the mind.
  moved_from = 14,
};

struct Ref {
  RefType type = RefType::none;
  Id target;

  friend bool operator==(const Ref&, const Ref&) = default;
};

/// Where an item came from, without saying what it is. Events with one origin are one item.
using Origin = Bytes<16>;
using Salt = Bytes<16>;
using Fields = std::map<std::string, std::string, std::less<>>;

/// A program that does not know this event's type must ask to be upgraded, not skip it.
inline constexpr std::uint64_t kMustUnderstand = 1;

/// Kept for ever, so it holds no content.
struct Envelope {
  Id id;
  PublicKey writer{};
  std::int64_t seq = 0;
  std::int64_t clock = 0;
  std::string type;
  Time recorded_at = 0;
  std::int64_t schema_version = 1;
  std::uint64_t flags = 0;
  Fields extensions;
  Origin origin{};
  std::vector<Ref> refs;
  Hash commitment{};

  [[nodiscard]] std::vector<Id> targets(RefType wanted) const;

  friend bool operator==(const Envelope&, const Envelope&) = default;
};

enum class Interpretation : std::uint8_t { observed = 0, inferred = 1, user_confirmed = 2 };

/// Kept until the owner erases it, and never edited.
struct Body {
  static constexpr std::uint16_t kCertain = 1000;

  std::string agent_id;
  std::optional<Time> occurred_at;
  std::vector<std::string> actors;
  std::string source_ref;
  std::string project;
  Privacy privacy = Privacy::private_;
  std::vector<std::string> consent_policy_ids;
  Interpretation interpretation = Interpretation::observed;
  /// In thousandths.
  std::uint16_t confidence = kCertain;
  Fields content;

  /// Empty when the content has no such field.
  [[nodiscard]] std::string_view field(std::string_view name) const;
  /// Leaves an empty value out, so that "empty" and "absent" have one byte form.
  void set(std::string_view name, std::string value);

  friend bool operator==(const Body&, const Body&) = default;
};

[[nodiscard]] std::string encode(const Envelope& envelope);
[[nodiscard]] std::string encode(const Body& body);

/// Each accepts exactly the bytes that `encode` can produce.
[[nodiscard]] std::optional<Envelope> decode_envelope(std::string_view bytes);
[[nodiscard]] std::optional<Body> decode_body(std::string_view bytes);

/// The commitment outlives erasure. Unsalted, it would let anyone confirm a guess at a short text.
[[nodiscard]] Hash commit_to(std::string_view salt, std::string_view body_bytes);

/// The origin of whatever `fields` identify, under the mind's secret.
[[nodiscard]] Origin origin_of(const Secret& secret,
                               std::initializer_list<std::string_view> fields);

}  // namespace keepstone
