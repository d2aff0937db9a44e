#include "wiki/export.h"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "wiki/markup.h"
#include "wiki/rendering.h"
#include "wiki/seal.h"

namespace keepstone {
namespace {

namespace fs = std::filesystem;

/// Indexed by `PageSort`.
constexpr std::array<std::string_view, kPageSortNames.size()> kFolders = {
    "Overview",          "Overview", "Months", "Weeks", "Days",
    "People and things", "Topics",   "Other",  "Notes"};
constexpr std::string_view kSourcesFolder = "Sources";
constexpr std::size_t kLongestExcerpt = 2000;

bool is_ours(const Path& path) {
  std::error_code ignored;
  if (path.extension() != ".md" || !fs::is_regular_file(fs::symlink_status(path, ignored)))
    return false;
  return has_unbroken_seal(path.filename().string(), read_file(path).value_or(""));
}

/// The folders that an adopted page was in, which links such as `[[garden/Roses]]` name.
Path subfolder_of(const Item& own) {
  Path folder;
  const std::vector<std::string_view> aliases = lines_of(own.body.field(field::kAliases));
  if (aliases.empty() || own.body.field(field::kLocator).empty() ||
      !own.body.field(field::kLocator).contains(aliases.back())) {
    return folder;
  }
  for (const Path& part : Path(aliases.back()).parent_path())
    folder /= safe_page_name(part.string());
  return folder;
}

/// All of a short source, and of a long one the part around what the fact cites.
std::string excerpt(const Item& source, const Item& fact) {
  const std::string_view text = source.text();
  if (text.size() <= kLongestExcerpt) return one_line(text);
  const std::string_view cited = fact.body.field(field::kCited);
  const auto from =
      std::clamp<std::int64_t>(parse_integer(cited.substr(0, cited.find('-'))).value_or(0) - 200, 0,
                               static_cast<std::int64_t>(text.size() - kLongestExcerpt));
  const auto begin = static_cast<std::size_t>(from);
  const ByteRange kept{character_start(text, begin),
                       character_start(text, begin + kLongestExcerpt - 1)};
  return fmt("{}{}…", begin > 0 ? "…" : "", one_line(kept.of(text)));
}

class Exporter {
 public:
  Exporter(const Wiki& wiki, const Path& folder, Task& task)
      : wiki_(wiki), folder_(folder), task_(task) {}

  Result<WikiExported> run() && {
    TRY(create_private_folder(folder_));
    for (const WikiPage& page : wiki_.pages()) {
      TRY(task_.keep_going());
      task_.report({"Exporting pages", result_.pages++, std::ssize(wiki_.pages())});
      TRY(write_page(page));
    }
    for (const std::string_view name : kFolders) TRY(sweep(folder_ / name));
    TRY(sweep(folder_ / kSourcesFolder));
    return result_;
  }

 private:
  Result<void> write_page(const WikiPage& page) {
    const RenderedPage rendered = TRY(render_page(wiki_, page, {}, CitationStyle::link));
    for (const PageSentence& sentence : rendered.sentences) {
      for (const Id& fact : sentence.is_summary ? sentence.sources : std::vector{sentence.id}) {
        if (cited_.insert(fact).second) TRY(write_source(fact));
      }
    }
    Path folder = folder_ / kFolders[std::to_underlying(page.subject.sort)];
    if (page.layout != 0 || !page.own)
      return write(folder, page.name, Seal::generated, "", rendered.markdown);
    return write(folder / subfolder_of(*page.own), page.name, Seal::own,
                 page.own->body.field(field::kFrontMatter), rendered.markdown);
  }

  Result<void> write_source(const Id& id) {
    const std::optional<Item> fact = TRY(wiki_.facts().find(id));
    if (!fact) return {};
    std::string text = escape_markdown(one_line(fact->text()));
    for (const Id& cited : TRY(wiki_.facts().sources_of(TRY(wiki_.facts().with_repeats(*fact))))) {
      const std::optional<Item> source = TRY(wiki_.facts().find(cited));
      if (!source) continue;
      std::vector<std::string> parts = {
          fmt("{} {}", capitalised(std::string(name_of(source->row.kind))), cited.brief())};
      for (const std::string_view name :
           {speaker_of(source->body), std::string_view(source->title)}) {
        if (!name.empty()) parts.push_back(escape_markdown(one_line(name)));
      }
      if (const auto time = source->body.occurred_at) parts.push_back(format_local(*time));
      text += fmt("\n\n**{}**\n\n{}", join(parts, ", "),
                  cited == id ? "It was stated in these words."
                              : "> " + escape_markdown(excerpt(*source, *fact)));
    }
    ++result_.sources;
    return write(folder_ / kSourcesFolder, id.brief(), Seal::generated, "", text);
  }

  Result<void> write(const Path& folder, const std::string& name, Seal seal,
                     std::string_view front_matter, std::string_view markdown) {
    const Path path = folder / (name + ".md");
    const std::string content = sealed_file(seal, path.filename().string(), front_matter, markdown);
    std::error_code fault;
    if (fs::exists(fs::symlink_status(path, fault)) && !is_ours(path)) {
      ++result_.left_alone;
      return {};
    }
    wanted_.emplace(fold_case(path.string()), path);
    if (read_file(path) == content) return {};
    if (folders_.insert(folder).second) TRY(create_private_folder(folder));
    // An export can be made again, so it is not worth a sync for each file.
    const Path draft = folder / ".keepstone-draft";
    TRY(TRY(File::open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW)).write(content));
    fs::rename(draft, path, fault);
    if (fault)
      return fail(Errc::io, "Cannot write a page in {}: {}.", folder_.string(), fault.message());
    return {};
  }

  [[nodiscard]] bool is_wanted(const Path& path) const {
    const auto written = wanted_.find(fold_case(path.string()));
    std::error_code ignored;
    return written != wanted_.end() && fs::equivalent(written->second, path, ignored);
  }

  Result<void> sweep(const Path& folder) {
    std::vector<Path> gone;
    std::error_code fault;
    for (fs::recursive_directory_iterator file(folder, fault), end; !fault && file != end;
         file.increment(fault)) {
      if (!is_wanted(file->path()) && is_ours(file->path())) gone.push_back(file->path());
    }
    if (fault && path_exists(folder))
      return fail(Errc::io, "Cannot look through {}: {}.", folder.string(), fault.message());
    for (const Path& path : gone) TRY(remove_file(path));
    result_.removed += std::ssize(gone);
    return {};
  }

  const Wiki& wiki_;
  const Path& folder_;
  Task& task_;
  std::set<Id> cited_;
  std::set<Path> folders_;
  /// By their folded form, since some file systems give a name back in another case.
  TextMap<Path> wanted_;
  WikiExported result_;
};

}  // namespace

Result<WikiExported> export_wiki(const Wiki& wiki, const Path& folder, Task& task) {
  return Exporter(wiki, folder, task).run();
}

}  // namespace keepstone
