#include "vault/proofs/proof_file.h"

#include <fcntl.h>

#include "base/text.h"
#include "harvest/decoding.h"

namespace keepstone {
namespace {

constexpr std::string_view kInclusionHeader = "c2sp.org/tlog-proof@v1";
constexpr std::string_view kConsistencyHeader = "keepstone-consistency-proof@v1";
constexpr std::string_view kNoteStart = "keepstone/";
constexpr std::string_view kSignatureStart = "\u2014 ";
constexpr std::uint64_t kExtraLayout = 1;
constexpr std::size_t kMostPathHashes = 64;
constexpr std::size_t kMostProofWriters = 10'000;

std::string path_lines(std::span<const Hash> path) {
  std::string lines;
  for (const Hash& hash : path) lines += to_base64(bytes_of(hash)) + "\n";
  return lines;
}

class ProofParser {
 public:
  explicit ProofParser(std::string_view text) : rest_(text) { advance(); }

  Result<ProofFile> parse() && {
    if (line_ == kInclusionHeader) {
      advance();
      file_.inclusion = TRY(inclusion());
      if (!line_.empty()) return expected("the end of the file");
    } else if (line_ == kConsistencyHeader) {
      advance();
      while (file_.growth.empty() || !line_.empty()) file_.growth.push_back(TRY(consistency()));
    } else if (line_.starts_with(kNoteStart)) {
      while (!line_.empty()) TRY(head());
    } else if (line_.starts_with("c2sp.org/tlog-proof@") ||
               line_.starts_with("keepstone-consistency-proof@")) {
      return later_version();
    } else {
      return fail(Errc::corrupt, "It is not a file that `keepstone prove` writes.");
    }
    return std::move(file_);
  }

 private:
  /// Moves to the next line that is not blank, and gives the one that it leaves.
  std::string_view advance() {
    const std::string_view left = std::exchange(line_, {});
    while (line_.empty() && !rest_.empty()) {
      const std::size_t end = std::min(rest_.find('\n'), rest_.size() - 1) + 1;
      line_ = trim(rest_.substr(0, end));
      rest_.remove_prefix(end);
      ++number_;
    }
    return left;
  }

  [[nodiscard]] std::unexpected<Error> expected(std::string_view what) const {
    return line_.empty() ? fail(Errc::corrupt, "It is cut short: it lacks {}.", what)
                         : fail(Errc::corrupt, "Line {} should be {}.", number_, what);
  }

  static std::unexpected<Error> later_version() {
    return fail(Errc::needs_upgrade,
                "This proof names a version that this Keepstone does not know. Upgrade Keepstone.");
  }

  [[nodiscard]] std::optional<std::string_view> after(std::string_view label) const {
    return line_.starts_with(label) ? std::optional(line_.substr(label.size())) : std::nullopt;
  }

  Result<std::int64_t> labelled_number(std::string_view label) {
    const auto number = after(label).and_then(parse_integer);
    if (!number || *number < 0 || after(label) != std::to_string(*number))
      return expected(fmt("'{}' and a number", trim(label)));
    advance();
    return *number;
  }

  std::vector<Hash> path() {
    std::vector<Hash> hashes;
    for (; hashes.size() < kMostPathHashes; advance()) {
      const auto hash = from_base64(line_).and_then(to_fixed<32>);
      if (!hash) break;
      hashes.push_back(*hash);
    }
    return hashes;
  }

  Result<SavedCheckpoint> checkpoint() {
    const std::int64_t first_line = number_;
    const auto mind = mind_named_by(line_);
    const auto writer = writer_named_by(line_);
    if (!mind || !writer) return expected("the start of a checkpoint");
    std::string note;
    while (!line_.empty() && !line_.starts_with(kSignatureStart)) note.append(advance()) += '\n';
    note += '\n';
    while (line_.starts_with(kSignatureStart)) note.append(advance()) += '\n';
    const auto opened = open_checkpoint(note, *mind, *writer);
    if (!opened)
      return fail(Errc::corrupt, "The checkpoint at line {} is not as it was signed.", first_line);
    return SavedCheckpoint{*mind, *writer, *opened, std::move(note)};
  }

  Result<SavedCheckpoint> head() {
    if (file_.heads.size() == kMostProofWriters)
      return fail(Errc::too_large, "A proof may name up to {} writers.",
                  with_commas(kMostProofWriters));
    SavedCheckpoint read = TRY(checkpoint());
    if (!file_.heads.empty() && file_.heads.front().mind != read.mind)
      return fail(Errc::corrupt, "It holds checkpoints of more than one mind.");
    if (std::ranges::contains(file_.heads, read.writer, &SavedCheckpoint::writer))
      return fail(Errc::corrupt, "It holds two checkpoints where one signer should have one.");
    file_.heads.push_back(read);
    return read;
  }

  Result<InclusionProof> inclusion() {
    const std::string extra = after("extra ").and_then(from_base64).value_or("");
    ByteReader in(extra);
    const std::uint64_t layout = in.number();
    if (layout > kExtraLayout) return later_version();
    InclusionProof proof{.envelope = std::string(in.string()),
                         .salt = std::string(in.string()),
                         .body = std::string(in.string())};
    if (layout != kExtraLayout || !in.ok() || !in.at_end()) return expected("'extra' and an event");
    advance();
    proof.index = TRY(labelled_number("index "));
    proof.path = path();
    proof.head = TRY(head());
    return proof;
  }

  Result<ConsistencyProof> consistency() {
    ConsistencyProof proof;
    if (line_.starts_with(kNoteStart)) proof.earlier = TRY(checkpoint());
    const std::int64_t size = proof.earlier ? proof.earlier->checkpoint.size : 0;
    if (line_ != fmt("old {}", size)) return expected(fmt("'old {}'", size));
    advance();
    proof.path = path();
    proof.later = TRY(head());
    return proof;
  }

  std::string_view rest_;
  /// Empty at the end.
  std::string_view line_;
  std::int64_t number_ = 0;
  ProofFile file_;
};

Result<std::string> read_proof_text(const Path& path) {
  const auto too_large = [&] {
    return fail(Errc::too_large, "{} is too large to be a proof, which may be up to {}.",
                path.string(), format_size(kLargestProofFile));
  };
  if (size_on_disk(path) > kLargestProofFile) return too_large();
  const File file = TRY(File::open(path, O_RDONLY));
  Stream raw(source_of(file));
  Reading unused({}, {}, {});
  const auto decoded = decode(raw, unused);
  std::string text;
  for (std::array<char, 1 << 16> piece{}; std::ssize(text) <= kLargestProofFile;) {
    const auto count = decoded.and_then([&](const ByteSource& source) { return source(piece); });
    if (!count && count.error().code != Errc::invalid_input) return std::unexpected(count.error());
    // What is not text is no proof, and the parser says so.
    if (!count) return std::string();
    if (*count == 0) return text;
    text.append(piece.data(), *count);
  }
  return too_large();
}

}  // namespace

std::string proof_text(const InclusionProof& proof) {
  std::string extra;
  put_number(extra, kExtraLayout);
  put_string(extra, proof.envelope);
  put_string(extra, proof.salt);
  put_string(extra, proof.body);
  return fmt("{}\nextra {}\nindex {}\n{}\n{}", kInclusionHeader, to_base64(extra), proof.index,
             path_lines(proof.path), proof.head.note);
}

std::string proof_text(std::span<const ConsistencyProof> proofs) {
  std::string text = fmt("{}\n", kConsistencyHeader);
  for (const ConsistencyProof& proof : proofs) {
    if (proof.earlier) text += "\n" + proof.earlier->note;
    text += fmt("\nold {}\n{}\n{}", proof.earlier ? proof.earlier->checkpoint.size : 0,
                path_lines(proof.path), proof.later.note);
  }
  return text;
}

std::string proof_text(std::span<const SavedCheckpoint> checkpoints) {
  std::string text;
  for (const SavedCheckpoint& saved : checkpoints) text += (text.empty() ? "" : "\n") + saved.note;
  return text;
}

Result<ProofFile> parse_proof(std::string_view text) { return ProofParser(text).parse(); }

Result<ProofFile> read_proof_file(const Path& path) {
  return parse_proof(TRY(read_proof_text(path))).transform_error([&](const Error& cause) {
    return cause.during(path.string());
  });
}

}  // namespace keepstone
