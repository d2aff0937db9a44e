#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The line by which an exported file is known as ours. It holds a hash of the file's name and the
// rest of it, so a file that the user has changed, renamed or copied is theirs.

namespace keepstone {

enum class Seal : std::uint8_t { none, generated, own };

/// A whole file. `front_matter` is empty, or YAML that ends with a line break.
[[nodiscard]] std::string sealed_file(Seal seal, std::string_view file_name,
                                      std::string_view front_matter, std::string_view markdown);

/// Whether the file is exactly as it was exported.
[[nodiscard]] bool has_unbroken_seal(std::string_view file_name, std::string_view content);

/// Takes the line out of a note's front matter, and says what it was.
[[nodiscard]] Seal remove_seal(std::string& front_matter);

}  // namespace keepstone
