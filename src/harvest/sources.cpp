#include "harvest/sources.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "base/places.h"
#include "harvest/archive.h"
#include "harvest/limits.h"
#include "memory/door.h"

namespace keepstone {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMagicLength = 512;

bool is_hidden(const Path& path) {
  return std::ranges::any_of(path, [](const Path& part) {
    const std::string& name = part.native();
    return (name.starts_with('.') && name != "." && name != "..") || name == "__MACOSX" ||
           name == "node_modules";
  });
}

SourceFile on_disk(const Path& shown, const Path& path, bool was_named) {
  struct stat facts{};
  stat(path.c_str(), &facts);
  return {.name = well_formed(shown.string()),
          .path = path.string(),
          .location = path.string(),
          .was_named = was_named,
          .modified = from_epoch(static_cast<double>(facts.st_mtime))};
}

Result<std::vector<SourceFile>> files_under(const Path& shown, const Path& root, const Task& task) {
  std::vector<SourceFile> files;
  for (std::deque<Path> folders = {root}; !folders.empty();) {
    TRY(task.keep_going());
    const Path folder = std::move(folders.back());
    folders.pop_back();
    std::error_code fault;
    for (fs::directory_iterator entry(folder, fault); !fault && entry != fs::directory_iterator();
         entry.increment(fault)) {
      std::error_code ignored;
      const fs::file_type type = entry->symlink_status(ignored).type();
      if (is_hidden(entry->path().filename())) continue;
      if (type == fs::file_type::directory) folders.push_back(entry->path());
      if (type == fs::file_type::regular) {
        files.push_back(
            on_disk(shown / entry->path().lexically_relative(root), entry->path(), false));
      }
    }
    // Opening it as a file fails the same way, and is reported like any other unreadable file.
    if (fault)
      files.push_back(on_disk(shown / folder.lexically_relative(root), folder, folder == root));
  }
  std::ranges::sort(files, {}, &SourceFile::name);
  return files;
}

/// These are zips too, but their parts are not documents.
bool is_packaged_document(const Path& name) {
  return std::string_view(" .docx .xlsx .pptx .odt .ods .odp .epub .jar .apk .whl ")
      .contains(fmt(" {} ", fold_case(name.extension().string())));
}

Result<void> visit_as_failing(const SourceFile& file, const Error& error,
                              const SourceVisitor& visit) {
  Stream failing([&](std::span<char>) -> Result<std::size_t> { return std::unexpected(error); });
  return visit(file, failing);
}

/// Walks into one file on the disk.
class Unpacker {
 public:
  Unpacker(const File& file, const SourceVisitor& visit,
           std::function<Result<void>(std::int64_t)> tick, std::string_view place = {})
      : file_(file), visit_(visit), tick_(std::move(tick)), place_(place) {}

  Result<void> walk(const SourceFile& source) {
    allowance_ = std::max(kExpansionAllowance, TRY(file_.size()) * kMostExpansion);
    lseek(file_.descriptor(), 0, SEEK_SET);
    // Reads by position, which leaves the descriptor's own offset to the zip reader.
    Stream stream([this](std::span<char> into) -> Result<std::size_t> {
      TRY(tick_(offset_));
      const std::size_t count = TRY(file_.read_at(offset_, into));
      offset_ += static_cast<std::int64_t>(count);
      return count;
    });
    return open(source, stream, 0);
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestArchive.
  Result<void> open(const SourceFile& source, Stream& stream, int depth) {
    const Result<std::string_view> start = stream.peek(kMagicLength);
    if (!start) return visit_as_failing(source, start.error(), visit_);
    if (!is_archive(*start) || is_packaged_document(source.name)) return visit_(source, stream);
    if (depth == kDeepestArchive) {
      return fail(Errc::too_large,
                  "{}: archives are nested more than {} deep. Unpack the outer ones first.",
                  source.name, kDeepestArchive);
    }
    std::optional<Error> from_visitor;
    const Result<void> read = read_archive(
        stream, depth == 0 ? &file_ : nullptr, [&](const ArchiveEntry& entry, ByteSource content) {
          const std::string folder = depth == 0 ? sent_folder_of(source, entry) : "";
          if (is_hidden(entry.name.substr(folder.size()))) return Result<void>();
          Stream inner(metered(std::move(content)));
          Result<void> visited = open(
              folder.empty() ? inside(source, entry) : in_sent_folder(entry), inner, depth + 1);
          if (!visited) from_visitor = visited.error();
          return visited;
        });
    if (read || from_visitor) return read;
    return visit_as_failing(source, read.error(), visit_);
  }

  /// "FOLDER/" if the archive is an upload that stands for a folder with this entry. Else empty.
  [[nodiscard]] std::string sent_folder_of(const SourceFile& archive,
                                           const ArchiveEntry& entry) const {
    if (place_.empty() || !archive.name.ends_with(".zip")) return {};
    const std::string folder = archive.name.substr(0, archive.name.rfind('.')) + "/";
    return entry.name.starts_with(folder) ? folder : "";
  }

  [[nodiscard]] SourceFile in_sent_folder(const ArchiveEntry& entry) const {
    return {.name = entry.name,
            .location = fmt("{}{}", place_, entry.name),
            .modified = entry.modified};
  }

  static SourceFile inside(SourceFile outer, const ArchiveEntry& entry) {
    if (entry.name.empty()) return outer;
    if (outer.archive.empty()) outer.archive = outer.name;
    outer.name += "/" + entry.name;
    if (!outer.location.empty()) outer.location += "/" + entry.name;
    outer.media_type.clear();
    outer.was_named = false;
    if (entry.modified) outer.modified = entry.modified;
    return outer;
  }

  ByteSource metered(ByteSource content) {
    return [this, content = std::move(content)](std::span<char> into) -> Result<std::size_t> {
      TRY(tick_(std::max<std::int64_t>(offset_, lseek(file_.descriptor(), 0, SEEK_CUR))));
      const std::size_t count = TRY(content(into));
      allowance_ -= static_cast<std::int64_t>(count);
      if (allowance_ >= 0) return count;
      return fail(Errc::too_large,
                  "the archive expands to over {} times its size, which no real export does. If "
                  "you trust it, unpack it and import the folder.",
                  kMostExpansion);
    };
  }

  const File& file_;
  const SourceVisitor& visit_;
  std::function<Result<void>(std::int64_t)> tick_;
  std::string_view place_;
  std::int64_t offset_ = 0;
  std::int64_t allowance_ = 0;
};

}  // namespace

Result<Source> Source::open(const std::string& argument, const Task& task) {
  Source source;
  source.name_ = argument == "-" ? "standard input" : well_formed(argument);
  const Path path = absolute_path(argument);
  struct stat facts{};
  if (argument != "-" && stat(path.c_str(), &facts) != 0) return system_failure("read", argument);
  if (S_ISDIR(facts.st_mode)) {
    source.files_ = TRY(files_under(argument, path, task));
  } else if (S_ISREG(facts.st_mode)) {
    source.files_ = {on_disk(argument, path, true)};
  } else if (argument == "-" || S_ISFIFO(facts.st_mode)) {
    const File pipe = TRY(argument == "-" ? File::standard_input() : File::open(path, O_RDONLY));
    source.piped_ = std::make_shared<File>(TRY(File::temporary()));
    TRY(Stream(source_of(pipe)).copy_to(*source.piped_));
    source.files_ = {{.name = source.name_, .was_named = true}};
  } else {
    return fail(Errc::invalid_input, "{} is a device or a socket. Name a file or a folder.",
                argument);
  }
  return source;
}

Source Source::of_upload(std::string_view name, std::shared_ptr<File> file, std::string_view sender,
                         std::optional<Time> modified) {
  Source source;
  source.name_ = well_formed(name);
  source.piped_ = std::move(file);
  source.place_ = fmt("{}{}/", kUploadScheme, sender);
  source.files_ = {{.name = source.name_, .was_named = true, .modified = modified}};
  return source;
}

Result<Source> Source::fetch(const std::string& url, const Network& network, Time now,
                             const Task& task) {
  Source source;
  source.name_ = well_formed(url);
  mask_secrets(source.name_);
  source.piped_ = std::make_shared<File>(TRY(File::temporary()));
  SourceFile file{.name = source.name_,
                  .location = url.substr(0, url.find('#')),
                  .was_named = true,
                  .modified = now};
  const Download download{
      .url = url,
      .receive = [&](std::int64_t offset, std::string_view bytes) -> Result<void> {
        if (offset + std::ssize(bytes) <= kLargestDownload) return source.piped_->write(bytes);
        return fail(Errc::too_large, "it is over {}.", format_size(kLargestDownload));
      },
      .on_arrival =
          [&](const std::string& address, const std::string& media_type) {
            file.path = address;
            file.media_type = fold_case(well_formed(media_type));
          },
      .most_seconds = kLongestDownloadSeconds};
  if (const Result<void> fetched = network(download, task); !fetched) {
    return fail(fetched.error().code,
                "{}: {} Check the address, or save the page and import the file.", source.name_,
                fetched.error().message);
  }
  source.files_ = {std::move(file)};
  return source;
}

Source Source::of_files(std::string name, const std::vector<Path>& paths) {
  Source source;
  source.name_ = std::move(name);
  source.may_be_empty_ = true;
  for (const Path& path : paths) source.files_.push_back(on_disk(path, path, false));
  return source;
}

Result<void> Source::walk(const SourceVisitor& visit, std::string_view stage,
                          const Task& task) const {
  std::int64_t total = piped_ ? TRY(piped_->size()) : 0;
  for (const SourceFile& file : files_) total += size_on_disk(file.path);
  std::int64_t done = 0;
  const auto tick = [&](std::int64_t offset) {
    task.report({stage, std::min(done + offset, total), total, true});
    return task.keep_going();
  };
  for (const SourceFile& source : files_) {
    if (piped_) return Unpacker(*piped_, visit, tick, place_).walk(source);
    const Result<File> file = File::open(source.path, O_RDONLY);
    TRY(file ? Unpacker(*file, visit, tick).walk(source)
             : visit_as_failing(source, file.error(), visit));
    done += size_on_disk(source.path);
  }
  return {};
}

}  // namespace keepstone
