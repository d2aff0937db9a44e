#include "harvest/import.h"

#include <tuple>

#include "base/text.h"
#include "harvest/attachments.h"
#include "harvest/decoding.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostWarnings = 200;

/// The second reading, of the files that the survey accepted.
class Storer {
 public:
  Storer(Intake& intake, const Transcriber& transcriber, std::int64_t total, Task& task)
      : intake_(intake), transcriber_(transcriber), total_(total), task_(task) {}

  Result<void> store(const Source& source, const Survey& survey) {
    report.warnings.append_range(survey.warnings);
    report.skipped += survey.skipped;
    report.files_left_out += survey.files_left_out;
    const auto visit = [&](const SourceFile& file, Stream& raw) {
      const auto accepted = survey.files.find(file.name);
      return accepted == survey.files.end() ? Result<void>() : store(file, raw, accepted->second);
    };
    // Progress is counted here in records, which the survey knows, rather than in bytes.
    TRY(source.walk(visit, "", Task{.cancel = task_.cancel}));
    if (survey.assets.empty()) return {};
    TRY(intake_.flush());
    report.warnings.append_range(TRY(store_attachments(source, survey, intake_, task_)));
    return {};
  }

  ImportReport report;

 private:
  Result<void> store(const SourceFile& file, Stream& raw, const ReadOptions& options) {
    intake_.begin_file(file);
    Result<void> stored;
    std::string sound;
    const auto transcribe = [&] {
      Result<std::string> text = transcriber_.transcribe(sound);
      if (text && text->empty()) {
        ++report.skipped;
        report.warnings.push_back(about_file(file.name, "skipped, because no words were heard."));
      }
      return text;
    };
    Reading reading(file, options, [&](const Reading& from, Record record) {
      task_.report({"Storing", ++done_, total_});
      if (!sound.empty())
        return stored = intake_.add_recording(from.format.name, std::move(record), transcribe);
      return stored = intake_.add(from.format.name, std::move(record));
    });
    const Result<void> read = read_file_or_recording(raw, reading, transcriber_, sound);
    TRY(std::move(stored));
    TRY(task_.keep_going());
    for (const std::string& warning : reading.warnings()) {
      report.warnings.push_back(about_file(file.name, warning));
    }
    report.skipped += reading.skipped();
    return read.transform_error([&](const Error& cause) { return cause.during(file.name); });
  }

  Intake& intake_;
  const Transcriber& transcriber_;
  std::int64_t done_ = 0;
  std::int64_t total_;
  Task& task_;
};

}  // namespace

Result<Import> Import::prepare(std::vector<Source> sources, const ReadOptions& options, Task& task,
                               Transcriber transcriber) {
  TRY(check_encoding(options.encoding));
  Import prepared;
  prepared.transcriber_ = std::move(transcriber);
  for (Source& source : sources) {
    Survey found = TRY(survey(source, options, prepared.transcriber_, task));
    prepared.parts_.push_back({std::move(source), std::move(found)});
  }
  return prepared;
}

bool Import::failed_to_read(const Path& path) const {
  return std::ranges::any_of(
      parts_, [&](const Part& part) { return part.survey.failed.contains(path.string()); });
}

Result<ImportReport> Import::store(Mind& mind, const Filing& filing, Task& task) const {
  std::int64_t total = 0;
  for (const Part& part : parts_) total += part.survey.records;
  Intake intake(mind, filing, task);
  Storer storer(intake, transcriber_, total, task);
  const auto store_all = [&]() -> Result<void> {
    for (const Part& part : parts_) TRY(storer.store(part.source, part.survey));
    return intake.flush();
  };
  if (const auto stored = store_all(); !stored) {
    // A batch that was on its way counts if it arrives.
    std::ignore = intake.settle();
    return fail(stored.error().code, "{} The import had added {}; running it again adds the rest.",
                stored.error().message, counted(intake.counts().added, "item"));
  }
  ImportReport report = std::move(storer.report);
  report.run = intake.run();
  report.counts = intake.counts();
  if (report.warnings.size() > kMostWarnings) {
    const auto more = static_cast<std::int64_t>(report.warnings.size() - kMostWarnings);
    report.warnings.resize(kMostWarnings);
    report.warnings.push_back(fmt("And {}.", counted(more, "more warning")));
  }
  return report;
}

}  // namespace keepstone
