#include "senses/sound_programs.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ranges>

#include "base/places.h"
#include "base/process.h"
#include "senses/audio.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace keepstone {
namespace {

Result<std::string> find_speech_engine(const char* variable, const std::string& usual,
                                       std::string_view how_to_install) {
  const std::string name = environment(variable).value_or(usual);
  if (const auto found = find_program(name)) return found->string();
  return fail(Errc::model_unavailable,
              "The program {} is missing. Install it with {}, and put it on the PATH or name it in "
              "{}.",
              name, how_to_install, variable);
}

/// `lines` are tried in order. The owner's own is for the shell, with `$RATE` set.
Result<SoundCommand> find_sound_device(const char* variable, int rate,
                                       std::initializer_list<std::string_view> lines) {
  const auto in_shell = [&](std::string_view line) {
    return SoundCommand{"/bin/sh", "-c", fmt("export RATE={}; {}", rate, line)};
  };
  if (const auto own = environment(variable)) return in_shell(*own);
  for (const std::string_view line : lines) {
    if (find_program(std::string(line.substr(0, line.find(' '))))) return in_shell(line);
  }
  return fail(Errc::model_unavailable,
              "No program for sound was found. Install pulseaudio-utils, alsa-utils or sox (on "
              "macOS, `brew install sox`), or give a command in {}.",
              variable);
}

Result<File> unnamed_sound_file() {
#ifdef MFD_CLOEXEC
  if (const int descriptor = memfd_create("sound", MFD_CLOEXEC); descriptor >= 0)
    return File(descriptor, "a program's input");
#endif
  return File::temporary();
}

}  // namespace

Result<std::string> find_whisper() {
  return find_speech_engine(
      "KEEPSTONE_WHISPER", "whisper-cli",
      "`brew install whisper-cpp` or `conda create -n whisper -c conda-forge whisper.cpp`");
}

Result<std::string> find_piper() {
  return find_speech_engine("KEEPSTONE_PIPER", "piper", "`pipx install piper-tts`");
}

Result<SoundCommand> find_recorder() {
  return find_sound_device(
      "KEEPSTONE_MICROPHONE", kSpeechRate,
      {"parec --raw --format=s16le --channels=1 --rate=$RATE --latency-msec=50",
       "arecord -q -t raw -f S16_LE -c 1 -r $RATE",
       "sox -q -d -t raw -e signed -b 16 -L -c 1 -r $RATE -",
       "pw-record --raw --format=s16 --channels=1 --rate=$RATE -"});
}

Result<SoundCommand> find_player(int rate) {
  return find_sound_device(
      "KEEPSTONE_LOUDSPEAKER", rate,
      {"pacat --raw --format=s16le --channels=1 --rate=$RATE --latency-msec=100",
       "aplay -q -t raw -f S16_LE -c 1 -r $RATE",
       "sox -q -t raw -e signed -b 16 -L -c 1 -r $RATE - -d",
       "pw-play --raw --format=s16 --channels=1 --rate=$RATE -"});
}

Result<File> sound_input(std::string_view bytes) {
  File file = TRY(unnamed_sound_file());
  TRY(file.write(bytes));
  return file;
}

Result<SoundPipe> SoundPipe::open() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return system_failure("open", "a pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return SoundPipe{File(ends[0], "a pipe for sound"), File(ends[1], "a pipe for sound")};
}

Result<SoundProgram> SoundProgram::start(SoundCommand command, const File* input,
                                         const File* output) {
  const File nowhere = TRY(File::open("/dev/null", O_RDWR));
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const File* stream : {input, output, &nowhere})
    posix_spawn_file_actions_adddup2(&actions, (stream != nullptr ? *stream : nowhere).descriptor(),
                                     number++);
  // So that a recorder ends at its next write, however this process ended.
  sigset_t heeded;
  sigemptyset(&heeded);
  sigaddset(&heeded, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &heeded);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int fault =
      posix_spawn(&child, words.front(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (fault == 0) return SoundProgram(child);
  errno = fault;
  return system_failure("run", command.front());
}

SoundProgram::~SoundProgram() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<bool> SoundProgram::has_succeeded() const {
  siginfo_t state{};
  // It is not reaped yet, so that its number cannot pass to another process before the kill.
  if (waitid(P_PID, static_cast<id_t>(id_), &state, WEXITED | WNOHANG | WNOWAIT) != 0) return false;
  if (state.si_pid == 0) return std::nullopt;
  return state.si_code == CLD_EXITED && state.si_status == 0;
}

}  // namespace keepstone
