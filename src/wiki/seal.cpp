#include "wiki/seal.h"

#include "base/bytes.h"
#include "base/crypto.h"
#include "base/regex.h"
#include "base/result.h"

namespace keepstone {
namespace {

constexpr std::size_t kDigits = 16;

std::string first_lines(Seal seal, std::string_view file_name, std::string_view rest) {
  // No property can go before a mapping that is in braces or indented, but a comment can.
  static const Regex kOtherStyle(R"(\A(?:[ \t]*(?:#.*)?\n)*(?:\{| +[^\s#]))");
  // Some file systems give a name back with its accents in another form.
  const Hash hash = sha256({fold_case(file_name), "\n", rest});
  return fmt("---\n{}keepstone: {}-{}\n", kOtherStyle.find(rest) ? "# " : "",
             seal == Seal::own ? "own" : "generated", to_hex(bytes_of(hash)).substr(0, kDigits));
}

}  // namespace

std::string sealed_file(Seal seal, std::string_view file_name, std::string_view front_matter,
                        std::string_view markdown) {
  const std::string rest = fmt("{}---\n{}\n", front_matter, markdown);
  return first_lines(seal, file_name, rest) + rest;
}

bool has_unbroken_seal(std::string_view file_name, std::string_view content) {
  if (!content.starts_with("---\n")) return false;
  const std::string_view rest = content.substr(content.find('\n', 4) + 1);
  return content.starts_with(first_lines(Seal::generated, file_name, rest)) ||
         content.starts_with(first_lines(Seal::own, file_name, rest));
}

Seal remove_seal(std::string& front_matter) {
  static const Regex kLine(R"((?m)^(?:# )?keepstone: "?(?:own|generated)-[0-9a-f]+"?\n?)");
  const std::optional<ByteRange> line = kLine.find(front_matter);
  if (!line) return Seal::none;
  const Seal seal = line->of(front_matter).contains("own-") ? Seal::own : Seal::generated;
  front_matter.erase(line->begin, line->end - line->begin);
  return seal;
}

}  // namespace keepstone
