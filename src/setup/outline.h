#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "setup/settings_text.h"

namespace keepstone {

/// The values of a JSON or YAML text and where each lies, in the order of the text. The root comes
/// first, and editing a value leaves the index of each container above it as it was.
struct Outline {
  enum class Kind : std::uint8_t { mapping, list, string, null, other };

  struct Node {
    Kind kind = Kind::other;
    std::string key;
    /// A string's content, or another scalar's spelling.
    std::string scalar;
    /// Where the key starts, or the value if it has no key.
    std::size_t begin = 0;
    ByteRange value;
    std::size_t parent = 0;
    std::vector<std::size_t> children;

    // JSON only.
    std::optional<std::size_t> comma;
    /// Where the white space before `begin` starts, and that before the closing bracket.
    std::size_t lead = 0;
    std::size_t tail = 0;
    bool follows_line_comment = false;

    // YAML only.
    std::size_t key_end = 0;
    bool is_flow = false;
    bool has_anchor = false;
    bool ends_in_block_scalar = false;
  };

  /// Parsers refuse a text that is nested deeper.
  static constexpr std::size_t kDeepest = 256;

  std::vector<Node> nodes;

  [[nodiscard]] const Node& operator[](std::size_t index) const { return nodes[index]; }

  /// Adds a value to the innermost of the `open` containers, and returns its index.
  std::size_t add(Node node, const std::vector<std::size_t>& open);

  /// Refuses a key that comes twice, since programs differ on which one counts.
  [[nodiscard]] Result<std::optional<std::size_t>> member(std::string_view text,
                                                          std::size_t mapping,
                                                          std::string_view key) const;

  /// The root, then the value of each key of `path` for as long as there is one.
  [[nodiscard]] Result<std::vector<std::size_t>> follow(std::string_view text,
                                                        const KeyPath& path) const;

  [[nodiscard]] Leaves leaves() const;
};

}  // namespace keepstone
