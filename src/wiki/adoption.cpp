#include "wiki/adoption.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/chunks.h"
#include "harvest/decoding.h"
#include "harvest/readers/documents.h"
#include "harvest/sources.h"
#include "wiki/markup.h"
#include "wiki/notes.h"
#include "wiki/seal.h"

namespace keepstone {
namespace {

constexpr std::size_t kNotesPerWrite = 200;
constexpr std::size_t kMostWarnings = 50;

void warn(Adopted& report, std::string warning) {
  if (report.warnings.size() < kMostWarnings) report.warnings.push_back(std::move(warning));
}

Result<void> read_note(Stream& raw, Reading& reading) {
  Stream text(TRY(decode(raw, reading)));
  return read_markdown(text, reading);
}

bool says_the_same(const Body& one, const Body& other) {
  return one.field(field::kText) == other.field(field::kText) &&
         one.field(field::kFrontMatter) == other.field(field::kFrontMatter);
}

class Adopter {
 public:
  Adopter(Mind& mind, const AdoptionOptions& options, Adopted report)
      : store_(mind.store()),
        options_(options),
        run_(Id::generate(mind.effects())),
        report_(std::move(report)) {}

  Result<void> adopt(std::span<const Adoption::Note> notes, Recorder& recorder) {
    ledger_.use(&recorder);
    for (const Adoption::Note& note : notes) TRY(adopt(note));
    return {};
  }

  [[nodiscard]] const Adopted& report() const { return report_; }

 private:
  Result<void> adopt(const Adoption::Note& note) {
    Body body = note.body;
    body.privacy = options_.privacy;
    body.set(field::kImport, run_.text());
    const DoorCounts door = prepare_own_page(body, options_.keep_secrets);
    const std::string stem(body.field(field::kTitle));
    for (int attempt = 0;; ++attempt) {
      const std::string mark = attempt == 1 ? note.folder : std::to_string(attempt);
      const std::string name = attempt == 0 ? stem : fmt("{} ({})", stem, mark);
      const Origin origin = own_page_origin(store_, name);
      const Earlier earlier = TRY(ledger_.with_origin(origin));
      if (claimed_.contains(origin) || !is_its_page(note, body, earlier)) continue;
      claimed_.insert(origin);
      body.set(field::kTitle, name);
      return store(std::move(body), origin, earlier, door);
    }
  }

  /// A page that was typed, or that another file still stands for, keeps its name.
  static bool is_its_page(const Adoption::Note& note, const Body& body, const Earlier& earlier) {
    if (!earlier.kept || !earlier.kept->body || note.was_exported) return true;
    const Body& kept = *earlier.kept->body;
    const std::string_view place = kept.field(field::kLocator);
    return place == body.field(field::kLocator) || says_the_same(kept, body) ||
           (!place.empty() && !path_exists(place));
  }

  Result<void> store(Body body, const Origin& origin, const Earlier& earlier, DoorCounts door) {
    if (earlier.erased && !options_.readmit) {
      ++report_.skipped;
      warn(report_,
           fmt("{}: held back, because you forgot a page of that name. --readmit lets it in.",
               body.source_ref));
    } else if (earlier.is_opaque || TRY(is_known(body, origin))) {
      ++report_.unchanged;
    } else {
      TRY(record_own_page(ledger_, origin, earlier, std::move(body)));
      ++report_.added;
      if (earlier.kept) ++report_.updated;
      report_.door.masked += door.masked;
      report_.door.flagged += door.flagged;
    }
    return {};
  }

  /// It looks back past the owner's edits, which a file that has not changed must not undo.
  [[nodiscard]] Result<bool> is_known(const Body& body, const Origin& origin) const {
    const std::vector<Position> versions = TRY(store_.log.with_origin(origin));
    for (const Position position : std::views::reverse(versions)) {
      Result<Event> read = store_.log.read(position);
      if (!read && read.error().code == Errc::corrupt) continue;
      const Body version = TRY(std::move(read)).body.value_or(Body{});
      if (says_the_same(version, body)) return true;
      if (!version.field(field::kImport).empty() &&
          version.field(field::kLocator) == body.field(field::kLocator)) {
        break;
      }
    }
    return false;
  }

  Store& store_;
  const AdoptionOptions& options_;
  Id run_;
  Ledger ledger_{store_};
  std::set<Origin> claimed_;
  Adopted report_;
};

}  // namespace

void Adoption::add(const Reading& reading, Record record, const Path& root) {
  const Seal seal = remove_seal(record.details[std::string(field::kFrontMatter)]);
  if (seal == Seal::generated) {
    ++report_.skipped;
    return;
  }
  // Obsidian's links name the file, so a title in the front matter is only an alias.
  const Path file(well_formed(reading.file.location));
  const std::string name = safe_page_name(file.stem().string());
  std::vector<std::string> aliases;
  for (const std::string_view given : {field::kAliases, field::kTitle}) {
    for (const std::string_view alias : lines_of(record.details[std::string(given)])) {
      if (!alias.empty() && alias != name) aliases.emplace_back(alias);
    }
  }
  Path inside = file.lexically_relative(root).replace_extension();
  if (seal == Seal::own && inside.has_parent_path())
    inside = inside.lexically_relative(*inside.begin());
  if (inside.has_parent_path() && *inside.begin() != "..") aliases.push_back(inside.string());

  Body body{.occurred_at = record.occurred_at, .source_ref = well_formed(reading.file.path)};
  record.details[std::string(field::kTitle)] = name;
  record.details[std::string(field::kAliases)] = join(aliases, "\n");
  for (auto& [key, value] : record.details) body.set(key, std::move(value));
  body.set(field::kText, std::move(record.text));
  body.set(field::kLocator, file.string());
  body.set(field::kSource, std::string(reading.format.name));
  notes_.push_back(
      {std::move(body), safe_page_name(file.parent_path().filename().string()), seal == Seal::own});
}

Result<Adoption> Adoption::read(const std::string& path, Task& task) {
  const Source source = TRY(Source::open(path, task));
  std::error_code ignored;
  const Path root =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  Adoption adoption;
  Adopted& report = adoption.report_;
  const auto visit = [&](const SourceFile& file, Stream& raw) -> Result<void> {
    const std::string extension = fold_case(Path(file.name).extension().string());
    if (extension != ".md" && extension != ".markdown") return {};
    Reading reading(file, {}, [&](const Reading& from, Record record) -> Result<void> {
      adoption.add(from, std::move(record), root);
      return {};
    });
    const Result<void> done = read_note(raw, reading);
    if (!done && done.error().code == Errc::interrupted) return done;
    if (!done || reading.records() == 0) {
      ++report.skipped;
      warn(report, fmt("{}: skipped. {}", file.name, done ? "It is empty." : done.error().message));
    }
    for (const std::string& warning : reading.warnings())
      warn(report, fmt("{}: {}", file.name, warning));
    return {};
  };
  TRY(source.walk(visit, "Reading", task));
  if (adoption.notes_.empty() && report.skipped == 0) {
    return fail(Errc::not_found,
                "{} holds no Markdown. Name a folder of .md files, or use `keepstone import`.",
                path);
  }
  // Of two files with one name, a bare link means the one nearer the top.
  std::ranges::stable_sort(adoption.notes_, {}, [](const Note& note) {
    return std::ranges::count(note.body.field(field::kLocator), '/');
  });
  return adoption;
}

Result<Adopted> Adoption::store(Mind& mind, const AdoptionOptions& options, Task& task) const {
  Adopter adopter(mind, options, report_);
  std::int64_t done = 0;
  for (const auto batch : chunks_of(notes_, kNotesPerWrite)) {
    TRY(task.keep_going());
    task.report({"Adopting pages", done, std::ssize(notes_)});
    TRY(mind.write(task, [&](Recorder& recorder) { return adopter.adopt(batch, recorder); }));
    done += std::ssize(batch);
  }
  return adopter.report();
}

}  // namespace keepstone
