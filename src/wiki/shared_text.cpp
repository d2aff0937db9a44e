#include "wiki/shared_text.h"

#include <keepstone_yjs.h>

#include <ranges>

#include "base/bridge.h"
#include "base/bytes.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::uint64_t kLastYjsClient = (std::uint64_t{1} << 53) - 1;
/// Far above any real one, and low enough that no sum of two overflows in yrs.
constexpr std::uint64_t kLastYjsClock = std::uint64_t{1} << 30;

std::string from_yrs(KsBuffer* made) {
  invariant(made != nullptr);
  return take_buffer(made).value_or("");
}

std::uint32_t utf16_length(std::string_view text) {
  std::uint32_t length = 0;
  for (const std::uint8_t byte : octets_of(text)) {
    if ((byte & 0xC0) != 0x80) length += byte >= 0xF0 ? 2 : 1;
  }
  return length;
}

/// Its length. Only text and gaps pass: no formats, maps, nested types or other values.
std::uint64_t read_text_block(ByteReader& in) {
  constexpr std::uint8_t kCollected = 0;
  constexpr std::uint8_t kDeleted = 1;
  constexpr std::uint8_t kString = 4;
  constexpr std::uint8_t kSkipped = 10;
  constexpr std::array<std::uint8_t, 2> kHasNeighbour = {0x80, 0x40};
  const std::uint8_t info = in.fixed<1>()[0];
  if (info == kCollected || info == kSkipped) return in.number_up_to(kLastYjsClock);
  for (const std::uint8_t flag : kHasNeighbour) {
    if ((info & flag) == 0) continue;
    in.number_up_to(kLastYjsClient);
    in.number_up_to(kLastYjsClock);
  }
  // With no neighbour, it names the text that it is in.
  if ((info & 0xC0) == 0 && (in.number() != 1 || !is_utf8(in.string()))) in.reject();
  if ((info & 0x3F) == kDeleted) return in.number_up_to(kLastYjsClock);
  const std::string_view text = in.string();
  if ((info & 0x3F) != kString || !is_utf8(text)) in.reject();
  return utf16_length(text);
}

bool is_update_of_text(std::string_view update) {
  ByteReader in(update);
  for (std::size_t clients = in.count(); clients > 0 && in.ok(); --clients) {
    std::size_t blocks = in.count();
    in.number_up_to(kLastYjsClient);
    for (std::uint64_t clock = in.number_up_to(kLastYjsClock); blocks > 0 && in.ok(); --blocks) {
      const std::uint64_t length = read_text_block(in);
      clock += length;
      if (length == 0 || clock > kLastYjsClock) in.reject();
    }
  }
  for (std::size_t clients = in.count(); clients > 0 && in.ok(); --clients) {
    in.number_up_to(kLastYjsClient);
    for (std::size_t deletions = in.count(); deletions > 0 && in.ok(); --deletions) {
      in.number_up_to(kLastYjsClock);
      if (in.number_up_to(kLastYjsClock) == 0) in.reject();
    }
  }
  return in.ok() && in.at_end();
}

}  // namespace

SharedText::SharedText(std::uint64_t client) : document_(ks_ydoc_new(client), ks_ydoc_free) {
  invariant(document_ != nullptr);
}

std::string SharedText::text(std::string_view name) const {
  return from_yrs(ks_ydoc_text(document_.get(), for_bridge(name)));
}

void SharedText::splice(const std::vector<Splice>& splices, std::string_view name) {
  const std::string before = text(name);
  std::size_t done = before.size();
  std::uint32_t at = utf16_length(before);
  for (const auto& [begin, end, inserted] : std::views::reverse(splices)) {
    at -= utf16_length(ByteRange{begin, std::exchange(done, begin)}.of(before));
    invariant(ks_ydoc_splice(document_.get(), for_bridge(name), at,
                             utf16_length(ByteRange{begin, end}.of(before)), for_bridge(inserted)));
    weight_ += inserted.size();
  }
}

std::string SharedText::state_vector() const {
  return from_yrs(ks_ydoc_state_vector(document_.get()));
}

std::string SharedText::whole() const {
  return from_yrs(ks_ydoc_update_since(document_.get(), for_bridge({"\0", 1})));
}

Result<std::string> SharedText::update_since(std::string_view state_vector) const {
  TRY(clients_in(state_vector));
  KsBuffer* update = ks_ydoc_update_since(document_.get(), for_bridge(state_vector));
  if (update != nullptr) return from_yrs(update);
  return fail(Errc::invalid_input, "That state vector is of another document. Start a new one.");
}

Result<bool> SharedText::apply(std::string_view update) {
  if (weight_ + update.size() > kMostBytes) weight_ = whole().size();
  if (weight_ + update.size() > kMostBytes) {
    return fail(Errc::too_large, "Live edits of a page may take up {}. Save it, or split it.",
                format_size(kMostBytes));
  }
  if (!is_update_of_text(update))
    return fail(Errc::invalid_input, "That is not a Yjs v1 update of plain text. Use yjs 13.");
  weight_ += update.size();
  const std::int32_t outcome = ks_ydoc_apply(document_.get(), for_bridge(update));
  if (outcome >= 0) return outcome > 0;
  return fail(Errc::corrupt, "An update did not fit the document. Connect again.");
}

void SharedText::absorb(const SharedText& other) {
  const std::string update =
      from_yrs(ks_ydoc_update_since(other.document_.get(), for_bridge(state_vector())));
  weight_ += update.size();
  invariant(ks_ydoc_apply(document_.get(), for_bridge(update)) >= 0);
}

Result<std::vector<std::uint64_t>> clients_in(std::string_view state_vector) {
  ByteReader in(state_vector);
  std::vector<std::uint64_t> clients;
  for (std::size_t left = in.count(); left > 0 && in.ok(); --left) {
    clients.push_back(in.number_up_to(kLastYjsClient));
    in.number_up_to(kLastYjsClock);
  }
  if (in.ok() && in.at_end()) return clients;
  return fail(Errc::invalid_input, "That is not a Yjs v1 state vector. Use yjs 13.");
}

}  // namespace keepstone
