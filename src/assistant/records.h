#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memory/mind.h"

// The assistant's events that are not items. Within a transaction.

namespace keepstone {

/// An event with its body.
struct Noted {
  Envelope envelope;
  Body body;

  [[nodiscard]] const Id& id() const { return envelope.id; }
  [[nodiscard]] std::string_view text() const { return body.field(field::kText); }
};

/// With secrets masked. It is forgotten with any of `sources`.
[[nodiscard]] Draft draft_noting(std::string_view type, std::string text,
                                 std::span<const Id> sources = {});

/// Those of the events that have this type and are not erased.
[[nodiscard]] Result<std::vector<Noted>> noted_at(Store& store, std::span<const Position> positions,
                                                  std::string_view type);
/// Those that rest on `id`, oldest first.
[[nodiscard]] Result<std::vector<Noted>> noted_under(Store& store, const Id& id,
                                                     std::string_view type);
[[nodiscard]] Result<std::vector<Noted>> all_noted(Store& store, std::string_view type);
[[nodiscard]] Result<std::vector<Noted>> open_noted(Store& store, std::string_view type);

/// The event that `typed` names. Fails with `not_found` unless it is one of `types`; `what` is then
/// what was wanted, with the command that lists those.
[[nodiscard]] Result<Noted> find_noted(Store& store, std::string_view typed,
                                       std::span<const std::string_view> types,
                                       std::string_view what);

[[nodiscard]] Result<bool> is_still_open(Store& store, const Id& id);
/// Takes it out of `open_noted`. `state` is one fixed word.
[[nodiscard]] Result<void> close_noted(Recorder& recorder, const Id& id, std::string_view state);

/// Whether none of them has been forgotten.
[[nodiscard]] Result<bool> are_all_kept(Store& store, std::span<const Id> ids);
/// The strictest of `loosest` and the classes that those of them that are items have now.
[[nodiscard]] Result<Privacy> strictest_class(Store& store, std::span<const Id> ids,
                                              Privacy loosest);
/// Whether the scope shows every item that it rests on. A record has no class of its own.
[[nodiscard]] Result<bool> is_within(Store& store, Scope scope, const Envelope& record);

/// Ids as one field, with spaces between them, and back.
[[nodiscard]] std::string ids_as_field(std::span<const Id> ids);
[[nodiscard]] std::vector<Id> ids_in_field(std::string_view text);

namespace field {
inline constexpr std::string_view kState = "state";
inline constexpr std::string_view kTrace = "trace";
inline constexpr std::string_view kItems = "items";
}  // namespace field

}  // namespace keepstone
