#include "assistant/git_history.h"

#include <fcntl.h>

#include "assistant/wording.h"
#include "base/periods.h"
#include "base/process.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostLogBytes = 4'000'000;
constexpr int kSecondsForGit = 20;
constexpr std::size_t kMostListedCommits = 20;
constexpr std::size_t kMostNamedCommits = 3;
constexpr std::size_t kLongestSubject = 160;

struct LoggedCommit {
  std::string hash;
  Time at = 0;
  std::string subject;
  std::size_t shared_words = 0;

  [[nodiscard]] std::string line() const {
    return fmt("commit {} ({}): {}", hash, format_local(at), subject);
  }
};

Result<std::vector<LoggedCommit>> newest_commits(const Path& repository, const Task& task) {
  // For a git too old to know GIT_NO_LAZY_FETCH. An empty list would still allow the helper with
  // the empty name, which a repository can define as an alias; no alias can have an underscore.
  const Finished log =
      TRY(run_program({"env",
                       "-u",
                       "GIT_DIR",
                       "-u",
                       "GIT_WORK_TREE",
                       "GIT_NO_LAZY_FETCH=1",
                       "GIT_ALLOW_PROTOCOL=_",
                       "GIT_TERMINAL_PROMPT=0",
                       "GIT_CEILING_DIRECTORIES=" + repository.parent_path().string(),
                       "git",
                       "-C",
                       repository.string(),
                       "--no-pager",
                       "-c",
                       "core.fsmonitor=",
                       "log",
                       "--no-show-signature",
                       "--no-notes",
                       "--no-color",
                       "--encoding=UTF-8",
                       "--branches",
                       "--max-count=1000",
                       "--format=%h %ct %s",
                       "--"},
                      TRY(File::open("/dev/null", O_RDONLY)), kMostLogBytes, kSecondsForGit,
                      {.cancel = task.cancel}));
  if (log.status != 0)
    return fail(Errc::io,
                "git found no history there. Check that it is a repository of yours, and that git "
                "is installed.");
  std::vector<LoggedCommit> commits;
  for (const auto part : log.output | std::views::split('\n')) {
    const std::string_view line(part);
    const std::size_t first = line.find(' ');
    const std::size_t second = line.find(' ', first + 1);
    if (second == std::string_view::npos) continue;
    commits.push_back(
        {std::string(line.substr(0, first)),
         std::clamp<std::int64_t>(
             parse_integer(line.substr(first + 1, second - first - 1)).value_or(0), 0, UINT32_MAX) *
             kSecond,
         clipped(well_formed(line.substr(second + 1)), kLongestSubject)});
  }
  return commits;
}

/// Keeps the commits that say most of what the question is about; or if it is only about a time,
/// those of that time.
void keep_those_asked_about(std::vector<LoggedCommit>& commits, const Item& request) {
  static const Stems about_any_work = content_stems(
      "finish fix merge commit ship land push implement complete release resolve get done work "
      "change yet already last latest "
      "bug issue problem thing git log ever actually manage");
  std::string question(request.text());
  const std::vector<Period> periods = periods_in(question, day_of(request.envelope.recorded_at));
  for (const Period& period : periods | std::views::reverse)
    question.erase(period.words.begin, period.words.end - period.words.begin);
  Stems subject = content_stems(question);
  std::erase_if(subject, [&](const std::string& stem) { return about_any_work.contains(stem); });
  if (subject.empty()) {
    std::erase_if(commits, [&](const LoggedCommit& commit) {
      return !periods.empty() && (day_of(commit.at) < periods.front().first ||
                                  day_of(commit.at) > periods.front().last);
    });
    return;
  }
  std::size_t most = 1;
  for (LoggedCommit& commit : commits) {
    commit.shared_words = count_shared(subject, content_stems(commit.subject));
    most = std::max(most, commit.shared_words);
  }
  std::erase_if(commits, [&](const LoggedCommit& commit) { return commit.shared_words < most; });
}

}  // namespace

Result<Deed> read_git_history(const Path& repository, const Item& request, const Task& task) {
  std::vector<LoggedCommit> commits = TRY(newest_commits(repository, task));
  const std::string name = repository.filename().string();
  const bool is_a_search = errands_in(request.text()).empty();
  if (is_a_search) keep_those_asked_about(commits, request);
  commits.resize(std::min(commits.size(), is_a_search ? kMostNamedCommits : kMostListedCommits));
  const auto lines = commits | std::views::transform(&LoggedCommit::line);
  if (commits.empty())
    return Deed{.account = fmt("The git log of {} has no {}.", name,
                               is_a_search ? "commit that matches" : "commits")};
  return Deed{.account = is_a_search ? fmt("The git log of {} has {}.", name, join(lines, "; "))
                                     : fmt("I read the git log of {}.", name),
              .output = join(lines, "\n")};
}

}  // namespace keepstone
