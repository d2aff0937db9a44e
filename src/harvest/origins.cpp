#include "harvest/origins.h"

#include <algorithm>
#include <bit>

namespace keepstone {

bool is_globally_unique(std::string_view id) {
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  return !std::ranges::search(id, kShape, [](char c, char shape) {
            return shape == '-' ? c == '-' : std::string_view("0123456789abcdefABCDEF").contains(c);
          }).empty();
}

Origin Origins::of(const Record& record) {
  const std::string_view kind = name_of(record.kind);
  if (!record.identity.empty()) return origin_of(secret_, {kind, source_, record.identity});
  // Anyone can write the universal format, and its "id" column may be a user's or a session's.
  if (source_ != "universal" && is_globally_unique(record.id)) {
    return origin_of(secret_, {kind, source_, record.conversation_id, record.id});
  }
  const std::string time = record.time ? std::to_string(record.time->portable()) : "";
  const auto numbered = [&](std::uint32_t occurrence) {
    return origin_of(secret_, {kind, source_, record.conversation_id, record.id, time, record.role,
                               record.speaker, record.text, std::to_string(occurrence)});
  };
  const Origin first = numbered(0);
  // With an id and a time, a repeat is the same record written twice.
  if (!record.id.empty() && record.time) return first;
  const auto key = std::bit_cast<std::uint64_t>(ByteReader(bytes_of(first)).fixed<8>());
  const std::uint32_t occurrence = occurrences_[key]++;
  return occurrence == 0 ? first : numbered(occurrence);
}

Id Origins::conversation_of(const Record& first, const Origin& first_origin) const {
  const std::string_view anchor =
      source_ == kLiveSource || is_globally_unique(first.conversation_id) ? std::string_view()
                                                                          : bytes_of(first_origin);
  return {origin_of(secret_, {"conversation", source_, first.conversation_id, anchor})};
}

std::string live_identity(std::string_view conversation, std::string_view role,
                          std::string_view text) {
  std::string identity;
  for (const std::string_view part : {conversation, role, trim(text)}) put_string(identity, part);
  return identity;
}

Origin title_origin(const Secret& secret, std::string_view conversation) {
  return origin_of(secret, {kTitleEvent, conversation});
}

DocumentNames names_of_document(const Secret& secret, const Record& document) {
  const auto detail = [&](std::string_view name) {
    const auto found = document.details.find(name);
    return found == document.details.end() ? std::string_view() : found->second;
  };
  const std::string_view text =
      document.identity.starts_with(kRecordingIdentity) ? std::string_view() : document.text;
  // The same file attached to two messages is evidence for each, and is forgotten with each.
  DocumentNames names{origin_of(
      secret,
      {kContentAlias, text, detail(field::kFrontMatter), detail(field::kData),
       document.is_attachment ? document.conversation_id + document.id : document.identity})};
  if (!document.locator.empty()) names.place = origin_of(secret, {kPlaceAlias, document.locator});
  names.content_in_place =
      origin_of(secret, {kContentAlias, bytes_of(names.content), document.locator});
  return names;
}

}  // namespace keepstone
